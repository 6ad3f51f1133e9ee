#pragma once

#include <functional>

#include "graph/graph.h"
#include "run/schedule.h"

namespace posebake {

// What the root joints carry beside the pose.
enum class Carry { nothing, root_motion, actor_and_root_motion };

struct Run {
  const Graph& graph;
  const Timeline& timeline;
  Schedule schedule;
  Carry carry = Carry::root_motion;
  bool in_model_space = false;  // each joint's transform is turned into its model-space one, after the digest is taken
  const Kernels* kernels = &available_kernels().front();

  // Whether frames may be spread over the threads of the TBB arena that it runs in.
  bool parallel = true;
  bool reports_idle_nodes = true;
  std::function<void(int64_t done, int64_t of)> progress = {};

  int root_joint = -1;         // the joint that carries, in place of the top ones
  std::string take = "baked";  // its name in a file
};

// One frame of a run. Between two ticks, `report` is that of the earlier one.
struct Frame {
  int64_t index = 0;
  double time = 0;
  Recipe recipe;
  std::vector<Event> events;  // since the frame before
  Travel root;                // the sum of the root motion
  Travel root_step;

  // These are filled only on request.
  float* pose = nullptr;  // in the rig's PoseLayout
  uint64_t digest = 0;
  std::vector<Measurement> measurements;  // with `reports`, and `poses` or `digests`
  std::unique_ptr<TickReport> report;
  Placement to_world;  // with `reports`: from the model space of `pose`
};

// The parts of a Frame that cost time, and are filled only on request.
struct FrameNeeds {
  bool poses = false;
  bool signs = false;  // poses whose rotations keep their sign from frame to frame
  bool digests = false;
  bool reports = false;
};

}  // namespace posebake
