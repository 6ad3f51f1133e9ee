#include <fmt/core.h>

#include <utility>

#include "engines/godot/nodes/tree_node.h"

namespace posebake::godot {
namespace {

const Keys port_keys{"a Transition's input",
                     {{"name", "!text", "what a request calls it"},
                      {"reset", "bool", "whether a request restarts it (true)"},
                      {"auto_advance", "bool", "at its end, the next input is requested (false)"},
                      {"break_loop", "bool", "a loop ends with its lap (false)"}}};

const Keys selector_keys{"a Transition",
                         {{"request", "!expression", "an input's index, or -1"},
                          {"saved_request", "number", "one that the scene was saved with (-1)"},
                          {"current", "number", "the input that it was saved with (-1)"},
                          {"ports", "![@]", "one for each input", &port_keys},
                          {"fade", "number", "seconds (0)"},
                          {"curve", "[[number]]", "a Curve's points, for the outgoing weight"},
                          {"to_self", "bool", "whether the current input may be requested (false)"}},
                         {&blending_keys}};

// Godot's Transition node, which plays one of its inputs.
class Selector : public GraphNode<> {
 public:
  explicit Selector(NodeLoader& from)
      : GraphNode(from),
        request_(from.number("request", -1)),
        fade_(from.fields.number("fade", 0)),
        curve_(from.fields["curve"]),
        allows_self_(from.fields.flag("to_self", false)) {
    load_inputs(from, from.fields["ports"].items().size());
    for (const Value& item : from.fields["ports"].items()) {
      const Fields port(item, port_keys);
      const Port& own = ports_.emplace_back(
          Port{port.flag("reset", true), port.flag("auto_advance", false), port.flag("break_loop", false)});
      const GraphClip* loop = inputs_[labels.size()]->endless_loop();
      labels.push_back(port["name"].text());
      if (!own.advances || own.breaks_loop || loop == nullptr) continue;
      faults_.push_back({"waits-for-a-loop", item.place(),
                         fmt::format("input \"{}\" of \"{}\" never advances: \"{}\" loops, so it has no end",
                                     labels.back(), from.name, loop->name),
                         "turn on the input's break_loop_at_end, or make the clip play once"});
    }
    const auto last = static_cast<double>(ports_.size()) - 1;
    saved_.request = static_cast<int>(from.fields.number("saved_request", -1, -1, last));
    saved_.current = static_cast<int>(from.fields.number("current", -1, -1, last));
    mixer_->add_listener(*this);
  }

  const GraphClip* endless_loop() const override { return endless_loop_in(0, ports_.size()); }

  void take_requests(Control& control) const override {
    Memory& memory = control.state<Memory>(*this);
    if (mixer_->run(control).pass == 0) memory = saved_;
    const double request = request_.number(control.values);
    if (request >= 0 && request < static_cast<double>(ports_.size())) memory.request = static_cast<int>(request);
  }

  void report(Control& control, NodeReport& report) const override {
    GraphNode::report(control, report);
    const Memory& memory = control.state<Memory>(*this);
    if (memory.current < 0) return;
    report.state = labels[memory.current];
    report.state_index = memory.current;
    if (memory.progress >= 0) report.fades.push_back({report.state, memory.progress, fade_});
  }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    for (size_t i = 0; i < ports_.size(); ++i) {
      out.children[i].noun = "input";
      offer(out, i, {&request_, static_cast<double>(i), static_cast<double>(i)});
    }
    out.fades = true;
    out.state_noun = "state";
    out.pop_remedy = "give it an xfade_time, and request no input while it fades";
  }

 private:
  struct Port {
    bool resets, advances, breaks_loop;
  };

  struct Memory {
    int request = -1;
    int current = -1;
    int previous = -1;
    double fade_left = 0;
    double progress = -1;  // of the fade that the last turn showed
    bool is_fresh = true;
  };

  Timing play(const Turn& turn) const override {
    Memory& memory = turn.pass->control.state<Memory>(*this);
    Memory now = memory;
    // One that was saved with no input takes its first, but only from its next turn on.
    if (std::exchange(memory.is_fresh, false) && now.current < 0 && !ports_.empty()) turn.store(memory.current, 0);
    const bool switches = now.request >= 0 && now.request != now.current;
    const bool repeats = now.request >= 0 && !switches && allows_self_;
    if (switches) {
      now.previous = std::exchange(now.current, now.request);
      turn.store(memory.current, now.current);
    }
    if (repeats || turn.restarts()) {
      now.previous = -1;
      now.fade_left = 0;
    }
    turn.store(memory.request, -1);
    turn.store(memory.previous, now.previous);
    turn.store(memory.fade_left, now.fade_left);
    turn.store(memory.progress, -1);
    if (repeats && ports_[now.current].resets) return play_input(now.current, turn.seeking(0), 1);
    if (switches) now.fade_left = fade_;
    if (now.current < 0) return {};

    for (int i = 0; syncs_ && i < static_cast<int>(ports_.size()); ++i) {
      if (i != now.current && i != now.previous) play_input(i, turn, 0);
    }
    const Timing timing = now.previous < 0 ? play_alone(turn, now, memory) : play_fade(turn, switches, now, memory);
    turn.store(memory.fade_left, now.fade_left);
    return timing;
  }

  Timing play_alone(const Turn& turn, const Memory& now, Memory& memory) const {
    const Timing timing = play_input(now.current, turn, 1);
    const Port& port = ports_[now.current];
    if (port.advances && !above(timing.remaining(port.breaks_loop), fade_))
      turn.store(memory.request, (now.current + 1) % static_cast<int>(ports_.size()));
    return timing;
  }

  Timing play_fade(const Turn& turn, bool switches, Memory& now, Memory& memory) const {
    const bool fades = fade_ > 0;
    const float outgoing = fades ? curve_(static_cast<float>(now.fade_left / fade_)) : 0;
    if (fades) turn.store(memory.progress, std::min(1.0, 1 - now.fade_left / fade_));
    const bool rewinds = switches && ports_[now.current].resets && !turn.seeks;
    const Timing timing = play_input(now.current, rewinds ? turn.seeking(0) : turn, audible(1 - outgoing));
    play_input(now.previous, turn.seeking_only_if(fades || syncs_), fades ? audible(outgoing) : 0);
    if (turn.seeks) return timing;
    if (!above(now.fade_left, 0)) turn.store(memory.previous, -1);
    now.fade_left -= std::abs(turn.step);
    return timing;
  }

  Expression request_;
  double fade_;
  Easing curve_;
  bool allows_self_;
  std::vector<Port> ports_;
  Memory saved_;
};

}  // namespace

extern const NodeType transition_type{"godot.transition", &selector_keys, load_node<Selector>};

}  // namespace posebake::godot
