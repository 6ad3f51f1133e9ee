#pragma once

#include <memory>

#include "recipe/recipe.h"
#include "recipe/rig.h"

namespace posebake {

class SharedMixes;

// A number that only the pose pass can know, such as how far an IK chain missed.
struct Measurement {
  int node;  // the id of the node whose step took it
  const char* name;
  double value;
  const char* unit;
};

// An operation whose joints depend on each other, so that its vectors hold frames. It changes a copy of its one input.
class BatchedOperation : public Operation {
 public:
  // Of one frame.
  struct Step {
    Numbers numbers;
    float* pose;
    int node;
    std::vector<Measurement>* measurements;
  };

  BatchedOperation() { is_batched_ = true; }

  // There are at most Kernels::frames_at_once.
  virtual void run_together(const PosePass& pass, std::span<const Step> steps) const = 0;
  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const final;
};

// Runs recipes. It holds only scratch memory and what it has learnt of their clips, which must outlive it. So each
// thread has one, and the order of frames does not matter.
class PosePass {
 public:
  struct Job {
    const Recipe* recipe;
    float* out;  // for its result
  };

  PosePass(const Rig& rig, const Kernels& kernels) : PosePass(rig, kernels, rig.layout.groups) {}

  // For recipes that keep the groups from `active_groups` on at rest. An `out` must hold the rest pose in those
  // already. An operation that does not promise to keep still channels is refused.
  PosePass(const Rig& rig, const Kernels& kernels, int active_groups);
  PosePass(PosePass&& other) noexcept;
  ~PosePass();

  // `pose` is the recipe's result or any of its steps.
  void evaluate(const Recipe& recipe, const PoseRef& pose, float* out);

  // The same for the recipes of neighbouring frames, which share the work of their mixes and batched operations.
  void evaluate(std::span<const Job> jobs);

  const std::vector<Measurement>& measurements(size_t job = 0) const { return progress_[job].measurements; }
  bool measures = true;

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

 private:
  friend class BatchedOperation;

  // Of one recipe.
  struct Progress {
    const Recipe* recipe = nullptr;
    int32_t next = 0, last = -1;  // steps
    float* out = nullptr;
    std::vector<Rows> results;
    std::vector<Measurement> measurements;

    bool is_done() const { return next > last; }
    const Recipe::Step& step() const { return recipe->steps[next]; }
    float* result() { return next == last ? out : results[next].data(); }
  };

  void start(Progress& progress, const Recipe& recipe, const PoseRef& pose, float* out);
  void prepare_step(Progress& progress);
  void run_step(Progress& progress);
  void run_opening_mixes(std::span<Progress> all);

  const Rig& rig_;
  PoseLayout layout_;
  const Kernels& kernels_;
  std::vector<Progress> progress_;
  Progress* at_hand_;
  std::vector<BatchedOperation::Step> batch_;
  std::vector<Rows> temporaries_;
  size_t temporaries_used_ = 0;
  std::vector<MixSource> sources_;
  std::unique_ptr<SharedMixes> shared_mixes_;
  std::vector<int32_t> nothing_moves_;
  Rows scratch_;
  Rows shares_;
};

}  // namespace posebake
