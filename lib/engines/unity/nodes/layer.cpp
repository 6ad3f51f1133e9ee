#include "engines/unity/nodes/layer.h"

#include <algorithm>
#include <utility>

#include "engines/unity/nodes/chooser.h"
#include "graph/nodes/reference.h"

namespace posebake::unity {

// One layer's work on one tick. The tick's seconds are handed on: a state plays until a transition is taken or a fade
// ends, and what follows gets the rest.
class MachineLayer::Tick {
 public:
  Tick(const MachineLayer& layer, Control& control, std::span<const Timing> timings)
      : layer_(layer), control_(control), timings_(timings), memory_(control.state<Memory>(layer)) {}

  Advance run(const Visit& visit) {
    Playback& playback = memory_.playback;
    playback.played.clear();
    playback.freezes = false;
    memory_.rules.clear();
    left_ = visit.restart ? 0 : visit.dt;
    if (visit.restart) layer_.stop(control_);
    if (memory_.current.state < 0) {
      memory_.current = start(layer_.entry, 0);
      if (!layer_.entry_is_start_) fire(EventType::state_fully_blended, layer_.entry);
    }
    while (go_on()) ++round_;
    // The other layers see the triggers too, and so does the tick's report.
    for (const int slot : spent_) control_.values.slots[slot] = 1;
    list_shown();
    memory_.clock = clock();
    return {memory_.mixer.follow(control_, playback, layer_.motions, visit.heard), false, 1,
            memory_.clock.time_remaining};
  }

 private:
  void fire(EventType type, int state) { control_.fire({type, &layer_, layer_.states[state].name}); }

  double length_of(int state) {
    double length = layer_.motions[state]->blend(control_).length;
    for (const auto& [synced, weight] : timings_)
      length += (synced->motions[state]->blend(control_).length - length) * fade_in_weight(*weight, control_.values);
    return length;
  }

  double rate_of(const Play& play) {
    return layer_.motions[play.state]->speed(control_.values) / length_of(play.state);
  }

  RuleClock clock() {
    const double rate = rate_of(memory_.current), time = memory_.current.normalized_time;
    return {memory_.current.seconds, rate > 0 ? std::min((math::floor(time) + 1 - time) / rate, never) : never};
  }

  Play start(int state, double offset) {
    fire(EventType::state_start, state);
    return {state, ++memory_.plays, offset, layer_.motions[state]->position_at(offset, control_.values)};
  }

  // Plays until something happens. Returns whether transitions are to be tried again.
  bool go_on() {
    const std::optional<Fade>& fade = memory_.fade;
    const double span = fade ? std::clamp(fade->duration - fade->elapsed, 0.0, left_) : left_;
    // A fade that has begun on this tick is not interrupted on it.
    const Chooser::Choice choice = fade && !entered_.empty() ? Chooser::Choice{} : choose(span);
    if (choice.route != nullptr) {
      if (choice.share > 0) play(span * choice.share);
      take(*choice.route);
      return true;
    }
    play(span);
    if (!fade || !reached(fade->elapsed, fade->duration)) return false;
    end_fade();
    return true;
  }

  Chooser::Choice choose(double span) {
    const auto window = [&](const Play& of) {
      return Chooser::Window{of.state, of.normalized_time, of.normalized_time + span * rate_of(of)};
    };
    std::vector<RuleReport>& rules = memory_.rules;
    const size_t recorded = rules.size();
    Chooser chooser(layer_, control_.values, spent_,
                    {memory_.current.state, round_, 0, nullptr, RuleReport::Verdict::taken, clock()},
                    control_.records_rules ? &rules : nullptr);
    const Chooser::Choice choice =
        memory_.fade ? chooser.in_fade(*memory_.fade->by, window(memory_.fade->source), window(memory_.current))
                     : chooser.in_state(window(memory_.current));
    if (choice.route == nullptr || std::count(entered_.begin(), entered_.end(), choice.route->to()) == 0) return choice;
    // Transitions of no duration would go round for ever, so a tick enters a state once.
    rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(recorded), rules.end());
    return {};
  }

  void move(Play& play, double seconds, std::optional<double> weight) {
    play.normalized_time += seconds * rate_of(play);
    play.seconds += seconds;
    const double to = layer_.motions[play.state]->position_at(play.normalized_time, control_.values);
    const AnimatorState::Stretch stretch{std::exchange(play.position, to), to, std::exchange(play.starts, false),
                                         play.id};
    if (weight) memory_.playback.played.push_back({play.state, stretch, *weight});
  }

  void play(double seconds) {
    left_ = std::max(left_ - seconds, 0.0);
    if (!memory_.fade) return move(memory_.current, seconds, 1);
    Fade& fade = *memory_.fade;
    const double weight = (fade.elapsed + seconds / 2) / fade.duration;
    fade.elapsed += seconds;
    move(fade.source, seconds, fade.is_frozen ? std::nullopt : std::optional(1 - weight));
    move(memory_.current, seconds, weight);
  }

  void spend_triggers(const Expression& rule) {
    control_.waiting_triggers.consume(rule);
    for (const int slot : rule.triggers) {
      if (std::exchange(control_.values.slots[slot], 0) != 0) spent_.push_back(slot);
    }
  }

  void take(const Route& route) {
    const Transition& leg = route.first_leg();
    const int from = leg.from >= 0 ? leg.from : memory_.current.state;
    control_.fire(
        {EventType::transition, &layer_, layer_.states[route.to()].name, layer_.states[from].name, -1, &route});
    for (const Route::Gate& gate : route.gates) spend_triggers(*gate.rule);
    const bool interrupts = memory_.fade.has_value();
    if (interrupts) fire(EventType::state_end, memory_.current.state);
    const Play source = memory_.fade ? memory_.fade->source : memory_.current;
    const double duration = leg.fade.duration * (leg.fade_in_lengths ? length_of(source.state) : 1);
    memory_.playback.freezes |= interrupts;
    memory_.fade = Fade{&leg, source, duration, 0, interrupts};
    memory_.current = start(route.to(), leg.offset);
    entered_.push_back(route.to());
    if (reached(0, duration)) end_fade();
  }

  void end_fade() {
    if (memory_.fade) fire(EventType::state_end, memory_.fade->source.state);
    memory_.fade.reset();
    fire(EventType::state_fully_blended, memory_.current.state);
  }

  void list_shown() {
    Playback& playback = memory_.playback;
    const std::optional<Fade>& fade = memory_.fade;
    const double weight = fade ? fade->elapsed / fade->duration : 1;
    playback.shown.clear();
    playback.frozen_weight = fade && fade->is_frozen ? 1 - weight : 0;
    if (fade && !fade->is_frozen) playback.shown.push_back({fade->source.state, fade->source.position, 1 - weight});
    playback.shown.push_back({memory_.current.state, memory_.current.position, weight});
  }

  const MachineLayer& layer_;
  Control& control_;
  std::span<const Timing> timings_;
  Memory& memory_;
  double left_ = 0;  // seconds
  int round_ = 0;
  std::vector<int> entered_;  // states, by transitions of this tick
  std::vector<int> spent_;    // triggers' slots
};

Advance MachineLayer::run(Control& control, const Visit& visit, std::span<const Timing> timings) const {
  return Tick(*this, control, timings).run(visit);
}

PoseRef MachineLayer::emit(Control& control, Recipe& recipe) const {
  return mix_over(control, recipe, mixer(control).voices(), PoseRef::of(control.graph().rig.rest));
}

void MachineLayer::stop(Control& control) const {
  Memory& memory = control.state<Memory>(*this);
  if (memory.fade) control.fire({EventType::state_end, this, states[memory.fade->source.state].name});
  if (memory.current.state >= 0) control.fire({EventType::state_end, this, states[memory.current.state].name});
  memory.fade.reset();
  memory.current = {};
}

void MachineLayer::report(Control& control, NodeReport& report) const {
  const Memory& memory = control.state<Memory>(*this);
  report.state_index = memory.current.state;
  report.state = states[report.state_index].name;
  report.clock = memory.clock;
  report.numbers.push_back({"state_time", memory.current.seconds});
  report.numbers.push_back({"normalized_time", memory.current.normalized_time});
  memory.mixer.report(control, motions, report);
  if (const std::optional<Fade>& fade = memory.fade) {
    report.fades.push_back({report.state, fade->elapsed / fade->duration, fade->duration, false});
    if (fade->is_frozen) report.remark = "a fade was interrupted, so this one starts from the frozen pose";
  }
  report.rules = memory.rules;
}

double MachineLayer::part_weight(Control& control, int part) const {
  const Memory& memory = control.state<Memory>(*this);
  return memory.current.state < 0 ? 0 : memory.mixer.weight_of(part);
}

}  // namespace posebake::unity
