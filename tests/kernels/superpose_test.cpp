#include <catch2/catch.hpp>
#include <cstring>

#include "recipe/superposition.h"
#include "support/random_recipe.h"

namespace posebake::test {

TEST_CASE("a superposition is the same sum in doubles, and has the same bits with every instruction set") {
  Dice dice(GENERATE(range(0U, 9U)));
  const Rig rig = dice.rig(1 + dice.below(80));
  Superposition::Groups groups{1 + dice.below(3)};
  for (int joint = 0; joint < rig.layout.joints; ++joint) groups.of_joint.push_back(dice.below(groups.count));
  for (int curve = 0; curve < rig.layout.curves; ++curve) groups.of_curve.push_back(dice.below(groups.count));
  const Clip clip(random_take(dice, rig), rig.skeleton, 0, 2);
  const Rows one = dice.pose(rig), other = dice.pose(rig);
  const std::vector inputs{PoseRef::of(one), PoseRef::of(clip, 0.7), PoseRef::of(other)};
  std::vector<double> weights(inputs.size() * groups.count);
  for (double& weight : weights) weight = dice.between(-1.5, 2.5);

  std::vector<Transform> expected = rig.layout.transforms(rig.rest.data());
  double curve = rig.rest[rig.layout.curve(1)];
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Rows pose = evaluated(rig, {}, inputs[i]);
    for (int joint = 0; joint < rig.layout.joints; ++joint) {
      const double weight = weights[i * groups.count + groups.of_joint[joint]];
      const Transform rest = rig.layout.get(rig.rest.data(), joint), own = rig.layout.get(pose.data(), joint);
      const Quat turn = inverse(rest.rotation) * own.rotation;
      Transform& sum = expected[joint];
      sum.translation = sum.translation + (own.translation - rest.translation) * weight;
      sum.scale = sum.scale + (own.scale - rest.scale) * weight;
      sum.rotation = sum.rotation * axis_angle(normalized(beside(turn, {}).axis_part()),
                                               weight * angle_between(rest.rotation, own.rotation));
    }
    curve +=
        (pose[rig.layout.curve(1)] - rig.rest[rig.layout.curve(1)]) * weights[i * groups.count + groups.of_curve[1]];
  }

  const Superposition operation(rig, groups);
  Recipe recipe;
  const PoseRef result = recipe.add(operation, inputs, weights);
  const Rows scalar = evaluated(rig, recipe, result, find_kernels("scalar"));
  CHECK(distance(rig.layout.transforms(scalar.data()), expected) < 2e-5);
  CHECK(scalar[rig.layout.curve(1)] == Approx(curve).margin(1e-5));
  for (const Kernels& kernels : available_kernels()) {
    const Rows made = evaluated(rig, recipe, result, kernels);
    CHECK(std::memcmp(made.data(), scalar.data(), rig.layout.pose_floats() * sizeof(float)) == 0);
  }
}

}  // namespace posebake::test
