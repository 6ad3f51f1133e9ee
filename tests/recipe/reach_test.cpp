#include "recipe/reach.h"

#include <catch2/catch.hpp>

#include "support/random_rig.h"

using namespace posebake;
using namespace posebake::test;

namespace {

Rig random_limb(Dice& dice, int joints) {
  Skeleton skeleton;
  for (int i = 0; i < joints; ++i) {
    skeleton.joints.push_back(
        {std::to_string(i), i - 1, {normalized(dice.point(1)) * dice.between(0.1, 0.5), dice.rotation()}});
  }
  return Rig(skeleton);
}

Vec3 place_of(const Rig& rig, const Rows& pose, int joint) { return rig.in_model_space(pose.data(), joint).position(); }

// Any other pose of the limb shows a point that it can reach.
void check_reach(Dice& dice, ReachChain& solver, int joints) {
  const Rig rig = random_limb(dice, joints + 1);
  for (int joint = 1; joint <= joints; ++joint) solver.joints.push_back(joint);
  Rows other = rig.rest;
  for (const int joint : solver.joints) store_rotation(&other[rig.layout.rotation(joint)], dice.rotation());
  const Vec3 root = place_of(rig, rig.rest, 1), near = place_of(rig, other, joints),
             far = root + normalized(dice.point(1)) * 9;
  double total = 0;
  for (int joint = 2; joint <= joints; ++joint) total += length(rig.skeleton.joints[joint].rest.translation);
  for (const Vec3& goal : {near, far}) {
    Recipe recipe;
    Rows pose(rig.layout.stride());
    PosePass pass(rig, available_kernels().front());
    pass.evaluate(recipe, recipe.add_with(solver, PoseRef::of(rig.rest), ReachGoal{1, goal}), pose.data());
    const double nearest = goal == far ? 9 - total : 0;
    CHECK(length(place_of(rig, pose, joints) - goal) == Approx(nearest).margin(1e-3));
    CHECK(pass.measurements().at(0).value == Approx(nearest).margin(1e-3));
    CHECK(place_of(rig, pose, 1) == root);
    CHECK(angle_between(rig.in_model_space(pose.data(), joints).rotation,
                        rig.in_model_space(rig.rest.data(), joints).rotation) < 1e-3);
    for (int joint = 2; joint <= joints; ++joint) {
      CHECK(length(place_of(rig, pose, joint) - place_of(rig, pose, joint - 1)) ==
            Approx(length(rig.skeleton.joints[joint].rest.translation)).margin(1e-5));
    }
  }
}

}  // namespace

TEST_CASE("IK keeps bone lengths, reaches what it can within 1 mm, and else comes nearest") {
  Dice dice(GENERATE(range(0U, 150U)));
  ReachChain two_bones;
  check_reach(dice, two_bones, 3);
  ReachChain fabrik;
  fabrik.solver = IkChain::Solver::fabrik;
  check_reach(dice, fabrik, 2 + dice.below(7));
}

TEST_CASE("the middle joint bends toward the pole") {
  Dice dice(GENERATE(range(0U, 20U)));
  const Rig rig(Skeleton{{{"hip", -1, {}}, {"knee", 0, {{0, -1, 0}}}, {"ankle", 1, {{0, -1, 0}}}}});
  ReachChain solver;
  solver.pole.emplace();
  solver.joints = {0, 1, 2};
  const Vec3 pole = dice.point(2);
  Recipe recipe;
  const Rows pose =
      evaluated(rig, recipe, recipe.add_with(solver, PoseRef::of(rig.rest), ReachGoal{1, {0, -1.2, 0}, pole}));
  CHECK(length(place_of(rig, pose, 1) - (Vec3{0, -0.6, 0} + normalized(Vec3{pole.x, 0, pole.z}) * 0.8)) < 1e-4);
}

TEST_CASE("a look-at shares its turn by weight and keeps to its limits") {
  const Rig rig(Skeleton{{{"a", -1, {}}, {"b", 0, {{0, 1, 0}}}}});
  const auto turns = [&](double limit_of_first, double limit_of_second) {
    LookAt look;
    look.links = {{0, 1, limit_of_first}, {1, 3, limit_of_second}};
    look.socket = {1};
    Recipe recipe;
    const Rows pose = evaluated(rig, recipe, recipe.add_with(look, PoseRef::of(rig.rest), ReachGoal{1, {1e7, 1, 1e7}}));
    return std::vector{angle_between(rig.layout.get(pose.data(), 0).rotation, {}),
                       angle_between(rig.layout.get(pose.data(), 1).rotation, {})};
  };
  CHECK_THAT(turns(180, 180), Catch::Approx<double>({11.25, 33.75}).margin(0.01));
  CHECK_THAT(turns(5, 180), Catch::Approx<double>({5, 40}).margin(0.01));
  CHECK_THAT(turns(180, 10), Catch::Approx<double>({35, 10}).margin(0.01));
  CHECK_THAT(turns(5, 10), Catch::Approx<double>({5, 10}).margin(0.01));
}

TEST_CASE("frames that are solved side by side get the bits and the misses that each gets alone") {
  Dice dice(GENERATE(range(0U, 12U)));
  const int joints = dice.below(4) == 0 ? 30 : 6;
  const Rig rig = random_limb(dice, joints);
  LookAt look;
  ReachChain two_bones, fabrik;
  for (int joint = 1; joint < joints; ++joint) {
    look.links.push_back({joint, 1.0 * dice.below(3) + (joint == 1 ? 1 : 0), dice.between(5, 90)});
    fabrik.joints.push_back(joint);
  }
  look.socket = {joints - 1, dice.point(0.2)};
  fabrik.solver = IkChain::Solver::fabrik;
  fabrik.iterations = 1 + dice.below(8);
  two_bones.joints = {1, 3, 4};
  two_bones.target = {0};
  if (dice.below(2) == 0) two_bones.pole.emplace();
  const BatchedOperation* operations[] = {&look, &two_bones, &fabrik};

  // Neighbours differ in all that a solver branches on: their steps, weights, mirrored joints, and goals out of reach.
  std::vector<Rows> poses(ReachBatch::most_frames, rig.rest);
  std::vector<Recipe> recipes(poses.size());
  for (size_t frame = 0; frame < poses.size(); ++frame) {
    if (dice.below(3) > 0) poses[frame] = dice.pose(rig);
    if (dice.below(4) == 0) poses[frame][rig.layout.scale(dice.below(joints))] = -1;
    Recipe& recipe = recipes[frame];
    recipe.result = PoseRef::of(poses[frame]);
    for (int steps = dice.below(4); steps > 0; --steps) {
      const ReachGoal goal{std::min(1.0, dice.between(0.1, 2)), dice.point(dice.below(3) * 2), dice.point(1)};
      recipe.result = recipe.add_with(*operations[dice.below(3)], recipe.result, goal);
    }
  }
  const auto misses = [](const std::vector<Measurement>& measurements) {
    std::vector<double> values(measurements.size());
    std::ranges::transform(measurements, values.begin(), &Measurement::value);
    return values;
  };
  for (const Kernels& kernels : available_kernels()) {
    INFO(kernels.name);
    const size_t count = 1 + dice.below(static_cast<int>(kernels.frames_at_once));
    std::vector<Rows> outs(count, rig.rest);
    std::vector<PosePass::Job> jobs(count);
    for (size_t frame = 0; frame < count; ++frame) jobs[frame] = {&recipes[frame], outs[frame].data()};
    PosePass together(rig, kernels), alone(rig, kernels);
    together.evaluate(jobs);
    for (size_t frame = 0; frame < count; ++frame) {
      Rows out = rig.rest;
      alone.evaluate(recipes[frame], recipes[frame].result, out.data());
      CHECK(same_bits(outs[frame], out));
      CHECK(misses(together.measurements(frame)) == misses(alone.measurements()));
    }
  }
}
