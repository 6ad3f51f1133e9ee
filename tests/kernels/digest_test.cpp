#include "kernels/digest.h"

#include <catch2/catch.hpp>

#include "base/hasher.h"
#include "support/random_rig.h"

namespace posebake::test {

TEST_CASE("a pose's digest is the library's XXH3 of its head plus that of its tail, however much of it rests") {
  Dice dice(GENERATE(range(0U, 40U)));
  Skeleton skeleton = dice.rig(1 + dice.below(dice.below(2) == 0 ? 17 : 300)).skeleton;
  skeleton.curves.resize(dice.below(3) * dice.below(60));
  const Rig rig(skeleton);
  PoseLayout layout = rig.layout;
  layout.active_groups = dice.below(layout.groups + 1);
  Rows pose = rig.rest;
  for (int i = 0; i < layout.active_floats(); ++i) pose[i] = static_cast<float>(dice.between(-1, 1));

  const auto xxh3 = [&](int first, int end) {
    Hasher hasher;
    hasher.add({reinterpret_cast<const char*>(&pose[first]), (end - first) * sizeof(float)});
    return hasher.value();
  };
  const int head = layout.first_group() + group_floats;
  for (const Kernels& kernels : available_kernels()) {
    INFO(kernels.name);
    CHECK(PoseDigest(layout, rig.rest).of(pose.data(), kernels) == xxh3(0, head) + xxh3(head, layout.pose_floats()));
  }
}

}  // namespace posebake::test
