#pragma once

#include "kernels/kernels.h"

namespace posebake {

// A skeleton with what the pose pass derives from it.
struct Rig {
  Skeleton skeleton;
  PoseLayout layout;
  std::vector<int32_t> parents;
  std::vector<int32_t> lane_parents;  // the same, with joints given by their lanes
  std::vector<int32_t> all_joints;    // 0, 1, 2, ...
  Rows rest;
  Rows no_difference;

  Rig() = default;
  explicit Rig(Skeleton source);

  Hierarchy hierarchy() const { return {lane_parents, all_joints}; }

  // All zero, with room for a share of each joint and each curve. A curve's is at `first_curve_share() + curve`.
  Rows no_shares() const { return Rows(first_curve_share() + layout.pose_floats() - layout.curve(0)); }
  int first_curve_share() const { return layout.blocks * lanes; }

  // One joint of a pose in model space, visiting only its ancestors. Joint -1 is the origin.
  ModelJoint in_model_space(const float* pose, int joint) const;
};

}  // namespace posebake
