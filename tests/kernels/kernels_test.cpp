#include <catch2/catch.hpp>

#include "support/random_recipe.h"

namespace posebake::test {

TEST_CASE("a clip gives what its tracks give one by one, in doubles") {
  Dice dice(GENERATE(range(0U, 8U)));
  const Rig rig = dice.rig(1 + dice.below(40));
  const Take take = random_take(dice, rig);
  const double start = dice.between(0, 0.5);
  const Clip clip(take, rig.skeleton, start, 1.9);
  for (int i = 0; i < 30; ++i) {
    const double time = dice.between(0, clip.duration());
    const Rows pose = evaluated(rig, {}, PoseRef::of(clip, time));
    REQUIRE(distance(rig.layout.transforms(pose.data()), take.pose_at(start + time, rig.skeleton)) < 1e-5);
  }
}

TEST_CASE("every instruction set gives the same bits") {
  Dice dice(GENERATE(range(0U, 10U)));
  const Rig rig = dice.rig(1 + dice.below(90));
  const Clip one(random_take(dice, rig), rig.skeleton, 0, 2), other(random_take(dice, rig), rig.skeleton, 0, 2);
  const EveryOperation work(dice, rig, dice.pose(rig), one, other);
  const auto made_on = [&](const Kernels& kernels) {
    Rows made = evaluated(rig, work.recipe, work.pose, kernels);
    REQUIRE(kernels.settle(rig.layout, made.data()));
    return made;
  };
  for (const Kernels& kernels : available_kernels()) {
    INFO(kernels.name);
    CHECK(same_bits(made_on(kernels), made_on(find_kernels("scalar"))));
  }
}

TEST_CASE("q and -q settle to the same bits, and a number that is not finite is noticed") {
  Dice dice(3);
  const Rig rig = dice.rig(20);
  Rows pose = dice.pose(rig);
  rig.layout.set(pose.data(), 4, {{}, {0, -1, 0, 0}});
  for (const Kernels& kernels : available_kernels()) {
    Rows own = pose, negated = pose;
    for (int i = 0; i < rig.layout.first_group(); ++i) negated[i] = -negated[i];
    REQUIRE((kernels.settle(rig.layout, own.data()) && kernels.settle(rig.layout, negated.data())));
    CHECK(same_bits(own, negated));
    for (const int at : {rig.layout.rotation(19), rig.layout.scale(17) + 2 * lanes, rig.layout.curve(1)}) {
      Rows broken = pose;
      broken[at] = std::numeric_limits<float>::infinity();
      CHECK_FALSE(kernels.settle(rig.layout, broken.data()));
    }
  }
}

}  // namespace posebake::test
