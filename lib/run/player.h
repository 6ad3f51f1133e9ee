#pragma once

#include "graph/control.h"
#include "run/poser.h"
#include "timeline/timeline.h"

namespace posebake {

struct PlayerNeeds {
  bool poses = false;    // it makes recipes, and has `pose`
  bool reports = false;  // its reports have the rules that were tried
  const Kernels* kernels = &available_kernels().front();
  bool idle_nodes = true;  // its reports have all nodes that run, and not only those with weight
};

// Plays a graph one tick at a time: the tick loop of every command and of the library. A copy carries on from the same
// state, on its own.
class Player {
 public:
  // The graph, and the timeline if there is one, must outlive it.
  Player(const Graph& graph, FrameRate tick_rate, const Timeline* timeline, const PlayerNeeds& needs);

  // From the next step on, unless the timeline has that input. A trigger or a request holds on that step alone.
  void set(const Input& input, const Vec3& value);
  void set_part(const Input& input, int part, double value);

  // Runs the next tick. With `poses`, a recipe that is given is filled with the work for its pose.
  void step(Recipe* recipe) {
    control_.waiting_triggers.release(control_.values);
    if (!fired_.empty() || !changes_.empty()) apply_changes();
    if (timeline_) timeline_->write(control_.next_time(), control_.values);
    control_.run_tick(recipe);
    if (needs_.poses && !control_.snapshot_requests().empty()) take_snapshots();
  }

  // The same, and keeps the recipe for `pose`.
  void step() { step(needs_.poses ? &recipe_ : nullptr); }

  // Whether the next tick is at or before that time.
  bool is_due_by(double time) const { return reached(time, control_.next_time()); }

  // The rest is about the last step.
  const Control& control() const { return control_; }
  int64_t tick() const { return control_.tick(); }
  const std::vector<Event>& events() const { return control_.events(); }
  void report(TickReport& into) { control_.report(into); }

  // Fills a pose in the rig's layout, which holds the rest pose or an earlier one of this graph.
  void pose(Carry carry, float* out);

  // What expressions will read on the next step, if no input changes and before the variables are worked out.
  Values values_ahead();

 private:
  struct Change {
    int slot;
    double value;
    std::optional<double> after = {};  // the value that a trigger or a request goes back to
  };

  // Only memory to work in, so a copy of the player starts with none.
  struct Workspace {
    Workspace() = default;
    Workspace(const Workspace& /*other*/) {}
    Workspace& operator=(const Workspace& other);

    std::optional<PosePass> snapshots;
    std::optional<Poser> poser;
    Frame frame;
  };

  void apply_changes();
  void take_snapshots();

  Control control_;
  std::optional<TimelinePlayer> timeline_;
  PlayerNeeds needs_;
  std::vector<Change> changes_;  // for the next step
  std::vector<Change> fired_;    // what undoes the triggers and requests of the last one
  Recipe recipe_;
  Workspace workspace_;
};

}  // namespace posebake
