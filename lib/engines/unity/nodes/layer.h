#pragma once

#include "engines/unity/nodes/mixer.h"
#include "graph/state_chart.h"

namespace posebake::unity {

// A layer that shares another's state machine, and has motions of its own for its states.
class SyncedLayer : public Node, public LayerNode {
 public:
  explicit SyncedLayer(NodeLoader& from);

  Travel follow(Control& control, const Playback& playback, bool heard) const {
    return control.state<Mixer>(*this).follow(control, playback, motions, heard);
  }
  const Mixer& mixer(Control& control) const override { return control.state<Mixer>(*this); }

  // It cannot run alone, so these two refuse.
  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;

  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
};

// A layer's state machine, with its sub-state machines flattened: their Entry and Exit are conduits.
class MachineLayer : public StateChart, public LayerNode {
 public:
  // A synced layer that has a say in the states' lengths.
  struct Timing {
    const SyncedLayer* layer;
    const Expression* weight;
  };

  static const Keys keys;

  explicit MachineLayer(NodeLoader& from);

  Advance run(Control& control, const Visit& visit, std::span<const Timing> timings) const;
  const Playback& playback(Control& control) const { return control.state<Memory>(*this).playback; }
  const Mixer& mixer(Control& control) const override { return control.state<Memory>(*this).mixer; }

  Advance advance(Control& control, const Visit& visit) const override { return run(control, visit, {}); }
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void stop(Control& control) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
  std::vector<std::string> event_names(EventType event) const override;
  double part_weight(Control& control, int part) const override;

 private:
  class Loader;
  class Tick;
  class Chooser;

  // Whose transitions may interrupt a fade, beside Any State's. In the order of Unity's numbers.
  enum class Interruption { none, source, destination, source_first, destination_first };

  // What a Transition leaves unsaid.
  struct Extras {
    Interruption interruption = Interruption::none;
    bool ordered = true;
    std::string why_off;
  };

  // One playing of a state.
  struct Play {
    int state = -1;
    int64_t id = 0;
    double normalized_time = 0;
    double position = 0;
    double seconds = 0;
    bool starts = true;
  };

  struct Fade {
    const Transition* by;
    Play source;  // if the pose is frozen, it plays on unseen, for its exit times
    double duration;
    double elapsed = 0;
    bool is_frozen = false;
  };

  struct Memory {
    Play current;  // during a fade, its destination; no state if the layer is stopped
    std::optional<Fade> fade;
    int64_t plays = 0;
    RuleClock clock;
    Playback playback;
    Mixer mixer;
    std::vector<RuleReport> rules;
  };

  std::vector<Extras> extras_;         // for each transition
  std::vector<int> any_;               // Any State's transitions, in order
  std::vector<std::vector<int>> own_;  // each state's
  bool entry_is_start_ = false;        // it stands before the Entry transitions, and Any State does not apply in it
  std::vector<Diagnostic> faults_;
};

extern const NodeType layer_node, synced_layer_node;

}  // namespace posebake::unity
