#pragma once

#include <functional>

#include "bake/schedule.h"
#include "graph/graph.h"

namespace posebake {

// What the top joints carry beside the pose.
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
  std::function<void(int64_t done, int64_t of)> progress = {};
};

// One frame of a run. Between two ticks, `report` is that of the earlier one.
struct Frame {
  int64_t index = 0;
  double time = 0;
  Recipe recipe;
  std::vector<Event> events;  // since the frame before
  Travel root;                // the sum of the root motion
  Travel root_step;

  // These are filled only if a sink needs them.
  float* pose = nullptr;  // in the rig's PoseLayout
  uint64_t digest = 0;
  std::vector<Measurement> measurements;  // with `reports`, and `poses` or `digests`
  std::unique_ptr<TickReport> report;
  Placement to_world;  // with `reports`: from the model space of `pose`
};

// Takes a run's frames, a block at a time. Frames and their poses are valid only during a call.
class Sink {
 public:
  struct Needs {
    bool poses = false;
    bool signs = false;  // poses whose rotations keep their sign from frame to frame
    bool digests = false;
    bool reports = false;
  };

  virtual ~Sink() = default;
  virtual Needs needs() const = 0;

  // For work that one frame needs no other for. Blocks come in any order, on several threads at once.
  virtual void encode(std::span<const Frame> /*frames*/, std::string& /*out*/) const {}

  // Blocks come in order and one at a time, each with what `encode` made of it.
  virtual void consume(std::span<const Frame> frames, std::string_view encoded) = 0;
};

// Streams the run through the control pass, the pose pass and the sinks. Memory does not grow with its length.
void bake(const Run& run, std::span<Sink* const> sinks);
inline void bake(const Run& run, Sink& sink) { bake(run, std::array{&sink}); }

// Runs the work in a TBB arena of that many threads; 0 is one for each core.
void on_threads(int threads, const std::function<void()>& work);

}  // namespace posebake
