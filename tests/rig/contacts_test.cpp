#include "rig/contacts.h"

#include <catch2/catch.hpp>

#include "rig/gait.h"

namespace posebake {
namespace {

// One second in tenths. Each foot goes back at 1 m/s for half of it, and then forward in the air. All of it is carried
// forward at `speed`.
Gait stride(double speed, double swing_height = 0.15) {
  Gait gait{.paths = {{{}, 0.1, 0}, {{}, 0.1, 1}}};
  for (int i = 0; i <= 10; ++i) {
    const Vec3 carried{0, 0, speed * i / 10};
    gait.times.push_back(i / 10.0);
    gait.hips.push_back(carried + Vec3{0, 1, 0});
    for (FootPath& path : gait.paths) {
      const int phase = (i + 8 + 5 * path.foot) % 10;
      path.positions.push_back(carried + Vec3{0, 0.1 + (phase > 5 ? swing_height : 0), std::abs(phase - 5) / 10.0});
    }
  }
  gait.contacts = find_contacts(gait.times, gait.paths, gait.hips, {0.9, 1.8});
  return gait;
}

}  // namespace

TEST_CASE("a stride has one speed and one set of contacts, in place or not") {
  for (const double speed : {0.0, 1.0}) {
    const Gait gait = stride(speed);
    CHECK(length(gait.contacts.velocity() - Vec3{0, 0, 1}) < 1e-9);
    CHECK(measure_slide(gait.times, gait.paths, gait.contacts) == Approx(0).margin(1e-9));
    CHECK(gait.contacts.planted[0] == std::vector{false, false, true, true, true, true, true, false, false, false});
    const std::vector<Gait::Landing> landings = gait.landings(true);
    REQUIRE(landings.size() == 2);
    CHECK((landings[0].foot == 0 && landings[0].time == 0.2 && landings[1].foot == 1 && landings[1].time == 0.7));
  }
}

TEST_CASE("travel that the feet do not make is slide, and a foot that skims the ground is not") {
  const Gait pushed = stride(4), skimming = stride(1, 0);
  CHECK(measure_slide(pushed.times, pushed.paths, pushed.contacts) == Approx(3));
  CHECK(pushed.contacts.slip == Approx(0.75));
  CHECK(measure_slide(skimming.times, skimming.paths, skimming.contacts) == Approx(0).margin(1e-9));
  CHECK(skimming.contacts.planted == stride(1).contacts.planted);
}

}  // namespace posebake
