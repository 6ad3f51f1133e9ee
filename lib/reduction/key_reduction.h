#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/exports.h"
#include "rig/recording.h"

namespace posebake {

// Errors are measured at each joint and at points this far off it along its axes, in metres, so that a turn counts even
// where it moves no other joint.
constexpr double reduce_skin_distance = 0.1;

// Rising. A constant channel keeps frame 0 alone; any other keeps its first and its last frame.
using KeptFrames = std::vector<uint32_t>;

struct KeptJointFrames {
  KeptFrames translation;
  KeptFrames rotation;
  KeptFrames scale;
};

struct Reduction {
  std::vector<KeptJointFrames> joints;
  std::vector<KeptFrames> curves;
  int64_t keys_before = 0;
  int64_t keys_after = 0;
  double error_reached = 0;  // the furthest that a measured point strays on any frame, in metres
};

struct KeySource {
  const Skeleton& skeleton;
  const Recording& recording;
  const ExportKernels& kernels = best_export_kernels();

  // For each joint, if the format's players interpolate angles. Otherwise they slerp.
  std::span<const EulerChannel> as_angles = {};

  const EulerChannel* angles_of(int joint) const { return as_angles.empty() ? nullptr : &as_angles[joint]; }
};

// Picks keys so that, interpolated linearly, no point strays further than `tolerance` metres in model space and no
// named curve further than `tolerance` in its own unit.
Reduction reduce_keys(const KeySource& source, double tolerance);

}  // namespace posebake
