#pragma once

#include "kernels/digest.h"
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

  // The frame's `pose` must hold the rest pose, or a pose that was made for the same run.
  void pose(Frame& frame, const FrameNeeds& needs);

  // Quicker than one by one. Unless poses are needed, the frames need have none.
  void pose(std::span<Frame> frames, const FrameNeeds& needs);

 private:
  size_t frames_together(const Recipe& recipe) const;
  void finish(Frame& frame, float* pose, size_t job, const FrameNeeds& needs);
  void to_model_space(float* pose);
  [[noreturn]] void refuse(const Frame& frame, const float* pose) const;

  const Graph& graph_;
  const Kernels& kernels_;
  bool in_model_space_;
  PosePass pass_;
  const PoseLayout& layout_;
  PoseDigest digest_;
  std::vector<PosePass::Job> jobs_;
  std::vector<Rows> spare_poses_;
  std::vector<ModelJoint> model_;
};

}  // namespace posebake
