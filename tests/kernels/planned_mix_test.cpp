#include <catch2/catch.hpp>

#include "kernels/mix_plan.h"
#include "kernels/mix_source.h"
#include "recipe/blending.h"
#include "support/random_rig.h"

namespace posebake::test {
namespace {

// As real clips are: joints that rest, hold a pose, swing a little or far, or hinge with zeros of either sign.
Take lifelike_take(Dice& dice, const Rig& rig, int moving_joints) {
  Take take{"take", 1, std::vector<JointTracks>(rig.layout.joints), std::vector<Track>(rig.layout.curves, Track{1})};
  for (int joint = 0; joint < rig.layout.joints; ++joint) {
    const int lane = rig.layout.lane_of[joint];
    if (lane % 32 >= 24 || dice.below(5) == 0) continue;
    Track& track = take.joints[joint].rotation;
    const double sign = dice.below(3) == 0 ? -1 : 1, swing = dice.below(20) == 0 ? 170 : 15;
    const bool hinges = dice.below(6) == 0;
    for (int key = 0; key < (lane < moving_joints && dice.below(4) > 0 ? 5 : 1); ++key) {
      const Quat q = (hinges ? axis_angle({1, 0, 0}, dice.between(0, swing))
                             : rig.skeleton.joints[joint].rest.rotation * dice.rotation(swing)) *
                     sign;
      track.times.push_back(key / 4.0);
      for (const double part : {q.x, q.y, q.z, q.w}) track.values.push_back(static_cast<float>(part));
    }
    if (dice.below(12) > 0) continue;
    const auto x = static_cast<float>(dice.between(0, 1));
    take.joints[joint].translation = {
        3, Interpolation::linear, {0, 1}, {x, -0.0F, 0, dice.below(2) == 0 ? x : 0, -0.0F, 0}};
  }
  return take;
}

}  // namespace

TEST_CASE("a planned mix gives the bits of a plain one") {
  Dice dice(GENERATE(range(0U, 30U)));
  Skeleton skeleton = dice.rig(1 + dice.below(70)).skeleton;
  for (Joint& joint : skeleton.joints) joint.rest.rotation = dice.rotation(dice.below(2) == 0 ? 0 : 30);
  const Rig rig(skeleton);
  std::vector<Clip> clips;
  const int moving_joints = dice.below(40);
  for (int i = 2 + dice.below(3); i > 0; --i)
    clips.emplace_back(lifelike_take(dice, rig, moving_joints), skeleton, 0, 1);
  std::vector<const Clip*> played(clips.size());
  for (size_t i = 0; i < clips.size(); ++i) played[i] = &clips[dice.below(6) == 0 ? 0 : i];

  std::vector<MixFrame> frames(1 + dice.below(MixFrame::most));
  std::vector<Rows> poses(frames.size(), rig.rest);
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    frames[frame].out = poses[frame].data();
    float weight_so_far = 0;
    for (size_t i = 0; i < played.size(); ++i) {
      MixSource& source = frames[frame].sources[i];
      source.play(*played[i], dice.below(2) == 0 ? dice.below(2) / 4.0 : dice.between(0, 1));
      source.weigh(static_cast<float>(dice.below(5) == 0 ? 1e-12 : dice.between(0.01, 1)), weight_so_far);
    }
  }
  for (const Kernels& kernels : available_kernels()) {
    INFO(kernels.name);
    for (Rows& pose : poses) std::ranges::fill(pose, 0.0F);
    kernels.mix_as_planned(MixPlan(rig.layout, played, kernels.width), frames);
    for (size_t frame = 0; frame < frames.size(); ++frame) {
      Rows plain(rig.rest.size());
      kernels.mix(rig.layout, {frames[frame].sources, played.size()}, {rig.layout.blocks}, plain.data());
      REQUIRE(same_bits(plain, poses[frame]));
    }
  }
}

TEST_CASE("a plan knows which joints move, which are alike, and whose sign it cannot tell") {
  const Rig rig(Skeleton{{{"rests", -1, {}}, {"held", 0, {}}, {"swings", 1, {}}, {"spins", 2, {}}}});
  const auto clip_of = [&](double held, double swing, double spin) {
    Take take{"take", 1, std::vector<JointTracks>(4)};
    const double turns[][2] = {{0, 0}, {held, held}, {0, swing}, {0, spin}};
    for (int joint = 1; joint < 4; ++joint) {
      Track& track = take.joints[joint].rotation;
      track.times = {0, 1};
      for (const double angle : turns[joint]) {
        const auto [sin, cos] = math::sin_cos(angle / 2);
        track.values.insert(track.values.end(), {static_cast<float>(sin), 0, 0, static_cast<float>(cos)});
      }
    }
    return Clip(take, rig.skeleton, 0, 1);
  };
  const Clip one = clip_of(10, 30, 170), other = clip_of(350, -30, -170);
  const Clip* both[] = {&one, &other};
  const MixPlan plan(rig.layout, both, 1);
  REQUIRE(plan.moving_rotations.size() == 2);
  REQUIRE(plan.still_rotations.size() == 1);
  const MixPlan::Vector &swings = plan.moving_rotations[0], &spins = plan.moving_rotations[1],
                        &held = plan.still_rotations[0];
  CHECK(std::vector{swings.at, spins.at, held.at} == std::vector{2, 3, 1});
  CHECK(std::vector{swings.knows_signs, spins.knows_signs, held.knows_signs} == std::vector{true, false, true});
  CHECK(std::signbit(plan.facts[held.facts + 1]));
  CHECK_FALSE(std::signbit(plan.facts[swings.facts + 1]));
  CHECK(plan.same_rotations.size() == lanes - 3);
  CHECK(plan.triples.empty());
}

TEST_CASE("frames that are posed together get the bits that each gets alone, as their clips come and go") {
  Dice dice(GENERATE(range(0U, 4U)));
  const Rig rig = dice.rig(20);
  std::vector<Clip> clips;
  while (clips.size() < 3) clips.emplace_back(lifelike_take(dice, rig, 10), rig.skeleton, 0, 1);
  PosePass pass(rig, available_kernels().front());
  for (int round = 0; round < 30; ++round) {
    std::vector<Recipe> recipes(20);
    std::vector<Rows> poses(recipes.size(), Rows(rig.rest.size()));
    std::vector<PosePass::Job> jobs(recipes.size());
    for (size_t frame = 0; frame < recipes.size(); ++frame) {
      const PoseRef inputs[] = {PoseRef::of(clips[0], dice.between(0, 1)).weighted(dice.below(30) == 0 ? 0 : 0.7),
                                PoseRef::of(clips[dice.below(15) == 0 ? 1 : 2], 0.3).weighted(0.3)};
      Recipe& recipe = recipes[frame];
      recipe.result = dice.below(30) == 0 ? inputs[0] : mix_poses(recipe, inputs);
      if (dice.below(2) == 0) recipe.result = place_pose(recipe, recipe.result, {{1, 0, 0}});
      jobs[frame] = {&recipe, poses[frame].data()};
    }
    pass.evaluate(jobs);
    for (size_t frame = 0; frame < recipes.size(); ++frame)
      REQUIRE(same_bits(poses[frame], evaluated(rig, recipes[frame], recipes[frame].result)));
  }
}

}  // namespace posebake::test
