#pragma once

#include <any>
#include <utility>

#include "graph/graph.h"
#include "graph/playback/notifier.h"
#include "graph/playback/waiting_triggers.h"

namespace posebake {

// A pose of an earlier tick that later recipes use. Whoever runs the pose pass fills `pose` before it runs those.
struct SnapshotRequest {
  Recipe recipe;
  std::shared_ptr<Rows> pose;
};

// The control pass: one run of a graph, tick by tick. It decides weights, clip times and events, and never reads a
// pose. A copy carries on from the same state.
class Control {
 public:
  Control(const Graph& graph, FrameRate tick_rate);

  // The inputs are written into `values` first. If a recipe is given, it is filled with the work for the tick's pose.
  void run_tick(Recipe* recipe = nullptr);

  Values values;
  WaitingTriggers waiting_triggers;
  bool records_rules = false;      // needed for NodeReport::rules and NodeReport::conditions
  bool reports_idle_nodes = true;  // if not, a report may lack nodes that have no weight

  // About the last tick.
  const std::vector<Event>& events() const { return events_; }
  const std::vector<SnapshotRequest>& snapshot_requests() const { return snapshot_requests_; }
  const Travel& root_step() const { return root_step_; }
  const Travel& root() const { return root_; }
  Placement actor() const;
  void report(TickReport& report);

  const Graph& graph() const { return *graph_; }
  int64_t tick() const { return tick_; }  // the one that is running or last ran; -1 before the first
  double dt() const { return tick_ == 0 ? 0 : tick_seconds_; }
  double tick_seconds() const { return tick_seconds_; }
  double next_time() const { return tick_rate_.time_of(tick_ + 1); }

  // The rest is for nodes, which reach their children only through these three.
  Advance advance(const Node& node, const Visit& visit) {
    return node.cache < 0 ? node.advance(*this, visit) : use_cache(node.cache, visit);
  }
  PoseRef emit(const Node& node, Recipe& recipe) {
    return node.cache < 0 ? emit_own(node, recipe) : emit_cache(node, recipe);
  }
  void stop(const Node& node) {
    if (node.cache < 0) node.stop(*this);
  }

  // What the nodes above have set for those that are being advanced. Whoever changes one puts it back afterwards.
  double time_scale = 1;   // a visit's `dt` over the tick's
  double start_share = 0;  // how far through its clip a player that restarts begins

  // What a node remembers; made on first use.
  template <class State>
  State& state(const Node& node) {
    std::any& stored = states_[node.id];
    State* found = std::any_cast<State>(&stored);
    return found != nullptr ? *found : stored.emplace<State>();
  }

  // Fills in what `weight_of` and `fired` will read on the next tick.
  void answer_queries(Values& into);

  void fire(const Event& event) { events_.push_back(event); }
  Notifier& notifier() { return notifier_; }
  void listen(const Node& node, int64_t player_id, const GraphClip& clip, const Stride& stride, bool loops) {
    if (!clip.edges.empty()) notifier_.listen(node, player_id, clip, stride, loops, values.frame);
  }

  GroupClock::Move sync(const SyncMember& member, const Visit& visit) {
    return groups_[member.group].visit(member, visit, graph_->sync_groups[member.group].period, *this);
  }

  // A pose that was emitted on one of the two ticks before this one.
  std::shared_ptr<const Rows> snapshot(int64_t tick, const PoseRef& pose);

 private:
  friend class Mix;

  struct Cache {
    Advance advance;
    double weight = 1;  // the sum over its users so far, or on the tick before
    int64_t emitted = -1;
    PoseRef pose;
  };

  PoseRef emit_own(const Node& node, Recipe& recipe) {
    const int32_t outer = std::exchange(recipe.node, node.id);
    PoseRef pose = node.emit(*this, recipe);
    recipe.node = outer;
    if (pose.node < 0) pose.node = node.id;
    return pose;
  }

  Advance use_cache(int index, const Visit& visit);
  PoseRef emit_cache(const Node& node, Recipe& recipe);
  void report_branch(const Node& node, double weight, TickReport& report, std::vector<double>& cache_weights);

  const Graph* graph_;
  FrameRate tick_rate_;
  double tick_seconds_;
  int64_t tick_ = -1;
  std::vector<Memory> memories_;
  std::vector<std::any> states_;
  std::vector<Cache> caches_;
  std::vector<GroupClock> groups_;
  Notifier notifier_;
  std::vector<Event> events_;
  Travel root_step_;
  Travel root_;
  Recipe history_[2];  // by the tick's parity; kept only for inertialization
  std::vector<SnapshotRequest> snapshot_requests_;
  std::vector<PoseRef> mix_inputs_;
};

// Gathers the inputs of one blend. They lie on a stack in the Control, so that nested blends allocate nothing.
class Mix {
 public:
  explicit Mix(Control& control) : stack_(control.mix_inputs_), first_(stack_.size()) {}
  ~Mix() { stack_.resize(first_); }
  Mix(const Mix&) = delete;
  Mix& operator=(const Mix&) = delete;

  void add(const PoseRef& pose, double weight) { stack_.push_back(pose.weighted(weight)); }
  std::span<const PoseRef> inputs() const { return std::span(stack_).subspan(first_); }

 private:
  std::vector<PoseRef>& stack_;
  size_t first_;
};

}  // namespace posebake
