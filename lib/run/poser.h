#pragma once

#include "run/run.h"

namespace posebake {

// From this group on, every pose of the run is the rest pose.
int active_groups_of(const Run& run);

// Ends a recipe with what its root joints carry, or that one joint in their place.
void carry_pose(Carry carry, const Placement& actor, const Travel& root, Recipe& recipe, int joint = -1);

// Turns frames' recipes into finished poses and digests. Each thread needs its own.
class Poser {
 public:
  Poser(const Graph& graph, const Kernels& kernels, bool in_model_space, bool poses_all_groups = false);
  explicit Poser(const Run& run) : Poser(run.graph, *run.kernels, run.in_model_space, run.root_joint >= 0) {}

  // `frame.pose` must hold the rest pose, or a pose that was made for the same run.
  void pose(Frame& frame, const FrameNeeds& needs);

 private:
  uint64_t digest_of(const float* pose) const;
  uint64_t tail_digest_of(const float* pose) const;
  void to_model_space(float* pose);
  void settle(Frame& frame) const;

  const Graph& graph_;
  const Kernels& kernels_;
  bool in_model_space_;
  PosePass pass_;
  const PoseLayout& layout_;

  // A digest is in two parts. The head has the rotations and the translations of the first block, which has the hips.
  // The tail seldom leaves the rest pose, and then is worked out once.
  int head_floats_;
  uint64_t resting_tail_digest_;

  std::vector<ModelJoint> model_;
};

}  // namespace posebake
