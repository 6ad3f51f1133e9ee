#pragma once

#include "graph/fades/crossfade.h"
#include "graph/fades/inertia.h"
#include "graph/state_chart.h"

namespace posebake {

class StateMachine : public StateChart {
 public:
  explicit StateMachine(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void stop(Control& control) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
  std::vector<std::string> event_names(EventType event) const override;
  double part_weight(Control& control, int part) const override;

  int max_transitions_per_frame = 1;

 private:
  class Loader;
  class Tick;

  // A state between its `state_start` and its `state_end`.
  struct Running {
    int state;
    bool full = false;
    Advance advance;
    size_t first_cue = 0, end_cue = 0;
  };

  // How many of its lengths the current state has played: a whole one for each wrap, and its leader's phase.
  struct Progress {
    double laps = 0;
    Phase phase;
    double before = 0;  // on the tick before

    double played() const { return laps + phase.share; }
    bool is_at(double exit_time) const;
  };

  struct Memory {
    Crossfade crossfade;
    Inertia inertia;
    std::vector<Running> running;  // in order of state
    double state_time = 0;
    uint64_t restarts = 0;
    std::vector<uint64_t> started;  // for each state, `restarts` when it last started
    std::vector<RuleReport> rules;
    Progress progress;
    double fade_duration = 0;  // of the last transition
    bool interruptible = true;
    int destination = -1;            // of a travel that is under way
    std::vector<const Route*> path;  // its steps, the next one last; none if it is to jump
    bool jumped = false;             // into the current state
  };

  // The fewest routes that a travel may take, the last one first; among equals, those that are tried first.
  std::vector<const Route*> path_between(int from, int to) const;

  bool has_exit_times_ = false;
  int travel_slot_ = -1;
  std::vector<int> destinations_;  // for each option of that request
  Transition jump_;                // has the fade of a travel with no path
};

}  // namespace posebake
