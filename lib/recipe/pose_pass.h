#pragma once

#include "recipe/recipe.h"
#include "recipe/rig.h"

namespace posebake {

// A number that only the pose pass can know, such as how far an IK chain missed.
struct Measurement {
  int node;  // the id of the node whose step took it
  const char* name;
  double value;
  const char* unit;
};

// Runs recipes. It holds only scratch memory, so each thread has one and the order of frames does not matter.
class PosePass {
 public:
  PosePass(const Rig& rig, const Kernels& kernels) : PosePass(rig, kernels, rig.layout.groups) {}

  // For recipes that keep the groups from `active_groups` on at rest. An `out` must hold the rest pose in those
  // already. An operation that does not promise to keep still channels is refused.
  PosePass(const Rig& rig, const Kernels& kernels, int active_groups);

  // `pose` is the recipe's result or any of its steps.
  void evaluate(const Recipe& recipe, const PoseRef& pose, float* out);
  const std::vector<Measurement>& measurements() const { return measurements_; }

  // The rest is for operations.
  const Rig& rig() const { return rig_; }
  const PoseLayout& layout() const { return layout_; }
  const Kernels& kernels() const { return kernels_; }
  float* scratch() { return scratch_.data(); }
  Rows& shares() { return shares_; }

  // An input as a whole pose, valid until the operation returns.
  const float* read(const PoseRef& pose);
  float* temporary_pose();
  void copy(const PoseRef& pose, float* out);
  std::span<MixSource> sources(std::span<const PoseRef> inputs);  // for a kernel that samples clips itself
  void mix(std::span<const PoseRef> inputs, MixExtent extent, float* out);
  void measure(const char* name, double value, const char* unit) {
    measurements_.push_back({node_, name, value, unit});
  }

 private:
  const Rig& rig_;
  PoseLayout layout_;
  const Kernels& kernels_;
  std::vector<Rows> results_;
  std::vector<Rows> temporaries_;
  size_t temporaries_used_ = 0;
  std::vector<MixSource> sources_;
  std::vector<int32_t> nothing_moves_;
  Rows scratch_;
  Rows shares_;
  std::vector<Measurement> measurements_;
  int node_ = -1;  // of the step at hand
};

}  // namespace posebake
