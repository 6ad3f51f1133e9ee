#include <catch2/catch.hpp>

#include "support/random_rig.h"

namespace posebake::test {

TEST_CASE("cubic tracks give the bits of Track::at, whether or not they share their times") {
  Dice dice(GENERATE(range(0U, 12U)));
  Skeleton skeleton = dice.rig(1 + dice.below(40)).skeleton;
  skeleton.curves.resize(dice.below(60));
  const Rig rig(skeleton);
  const PoseLayout& layout = rig.layout;
  const std::vector<double> times[] = {{0, 0.25, 0.5, 0.5, 1}, {0.1, 0.75}, {0.3, 0.4, 0.9}};
  const int kinds = 1 + dice.below(5);

  Take take{"take", 1, std::vector<JointTracks>(layout.joints), std::vector<Track>(layout.curves, Track{1})};
  std::vector<PosedTrack> keyed;
  const auto key = [&](Track& track, int offset) {
    const int kind = dice.below(kinds);
    if (kind >= 3) return;
    track = {track.width, Interpolation::cubic, times[kind]};
    track.values.resize(3 * track.times.size() * track.width);
    for (float& value : track.values) value = static_cast<float>(dice.between(-1, 1));
    keyed.push_back({&track, offset});
  };
  for (int joint = 0; joint < layout.joints; ++joint) {
    key(take.joints[joint].translation, layout.translation(joint));
    key(take.joints[joint].rotation, layout.rotation(joint));
    key(take.joints[joint].scale, layout.scale(joint));
  }
  for (int curve = 0; curve < layout.curves; ++curve) key(take.curves[curve], layout.curve(curve));
  const Clip clip(take, skeleton, 0, 1);

  for (const double time : {0.0, 0.25 - 5e-6, 0.5, 0.75, 1.0, dice.between(0, 0.5), dice.between(0.5, 1)}) {
    Rows expected = rig.rest;
    for (const auto& [track, offset] : keyed) {
      for (int i = 0; i < track->width; ++i) expected[offset + i * lanes] = static_cast<float>(track->at(time)[i]);
    }
    for (const Kernels& kernels : available_kernels()) {
      INFO(kernels.name << " at " << time);
      Rows pose = rig.rest;
      kernels.sample_loose_tracks(clip, time, pose.data());
      REQUIRE(same_bits(pose, expected));
    }
  }
}

}  // namespace posebake::test
