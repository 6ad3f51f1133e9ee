#include <catch2/catch.hpp>

#include "rig/take.h"

using namespace posebake;

TEST_CASE("joints are sorted depth first, siblings by name") {
  Skeleton skeleton{{{"toe", 2}, {"arm", 3}, {"leg", 3}, {"root", -1}, {"hand", 1}}};
  CHECK(sort_joints(skeleton.joints) == std::vector<int>{4, 1, 3, 0, 2});
  CHECK(skeleton.joint_names() == std::vector<std::string>{"root", "arm", "hand", "leg", "toe"});
  CHECK(skeleton.joints[4].parent == 3);
  CHECK(skeleton.branch_end(1) == 3);
}

TEST_CASE("model space keeps shear and sees turns through a mirror") {
  const Skeleton skeleton{
      {{"a", -1, {{}, {}, {-2, 1, 1}}}, {"b", 0, {{}, axis_angle({0, 0, 1}, 30)}}, {"c", 1, {{1}}}}};
  const auto model = to_model_space(skeleton, skeleton.rest_pose());
  CHECK(length(model[2].position() - Vec3{-std::sqrt(3.0), 0.5, 0}) < 1e-12);
  CHECK(angle_between(model[1].rotation, axis_angle({0, 0, 1}, -30)) < 1e-12);
}

TEST_CASE("a track jumps on a repeated time and holds its ends") {
  const Track track{1, Interpolation::linear, {1, 2, 2, 3}, {0, 4, 10, 20}};
  CHECK(track.at(0)[0] == 0);
  CHECK(track.at(1.5)[0] == 2);
  CHECK(track.at(2 - 1e-6)[0] == 10);
  CHECK(track.just_before(2)[0] == 4);
  CHECK(track.at(9)[0] == 20);
}

TEST_CASE("cubic keys follow the Hermite basis") {
  const Track track{1, Interpolation::cubic, {0, 2}, {0, 0, 3, -1, 1, 0}};
  CHECK(track.at(1)[0] == Approx(0.5 + 2 * 3 / 8.0 + 2 * 1 / 8.0));
}
