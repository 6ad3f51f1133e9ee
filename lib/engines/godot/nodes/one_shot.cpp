#include "engines/godot/nodes/tree_node.h"

namespace posebake::godot {
namespace {

const Keys one_shot_keys{"a OneShot",
                         {{"request", "!expression", "0 to fire, 1 to abort, 2 to fade out, or -1"},
                          {"saved_request", "number", "one that the scene was saved with (-1)"},
                          {"active", "bool", "whether it was saved while the shot played (false)"},
                          {"internal_active", "bool", "and was not yet fading out (false)"},
                          {"adds", "bool", "leaves the base its whole weight (false)"},
                          {"fade_in", "number", "seconds (0)"},
                          {"fade_out", "number", "seconds (0)"},
                          {"fade_in_curve", "[[number]]", "a Curve's points"},
                          {"fade_out_curve", "[[number]]", "a Curve's points"},
                          {"break_loop", "bool", "a looping shot ends with its lap (false)"},
                          {"restart_delay", "number", "it fires again so long after it ends"}},
                         {&blending_keys}};

class OneShot : public GraphNode<> {
 public:
  explicit OneShot(NodeLoader& from)
      : GraphNode(from),
        request_(from.number("request", -1)),
        saved_{static_cast<Request>(from.fields.number("saved_request", -1, -1, 2)), from.fields.flag("active", false),
               from.fields.flag("internal_active", false)},
        adds_(from.fields.flag("adds", false)),
        breaks_loop_(from.fields.flag("break_loop", false)),
        fade_in_(from.fields.number("fade_in", 0)),
        fade_out_(from.fields.number("fade_out", 0)),
        fade_in_curve_(from.fields["fade_in_curve"]),
        fade_out_curve_(from.fields["fade_out_curve"]) {
    if (const Value* delay = from.fields.find("restart_delay")) restart_delay_ = delay->number();
    labels = {"in", "shot"};
    readings = {"active"};
    load_inputs(from, 2);
    mixer_->add_listener(*this);
  }

  void take_requests(Control& control) const override {
    Memory& memory = control.state<Memory>(*this);
    if (mixer_->run(control).pass == 0) memory = saved_;
    const double request = request_.number(control.values);
    if (request >= 0 && request <= 2) memory.request = static_cast<Request>(request);
  }

  void report(Control& control, NodeReport& report) const override {
    GraphNode::report(control, report);
    const Memory& memory = control.state<Memory>(*this);
    report.numbers.push_back({"active", memory.is_active ? 1.0 : 0.0});
    if (memory.fade.duration > 0) report.fades.push_back(memory.fade);
  }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    offer(out, 1, {&request_, 0, 0});
    if (adds_) out.children[1].role = PoseSource::Role::add;
    describe_as_layer(out.children[1], request_);
    out.fades = true;
    out.pop_remedy = "give it a fadein_time and a fadeout_time, and request fade_out in place of abort";
  }

 private:
  enum class Request { none = -1, fire, abort, fade_out };

  struct Memory {
    Request request = Request::none;
    bool is_active = false;
    bool is_leading = false;  // active, and not fading out
    double until_restart = -1;
    double fade_in_left = 0;
    double fade_out_left = 0;
    FadeReport fade = {};
  };

  // Where the shot stands within one turn. It is ahead of the Memory when writes are dropped.
  struct Shot {
    bool plays = true;
    bool fires = false;
    bool is_leading;
    bool is_fading_out;
    double fade_in_left;
    double fade_out_left;
  };

  static void end_shot(const Turn& turn, Memory& memory) {
    turn.store(memory.is_active, false);
    turn.store(memory.is_leading, false);
  }

  Shot follow_request(const Turn& turn, Memory& memory) const {
    const Request request = memory.request;
    Shot shot{true,
              request == Request::fire,
              memory.is_leading,
              memory.is_active && !memory.is_leading,
              memory.fade_in_left,
              memory.fade_out_left};
    turn.store(memory.request, Request::none);
    if (request == Request::abort) {
      shot.plays = false;
      end_shot(turn, memory);
      turn.store(memory.until_restart, -1);
    } else if (request == Request::fade_out && !shot.is_fading_out) {
      shot = {memory.is_active, false, shot.is_leading, memory.is_active, 0, fade_out_};
      turn.store(memory.is_leading, false);
      turn.store(memory.until_restart, -1);
    } else if (!shot.fires && !memory.is_active) {
      if (!below(memory.until_restart, 0) && !turn.seeks) {
        const double left = memory.until_restart - std::abs(turn.step);
        shot.fires = below(left, 0);
        turn.store(memory.until_restart, left);
      }
      shot.plays = shot.fires;
    }
    if (turn.restarts()) {
      shot.fade_out_left = 0;
      turn.store(memory.fade_out_left, 0);
      if (shot.is_fading_out) end_shot(turn, memory);
      shot.is_fading_out = false;
    }
    if (shot.fires) {
      if (!shot.is_leading) shot.fade_in_left = fade_in_;
      shot.is_leading = true;
      turn.store(memory.is_active, true);
      turn.store(memory.is_leading, true);
    }
    return shot;
  }

  float weight_of(const Shot& shot, FadeReport& fade) const {
    if (shot.is_fading_out) {
      if (!above(fade_out_, 0)) return 0;
      fade = {labels[0], 1 - shot.fade_out_left / fade_out_, fade_out_};
      return 1 - fade_out_curve_(static_cast<float>(fade.progress));
    }
    if (!above(shot.fade_in_left, 0)) return 1;
    fade = {labels[1], (fade_in_ - shot.fade_in_left) / fade_in_, fade_in_};
    return fade_in_curve_(static_cast<float>(fade.progress));
  }

  void count_down(const Turn& turn, const Timing& timing, Shot& shot, Memory& memory) const {
    const double remaining = timing.remaining(breaks_loop_);
    if (!above(shot.fade_in_left, 0) && !shot.fires && !shot.is_fading_out && !above(remaining, fade_out_)) {
      shot = {true, false, shot.is_leading, true, 0, remaining};
      turn.store(memory.is_leading, false);
    }
    if (!turn.seeks) {
      if (!above(remaining, 0) || (shot.is_fading_out && !above(shot.fade_out_left, 0))) {
        end_shot(turn, memory);
        if (restart_delay_) turn.store(memory.until_restart, *restart_delay_);
      }
      if (!shot.fires) shot.fade_in_left = std::max(0.0, shot.fade_in_left - std::abs(timing.step));
      shot.fade_out_left = std::max(0.0, shot.fade_out_left - std::abs(timing.step));
    }
    turn.store(memory.fade_in_left, shot.fade_in_left);
    turn.store(memory.fade_out_left, shot.fade_out_left);
  }

  Timing play(const Turn& turn) const override {
    Memory& memory = turn.pass->control.state<Memory>(*this);
    Shot shot = follow_request(turn, memory);
    FadeReport fade{};
    const float weight = shot.plays ? weight_of(shot, fade) : 0;
    turn.store(memory.fade, fade);
    if (!shot.plays) return play_input(0, turn, 1, Gate::all, syncs_);

    const bool base_seeks = syncs_ || shot.is_fading_out || above(shot.fade_in_left, 0);
    const Timing base = adds_ ? play_input(0, turn, 1, Gate::all, syncs_)
                              : play_input(0, turn.seeking_only_if(base_seeks), 1 - weight, Gate::rest, syncs_);
    // A parent's restart does not rewind the shot, and any other seek sends it to where this node stands.
    const Turn own = shot.fires ? turn.seeking(0)
                                : turn.seeking(clock(turn).position).seeking_only_if(turn.seeks && !turn.restarts());
    const Timing timing = play_input(1, own, audible(weight), Gate::filtered);
    count_down(turn, timing, shot, memory);
    return shot.is_leading ? timing : base;
  }

  Expression request_;
  Memory saved_;
  bool adds_;
  bool breaks_loop_;
  double fade_in_;
  double fade_out_;
  Easing fade_in_curve_;
  Easing fade_out_curve_;
  std::optional<double> restart_delay_;
};

}  // namespace

extern const NodeType one_shot_type{"godot.one_shot", &one_shot_keys, load_node<OneShot>};

}  // namespace posebake::godot
