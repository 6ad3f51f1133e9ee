#include "rig/motion.h"

#include <catch2/catch.hpp>

#include "support/humanoids.h"

namespace posebake::test {

TEST_CASE("a take's motion tells stills, loops and travel apart") {
  const Skeleton skeleton{{{"hips"}, {"leg", 0, {{0, -1, 0}}}}};
  const auto measured = [&](float forward, float last_x) {
    Take take{"it", 2, std::vector<JointTracks>(2)};
    take.joints[0].translation = {3, Interpolation::linear, {0, 2}, {0, 0, 0, 0, 0, forward}};
    take.joints[1].rotation = {4, Interpolation::linear, {0, 1, 2}, {0, 0, 0, 1, 0.6F, 0, 0, 0.8F, last_x, 0, 0, 1}};
    return measure_motion(take, skeleton);
  };
  CHECK(!measure_motion({"still", 1, std::vector<JointTracks>(2)}, skeleton).moves);
  CHECK(measured(0, 0).loops);
  CHECK(measured(0, 0).carrier == -1);
  CHECK(!measured(0, 0.5).loops);
  CHECK(measured(3, 0).loops);
  CHECK(measured(3, 0).carrier == 0);
  CHECK(measured(3, 0).travel.z == Approx(3));
}

TEST_CASE("a spine that moves as the body lies down does not carry it") {
  const Skeleton skeleton = test::mixamo_rig();
  const auto named = [&](std::string_view end) {
    const auto fits = [&](const Joint& joint) { return joint.name.ends_with(end); };
    return static_cast<int>(std::ranges::find_if(skeleton.joints, fits) - skeleton.joints.begin());
  };
  const auto carrier_with_shift_of = [&](int joint) {
    Take take{"lie down", 1, std::vector<JointTracks>(skeleton.joints.size())};
    take.joints[joint].translation = {3, Interpolation::linear, {0, 1}, {0, 0.1F, 0, 0, 0.1F, -0.5F}};
    return measure_motion(take, skeleton).carrier;
  };
  CHECK(carrier_with_shift_of(named("Spine")) == -1);
  CHECK(carrier_with_shift_of(named("Hips")) == named("Hips"));
}

}  // namespace posebake::test
