#include "reduction/thinning.h"

#include <catch2/catch.hpp>
#include <random>

#include "kernels/kernels.h"
#include "math/functions.h"
#include "reduction/walks.h"

namespace posebake::test {
namespace {

constexpr int swing_frames = 200;

// Angles that swing by up to `size` degrees, and their rotations.
struct Swing {
  explicit Swing(double size) {
    for (int frame = 0; frame < swing_frames; ++frame) {
      const Vec3 now = Vec3{math::sin(frame * 3.1), math::cos(frame * 1.7), frame / 50.0} * size;
      const Quat q = from_euler(now, xyz_order);
      for (const double part : {now.x, now.y, now.z}) angles.values.push_back(static_cast<float>(part));
      for (const double part : {q.x, q.y, q.z, q.w}) rotations.values.push_back(static_cast<float>(part));
    }
  }

  Samples angles{3};
  Samples rotations{4};
};

template <class Next>
double furthest_between(const Samples& rotations, int64_t from, int64_t to, Next next) {
  double furthest = 0;
  for (int64_t frame = from + 1; frame < to; ++frame)
    furthest = std::max(furthest, 2 * length((next() * inverse(sampled_rotation(rotations, frame))).axis_part()));
  return furthest;
}

}  // namespace

TEST_CASE("every instruction set judges a span as a player's walk does, however near the limit it is") {
  const Swing swing(GENERATE(0.001, 1.0, 30.0, 400.0));
  const EulerChannel channel{&swing.angles, xyz_order, {}};
  for (const Kernels& kernels : available_kernels()) {
    CAPTURE(kernels.name);
    const RotationTrack track = track_of(swing.rotations, *kernels.exports);
    std::mt19937 random(19);
    int wrong = 0, told = 0, asked = 0;
    for (int round = 0; round < 150; ++round) {
      const int64_t steps = 2 + random() % (round % 4 == 0 ? 60 : 9), to = swing_frames - 1 - random() % 130;
      const int64_t from = to - steps;
      if (dot(track.at(from), track.at(to)) < 0.5) continue;
      SlerpWalk slerps(swing.rotations, from, to);
      AngleWalk angles(swing.angles, from, to);
      const double slerped = furthest_between(swing.rotations, from, to, [&] { return slerps.next(); });
      const double angled =
          furthest_between(swing.rotations, from, to, [&] { return from_euler(angles.next(), xyz_order); });
      for (const double factor : {0.5, 0.99, 1 - 1e-6, 1 - 1e-15, 1.0, 1 + 1e-6, 1.01, 2.0}) {
        const Fit fit = kernels.exports->slerp_fits(track, {from, to, slerped * factor});
        wrong += fit == (factor < 1 ? Fit::yes : Fit::no);
        wrong += kernels.exports->angles_fit(track, {from, to, angled * factor}, channel) != (factor >= 1);
        if (factor == 0.5 || factor == 2) ++asked, told += fit != Fit::too_close_to_tell;
      }
    }
    CHECK(wrong == 0);
    CHECK(told > asked * 3 / 4);
  }
}

}  // namespace posebake::test
