#include "recipe/mirror.h"

#include <catch2/catch.hpp>

#include "math/facing.h"
#include "support/random_rig.h"

using namespace posebake;
using namespace posebake::test;

TEST_CASE("mirroring reflects every joint's place, and twice changes nothing, however the joints' axes point") {
  Dice dice(GENERATE(range(0U, 30U)));
  // A spine of two and two arms of three, symmetric in place but each with random axes.
  const std::vector<int> parents{-1, 0, 1, 2, 3, 1, 5, 6}, twins{0, 1, 5, 6, 7, 2, 3, 4};
  std::vector<Placement> placed;
  Skeleton skeleton;
  for (int joint = 0; joint < 8; ++joint) {
    const Vec3 position = joint < 5 ? scaled(dice.point(1), {joint < 2 ? 0.0 : 1.0, 1, 1})
                                    : scaled(placed[joint - 3].position, {-1, 1, 1});
    placed.push_back({position, dice.rotation()});
    const Placement local = parents[joint] < 0 ? placed[joint] : placed[parents[joint]].inverted() * placed[joint];
    skeleton.joints.push_back({std::to_string(joint), parents[joint], {local.position, local.rotation}});
  }
  const Rig rig(skeleton);
  Rows pose = rig.rest;
  for (int joint = 0; joint < 8; ++joint) rig.layout.set(pose.data(), joint, {dice.point(1), dice.rotation()});
  const auto place_in = [&](const Rows& rows, int joint) { return rig.in_model_space(rows.data(), joint).position(); };
  const Mirror mirror(rig, 0, twins, {});
  Recipe recipe;
  const PoseRef once = recipe.add(mirror, {PoseRef::of(pose)}), twice = recipe.add(mirror, {once});
  const Rows mirrored = evaluated(rig, recipe, once);
  for (int joint = 0; joint < 8; ++joint) {
    CHECK(length(place_in(mirrored, joint) - scaled(place_in(pose, twins[joint]), {-1, 1, 1})) < 1e-5);
  }
  CHECK(distance(rig, evaluated(rig, recipe, twice), pose) < 1e-5);
}

TEST_CASE("a mirrored pose has the bits of the mirrored take's, on every instruction set") {
  Dice dice(GENERATE(range(0U, 10U)));
  const Rig rig = dice.rig(1 + dice.below(40));
  const Rows pose = dice.pose(rig);
  std::vector<int> twins(rig.layout.joints);
  for (int& twin : twins) twin = dice.below(rig.layout.joints + 1) - 1;
  const Mirror mirror(rig, dice.below(3), twins, {1, 0});

  Take take{"take", 0, std::vector<JointTracks>(rig.layout.joints), std::vector<Track>(2, Track{1})};
  const auto hold = [&](Track& track, int offset) {
    track.times = {0};
    for (int i = 0; i < track.width; ++i) track.values.push_back(pose[offset + i * lanes]);
  };
  for (int joint = 0; joint < rig.layout.joints; ++joint) {
    hold(take.joints[joint].translation, rig.layout.translation(joint));
    hold(take.joints[joint].rotation, rig.layout.rotation(joint));
    hold(take.joints[joint].scale, rig.layout.scale(joint));
  }
  for (int curve = 0; curve < 2; ++curve) hold(take.curves[curve], rig.layout.curve(curve));
  const Clip mirrored(mirror.of_take(take, rig), rig.skeleton, 0, 0);

  Recipe recipe;
  const PoseRef result = recipe.add(mirror, {PoseRef::of(pose)});
  for (const Kernels& kernels : available_kernels()) {
    INFO(kernels.name);
    CHECK(same_bits(evaluated(rig, recipe, result, kernels), evaluated(rig, {}, PoseRef::of(mirrored, 0))));
  }
}
