#pragma once

#include "rig/humanoid.h"

// A take's poses at even steps, which show how a body stands and bends where its rest pose does not.
namespace posebake {

constexpr size_t most_pose_samples = 96;

// None if the hints have no take.
std::vector<ModelPose> sample_poses(const Skeleton& skeleton, const HumanoidHints& hints);

// The same for only the limbs and what they hang from. Most joints of a rig are fingers, a face or helpers.
class LimbSamples {
 public:
  LimbSamples(const Skeleton& skeleton, const Humanoid& whole_body);

  void add_take(const HumanoidHints& hints);
  void add(const ModelPose& whole_pose);

  Humanoid body;  // has only the limbs' upper, middle, end and tip, numbered as in `poses`
  std::vector<ModelPose> poses;

 private:
  const Skeleton& skeleton_;
  std::vector<int> joints_;  // the skeleton's that are sampled, rising
  std::vector<int> places_;  // of each of the skeleton's among those, or -1
};

}  // namespace posebake
