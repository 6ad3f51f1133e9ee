#pragma once

#include "engines/godot/nodes/tree_node.h"
#include "engines/godot/nodes/triangles.h"
#include "graph/state_chart.h"

namespace posebake::godot {

// AnimationNodeStateMachine. Start is its first state. End is its last, or, so that no tool misses it in a machine that
// has no transition to it, an index past them.
class Machine : public GraphNode<StateChart> {
 public:
  explicit Machine(NodeLoader& from);

  void take_requests(Control& control) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
  std::vector<std::string> event_names(EventType event) const override;
  double part_weight(Control& control, int part) const override;

 private:
  class Step;

  enum class Kind { root, nested, grouped };
  static constexpr int start_state = 0, no_state = -1;

  // A state, then one of that group's, and so on.
  using Address = std::span<const int>;

  // How a transition is taken.
  struct Terms {
    bool is_enabled = true;
    bool is_automatic = false;
    Expression when;
    std::string remark;  // the advance expression, if `when` spells it otherwise
    int priority = 1;
    double fade = 0;
    Easing curve;
    bool syncs = false;
    bool waits_for_end = false;
    bool breaks_loop = false;
    bool resets = true;
  };

  // At Start and End, a group takes the terms of its parent's transitions into and out of it.
  struct Edge {
    Terms own;
    std::optional<Terms> lent;

    const Terms& usual() const { return lent ? *lent : own; }
  };

  struct Playback {
    bool is_playing = false;
    int current = no_state;
    int fading_from = no_state;
    float fade = 0;
    float elapsed = 0;
    const Easing* curve = nullptr;
    Timing timing, fading_timing;
    std::vector<int> path;

    Address start, travel;  // requests
    bool resets_after_jump = false;
    bool has_jumped = false;
    bool restart_is_due = false;
    bool fading_restart_is_due = false;

    // For events and reports.
    int announced = no_state;
    double state_time = 0;
    int64_t pass = -1;
    int round = 0;
    std::vector<RuleReport> rules;
    FadeReport shown_fade = {};
    std::string_view remark;
  };

  void load_states(NodeLoader& from);
  void load_transition(NodeLoader& from, const Value& source);
  static Terms read_terms(NodeLoader& from, const Fields& fields);
  void load_requests(NodeLoader& from);
  std::vector<int> address_of(std::string_view path, const Value& source) const;
  void find_faults(const std::string& own_name);

  Timing play(const Turn& turn) const override;
  Playback& playback(Control& control) const { return control.state<Playback>(*this); }
  const std::string& state_name(int state) const;
  const Machine* group_at(int state) const { return state >= 0 && state < end_state_ ? groups_[state] : nullptr; }

  // These are in travel.cpp.
  static void begin(Playback& own);
  void rewind_groups(Control& control) const;
  void start_groups(Control& control, Address address) const;
  void follow_requests(Control& control) const;
  bool travel_in_groups(Control& control, Address address, bool is_in_place) const;
  bool find_path(Control& control, int goal, bool repeats, std::vector<int>& path) const;
  std::vector<int> cheapest_path(int from, int goal) const;

  Kind kind_;
  bool allows_self_;
  bool resets_ends_;
  int end_state_ = 0;
  std::vector<Spot> spots_;                 // where the editor shows each state
  std::vector<const Machine*> groups_;      // for each state that is a grouped machine
  std::vector<std::vector<int>> outgoing_;  // for each state, in the file's order
  std::vector<Edge> edges_;                 // for each transition
  const Machine* parent_ = nullptr;         // of a group
  int state_in_parent_ = no_state;

  Expression travel_request_, start_request_;
  std::vector<std::vector<int>> addresses_;  // for each option of those
};

}  // namespace posebake::godot
