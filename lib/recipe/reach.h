#pragma once

#include "kernels/reach.h"
#include "recipe/pose_pass.h"

// The operations that turn a chain of joints toward a target. They change rotations only, so bones keep their lengths.
// Their arguments are a ReachGoal.
namespace posebake {

// Each measures its `miss`.
struct LookAt : BatchedOperation, LookAtChain {
  LookAt() { keeps_still_channels_ = true; }

  void run_together(const PosePass& pass, std::span<const Step> steps) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;
};

struct ReachChain : BatchedOperation, IkChain {
  ReachChain() { keeps_still_channels_ = true; }

  void run_together(const PosePass& pass, std::span<const Step> steps) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;
};

}  // namespace posebake
