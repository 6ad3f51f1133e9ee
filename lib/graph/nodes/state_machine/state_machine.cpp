#include "graph/nodes/state_machine/state_machine.h"

#include <algorithm>
#include <utility>

namespace posebake {

// A loop is there only on the tick on which it passes that point of a lap; any other clip stays there.
bool StateMachine::Progress::is_at(double exit_time) const {
  if (!phase.loops) return reached(phase.share, std::min(exit_time, 1.0));
  const auto passes = [&](double at) { return math::floor(at - exit_time + time_tolerance); };
  return passes(played()) >= 0 && passes(played()) > passes(before);
}

// One machine's work on one tick.
class StateMachine::Tick {
 public:
  Tick(const StateMachine& machine, Control& control, const Visit& visit)
      : machine_(machine),
        control_(control),
        visit_(visit),
        memory_(control.state<Memory>(machine)),
        fades_(memory_.crossfade) {}

  Advance run() {
    if (visit_.restart) restart();
    memory_.state_time += visit_.dt;
    fades_.advance(visit_.dt);
    memory_.inertia.advance(visit_.dt);
    close_states();
    for (Running& running : memory_.running) play(running, visit_.share(fades_.weight_of(running.state)));
    open_states(false);
    if (machine_.has_exit_times_) note_progress(visit_.restart);
    if (machine_.travel_slot_ >= 0) hear_request();
    if (!visit_.restart) note_full_blend();

    // The step is the one made before this tick's transitions, so that a cut keeps the old state's last part of it.
    Advance result = blended();
    if (!result.takes_root) result.step = memory_.inertia.blended(result.step);
    if (control_.records_rules) memory_.rules.clear();
    int taken = 0;
    for (; taken < machine_.max_transitions_per_frame; ++taken) {
      const Route* route = choose(taken);
      if (route == nullptr && !is_due_to_jump()) break;
      take(route, result.step);
    }
    note_full_blend();
    return taken == 0 ? result : result.led_by(blended());
  }

 private:
  int current() const { return static_cast<int>(fades_.current()); }

  std::vector<Running>::iterator position_of(int64_t state) {
    return std::partition_point(memory_.running.begin(), memory_.running.end(),
                                [&](const Running& r) { return r.state < state; });
  }

  void fire(EventType type, int state) { control_.fire({type, &machine_, machine_.states[state].name}); }

  void restart() {
    machine_.stop(control_);
    memory_.started.resize(machine_.states.size());
    ++memory_.restarts;
    memory_.state_time = 0;
    memory_.inertia = {};
    memory_.fade_duration = 0;
    memory_.jumped = false;
    end_travel();
    fades_.cut_to(machine_.entry);
  }

  void note_progress(bool is_new) {
    const Advance& advance = position_of(current())->advance;
    const Phase now = advance.leader != nullptr ? advance.leader->phase(control_) : Phase{};
    Progress& progress = memory_.progress;
    // The phase also falls when the lead passes to another player. A montage that loops has no end to count down to.
    const bool may_have_wrapped = advance.remaining == 0 || advance.remaining >= never;
    const bool wrapped = now.loops && may_have_wrapped && now.share < progress.phase.share;
    progress =
        is_new ? Progress{0, now, now.share} : Progress{progress.laps + (wrapped ? 1 : 0), now, progress.played()};
  }

  void hear_request() {
    const double option = control_.values.slots[machine_.travel_slot_];
    if (option < 0) return;
    const int wanted = machine_.destinations_[static_cast<size_t>(option)];
    if (wanted == current()) return end_travel();
    memory_.destination = wanted;
    memory_.path = machine_.path_between(current(), wanted);
  }

  void end_travel() {
    memory_.destination = -1;
    memory_.path.clear();
  }

  bool is_fading() const { return !reached(memory_.state_time, memory_.fade_duration); }
  bool is_due_to_jump() const { return memory_.destination >= 0 && memory_.path.empty() && !is_fading(); }

  void play(Running& running, const Visit& visit) {
    running.first_cue = control_.notifier().mark();
    running.advance = control_.advance(*machine_.states[running.state].pose, visit);
    running.end_cue = control_.notifier().mark();
  }

  // Starts each state that has a share and is not running. Only a transition resets one; a machine that carries on
  // after a pause does not.
  void open_states(bool by_transition) {
    if (memory_.running.size() == fades_.shares().size()) return;
    for (const Crossfade::Share& share : fades_.shares()) {
      const auto at = position_of(share.source);
      if (at != memory_.running.end() && at->state == share.source) continue;
      const int state = static_cast<int>(share.source);
      const bool stale = std::exchange(memory_.started[state], memory_.restarts) != memory_.restarts;
      fire(EventType::state_start, state);
      play(*memory_.running.insert(at, {state}),
           visit_.entering(share.weight, stale || (by_transition && machine_.states[state].reset)));
    }
  }

  void close_states() {
    if (memory_.running.size() == 1 && memory_.running[0].state == current()) return;
    std::erase_if(memory_.running, [&](Running& running) {
      if (fades_.find(running.state) != nullptr) return false;
      control_.stop(*machine_.states[running.state].pose);
      fire(EventType::state_end, running.state);
      return true;
    });
  }

  void note_full_blend() {
    for (Running& running : memory_.running) {
      const bool full = memory_.running.size() == 1 || fades_.weight_of(running.state) == 1;
      if (full && !running.full) fire(EventType::state_fully_blended, running.state);
      running.full = full;
    }
  }

  Advance blended() const {
    if (memory_.running.size() == 1) return memory_.running[0].advance;
    Advance sum;
    for (size_t i = 0; i < memory_.running.size(); ++i) sum.add(memory_.running[i].advance, fades_.shares()[i].weight);
    return sum;
  }

  using Verdict = RuleReport::Verdict;

  // What keeps a transition back whatever its rule says; `taken` if nothing does.
  Verdict obstacle_to(const Transition& leg, bool on_path) const {
    if (!on_path && !leg.automatic) return Verdict::needs_travel;
    if (!on_path && memory_.destination >= 0 && leg.from >= 0) return Verdict::waits_for_travel;
    if (leg.wait == Transition::Wait::exit_time && !memory_.progress.is_at(leg.exit_time))
      return Verdict::waits_for_exit_time;
    return (on_path || !memory_.interruptible) && is_fading() ? Verdict::waits_for_fade : Verdict::taken;
  }

  // The first route that is open. A gate that several share is tried once.
  const Route* choose(int round) {
    round_ = round;
    clock_ = {memory_.state_time, position_of(current())->advance.remaining};
    clock_.write_to(control_.values.slots);
    const Route* chosen = nullptr;
    const Route* step = memory_.path.empty() ? nullptr : memory_.path.back();
    const bool may_wait = machine_.has_exit_times_ || machine_.travel_slot_ >= 0 || !memory_.interruptible;
    for (const int exit : machine_.states[current()].exits) {
      const bool on_path = step != nullptr && step->first_leg().id == exit;
      const Verdict obstacle = may_wait ? obstacle_to(machine_.transitions[exit], on_path) : Verdict::taken;
      if (on_path) {
        const Verdict verdict = chosen != nullptr ? Verdict::outranked : obstacle;
        if (control_.records_rules) record_step(*step, verdict);
        if (verdict != Verdict::taken) continue;
        if (!control_.records_rules) return step;
        chosen = step;
        continue;
      }
      if (obstacle != Verdict::taken) {
        if (control_.records_rules) record_untried(machine_.routes[exit][0], 0, obstacle);
        continue;
      }
      size_t open = 0;  // how many of the first gates of the route before were
      for (const Route& route : machine_.routes[exit]) {
        if (open < route.shared) continue;
        open = route.shared;
        if (chosen != nullptr) {
          record_untried(route, open, Verdict::outranked);
          continue;
        }
        while (open < route.gates.size() && passes(route, open)) ++open;
        if (open < route.gates.size() || !route.leaves(current())) continue;
        if (!control_.records_rules) return &route;
        record_taken(*(chosen = &route));
      }
    }
    return chosen;
  }

  // A leg whose rule holds gets the verdict that stands unless its route is taken.
  bool passes(const Route& route, size_t index) {
    const Route::Gate& gate = route.gates[index];
    const bool holds = gate.rule->holds(control_.values);
    if (!control_.records_rules) return holds;
    if (!gate.is_conduit()) {
      const Verdict if_it_holds = gate.leg->to_conduit ? Verdict::no_way_on : Verdict::leads_to_current_state;
      record(route, index, holds ? if_it_holds : Verdict::rule_is_false);
    } else if (!holds) {
      memory_.rules.back().verdict = Verdict::conduit_is_shut;
    }
    return holds;
  }

  void record(const Route& route, size_t gate, Verdict verdict) {
    memory_.rules.push_back({current(), round_, static_cast<int>(gate / 2), route.gates[gate].leg, verdict, clock_,
                             false, memory_.progress.played()});
  }

  void record_step(const Route& step, Verdict verdict) {
    for (size_t gate = 0; gate < (verdict == Verdict::taken ? step.gates.size() : 1); gate += 2) {
      record(step, gate, verdict);
      memory_.rules.back().on_path = true;
    }
  }

  // Its legs are the latest records at each depth.
  void record_taken(const Route& route) {
    auto depth = static_cast<int>(route.gates.size() / 2);
    for (auto rule = memory_.rules.rbegin(); depth >= 0; ++rule) {
      if (rule->depth != depth) continue;
      rule->verdict = Verdict::taken;
      --depth;
    }
  }

  void record_untried(const Route& route, size_t gate, Verdict if_it_holds) {
    bool holds = false;
    try {
      holds = route.gates[gate].rule->holds(control_.values);
    } catch (const Error&) {
      // A bake would not have evaluated this rule, so a trace must not fail on it.
    }
    record(route, gate, holds ? if_it_holds : Verdict::rule_is_false);
  }

  // A travel goes on by its own steps, and ends when anything else is taken.
  void note_cause(const Route* route) {
    const bool is_step = !memory_.path.empty() && memory_.path.back() == route;
    if (is_step) memory_.path.pop_back();
    if (!is_step || memory_.path.empty()) end_travel();
    memory_.jumped = route == nullptr;
    if (is_step || route == nullptr) return;
    for (const Route::Gate& gate : route->gates) control_.waiting_triggers.consume(*gate.rule);
  }

  // With no route, it is a travel's jump.
  void take(const Route* route, const Travel& step) {
    const Transition& way = route != nullptr ? route->last_leg() : machine_.jump_;
    const int to = route != nullptr ? way.to : memory_.destination;
    note_cause(route);
    control_.fire(
        {EventType::transition, &machine_, machine_.states[to].name, machine_.states[current()].name, -1, route});
    memory_.state_time = 0;
    memory_.fade_duration = visit_.restart ? 0 : way.fade.duration;
    memory_.interruptible = way.interruptible;
    if (visit_.restart) {
      fades_.cut_to(to);
    } else {
      fades_.fade_to(to, way.fade);
      if (way.fade.inertial) memory_.inertia.start(control_, way.fade, step);
      if (!way.fade.inertial && reached(0, way.fade.duration)) memory_.inertia.cancel();
    }
    for (const Running& running : memory_.running) {
      if (fades_.find(running.state) == nullptr) control_.notifier().mute(running.first_cue, running.end_cue);
    }
    close_states();
    const double outer_share = std::exchange(control_.start_share, way.offset);
    open_states(true);
    control_.start_share = outer_share;
    if (machine_.has_exit_times_) note_progress(true);
  }

  const StateMachine& machine_;
  Control& control_;
  const Visit& visit_;
  Memory& memory_;
  Crossfade& fades_;
  int round_ = 0;
  RuleClock clock_;
};

Advance StateMachine::advance(Control& control, const Visit& visit) const { return Tick(*this, control, visit).run(); }

PoseRef StateMachine::emit(Control& control, Recipe& recipe) const {
  Memory& memory = control.state<Memory>(*this);
  const auto pose_of = [&](int64_t state) { return control.emit(*states[state].pose, recipe); };
  return memory.inertia.emit(control, recipe, memory.crossfade.emit(control, recipe, pose_of));
}

void StateMachine::stop(Control& control) const {
  Memory& memory = control.state<Memory>(*this);
  for (const Running& running : memory.running) {
    control.stop(*states[running.state].pose);
    control.fire({EventType::state_end, this, states[running.state].name});
  }
  memory.running.clear();
}

void StateMachine::report(Control& control, NodeReport& report) const {
  const Memory& memory = control.state<Memory>(*this);
  report.state_index = static_cast<int>(memory.crossfade.current());
  report.state = states[report.state_index].name;
  report.numbers.push_back({"state_time", memory.state_time});
  for (const Running& running : memory.running) {
    const double weight = memory.crossfade.weight_of(running.state);
    report.add_child(running.state, weight);
    report.weights.push_back({states[running.state].name, weight});
    if (running.state != report.state_index) continue;
    report.clock = {memory.state_time, running.advance.remaining};
    report.numbers.push_back({"time_remaining", running.advance.remaining});
  }
  memory.inertia.report(report, report.state);
  memory.crossfade.report(report, [&](int64_t state) { return std::string_view(states[state].name); });
  report.rules = memory.rules;
  for (auto step = memory.path.rbegin(); step != memory.path.rend(); ++step) report.path.push_back((*step)->to());
  if (memory.destination >= 0 && memory.path.empty()) report.path.push_back(memory.destination);
  if (memory.jumped) report.remark = "a travel found no path to this state, and came straight here";
  if (has_exit_times_) report.numbers.push_back({"played", memory.progress.played()});
}

std::vector<std::string> StateMachine::event_names(EventType event) const {
  return event <= EventType::transition ? labels : std::vector<std::string>();
}

double StateMachine::part_weight(Control& control, int part) const {
  const Memory& memory = control.state<Memory>(*this);
  return memory.running.empty() ? 0 : memory.crossfade.weight_of(part);
}

void StateMachine::describe(NodeDescription& out) const {
  StateChart::describe(out);
  out.keeps_still_channels = true;
}

}  // namespace posebake
