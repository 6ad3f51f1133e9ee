#include <utility>

#include "engines/godot/nodes/machine.h"

namespace posebake::godot {

// One machine's work in one turn.
class Machine::Step {
 public:
  Step(const Machine& machine, const Turn& turn, Playback& own)
      : machine_(machine),
        turn_(turn),
        control_(turn.pass->control),
        own_(own),
        is_lent_(machine.parent_ != nullptr &&
                 machine.parent_->playback(control_).current == machine.state_in_parent_) {}

  Timing run() {
    if (std::exchange(own_.pass, turn_.pass->run.pass) != turn_.pass->run.pass) {
      own_.rules.clear();
      own_.round = 0;
      own_.remark = {};
      own_.shown_fade = {};
    }
    if (turn_.restarts()) restart();
    // Godot takes a start() and a travel() together as neither, until the machine has started.
    const bool is_torn = !own_.is_playing && !own_.start.empty() && !own_.travel.empty();
    if (!is_torn && !(own_.start.empty() && own_.travel.empty())) machine_.follow_requests(control_);
    own_.start = {};
    own_.resets_after_jump = false;
    if (!own_.is_playing) return {};
    if (std::exchange(own_.has_jumped, false)) land();
    play_states();
    const bool end_is_next = take_transitions();

    const bool is_last = machine_.kind_ == Kind::nested && machine_.outgoing_[own_.current].empty();
    if (!end_is_next && own_.current != machine_.end_state_ && !is_last) {
      Timing endless = own_.timing;
      endless.endless = true;
      return endless;
    }
    const bool fades = own_.fading_from != no_state;
    return fades && !above(own_.timing.remaining(), own_.fading_timing.remaining()) ? own_.fading_timing : own_.timing;
  }

 private:
  using Verdict = RuleReport::Verdict;

  void restart() {
    own_.restart_is_due = true;
    const bool has_ended = own_.current == machine_.end_state_ && own_.fading_from == no_state;
    if (machine_.kind_ == Kind::nested && own_.is_playing && !has_ended) {
      own_.has_jumped = true;
      return;
    }
    if (machine_.kind_ != Kind::grouped && !turn_.is_dry) {
      own_.path.clear();
      machine_.rewind_groups(control_);
    }
    begin(own_);
  }

  Timing play_state(int state, const Turn& turn, float weight) const {
    if (state < static_cast<int>(machine_.states.size())) return machine_.play_input(state, turn, weight);
    turn.pass->is_frozen = turn.is_dry;
    return {};
  }

  // The machine's own seeks are never external.
  Turn own_seek(double time) const {
    Turn seek = turn_.seeking(time);
    seek.external = false;
    return seek;
  }

  void fire(EventType type, int state) {
    if (!turn_.is_dry && state > start_state && state < machine_.end_state_)
      control_.fire({type, &machine_, machine_.states[state].name});
  }

  void announce(const Route* route) {
    const int before = std::exchange(own_.announced, own_.current);
    own_.state_time = 0;
    if (!turn_.is_dry && own_.current != start_state) {
      control_.fire({EventType::transition, &machine_, machine_.state_name(own_.current), machine_.state_name(before),
                     -1, route});
    }
    if (own_.fading_from == no_state) fire(EventType::state_end, before);
    fire(EventType::state_start, own_.current);
    if (own_.fading_from == no_state) fire(EventType::state_fully_blended, own_.current);
  }

  void end_fade() {
    fire(EventType::state_end, std::exchange(own_.fading_from, no_state));
    own_.fading_timing = {};
  }

  // After a restart, a start() or a travel with no path. A state that leads on at once is never played.
  void land() {
    end_fade();
    own_.elapsed = 0;
    announce(nullptr);
    own_.timing = play_state(own_.current, own_seek(0).dry(), 0);
    take_transitions();
  }

  void play_states() {
    const bool fades = own_.fading_from != no_state;
    if (!turn_.seeks) own_.state_time += std::abs(turn_.step);
    if (fades && !turn_.seeks) own_.elapsed = static_cast<float>(own_.elapsed + std::abs(turn_.step));
    const float progress = fades ? std::min(1.0F, own_.elapsed / own_.fade) : 1;
    if (fades) own_.shown_fade = {machine_.state_name(own_.current), progress, own_.fade};
    float weight = audible(own_.curve != nullptr ? (*own_.curve)(progress) : progress), rest = audible(1 - weight);
    // Start and End play nothing, and so get no weight unless they are to stand for the rest pose.
    if (!machine_.resets_ends_ && (own_.fading_from == start_state || own_.current == machine_.end_state_)) {
      weight = own_.fading_from == start_state ? 1 : 0;
      rest = 1 - weight;
    }
    own_.timing =
        play_state(own_.current, std::exchange(own_.restart_is_due, false) ? turn_.seeking(0) : turn_, weight);
    if (!fades) return;
    const bool restarts = std::exchange(own_.fading_restart_is_due, false);
    own_.fading_timing = play_state(own_.fading_from, restarts ? turn_.seeking(0) : turn_, rest);
    if (below(own_.elapsed, own_.fade)) return;
    end_fade();
    fire(EventType::state_fully_blended, own_.current);
  }

  const Terms& terms_of(int id) const { return is_lent_ ? machine_.edges_[id].usual() : machine_.edges_[id].own; }

  // The one transition that is considered, or -1.
  int choose() const {
    int chosen = -1;
    for (const int id : machine_.outgoing_[own_.current]) {
      const Terms& terms = terms_of(id);
      if (!own_.path.empty()) {
        if (terms.is_enabled && machine_.transitions[id].to == own_.path.front()) chosen = id;
      } else if (terms.is_automatic && (chosen < 0 || terms.priority <= terms_of(chosen).priority) &&
                 terms.when.holds(control_.values)) {
        chosen = id;
      }
    }
    return chosen;
  }

  Verdict verdict_on(int chosen, const std::vector<int>& passed) const {
    const Terms& terms = terms_of(chosen);
    if (own_.fading_from != no_state) return Verdict::waits_for_fade;
    if (terms.waits_for_end && own_.current != start_state &&
        above(own_.timing.remaining(terms.breaks_loop), static_cast<float>(terms.fade)))
      return Verdict::waits_for_end;
    return std::ranges::count(passed, machine_.transitions[chosen].to) > 0 ? Verdict::outranked : Verdict::taken;
  }

  void record(int chosen, Verdict verdict) {
    for (const int id : machine_.states[own_.current].exits) {
      const Terms& terms = terms_of(id);
      RuleReport rule{own_.current,
                      own_.round,
                      0,
                      &machine_.transitions[id],
                      verdict,
                      {own_.state_time, own_.timing.remaining(terms.breaks_loop)}};
      rule.on_path = id == chosen && !own_.path.empty();
      rule.remark = terms.remark;
      if (id != chosen) {
        rule.verdict = !terms.is_enabled                    ? Verdict::switched_off
                       : !terms.is_automatic                ? Verdict::needs_travel
                       : !terms.when.holds(control_.values) ? Verdict::rule_is_false
                       : !own_.path.empty()                 ? Verdict::waits_for_travel
                       : verdict == Verdict::taken          ? Verdict::outranked
                                                            : Verdict::blocked;
      } else if (verdict == Verdict::outranked) {
        rule.remark = "the machine has passed through that state on this frame already";
      }
      own_.rules.push_back(rule);
    }
    ++own_.round;
  }

  // Cuts chain until a fade begins or a state would repeat. Returns whether the last one considered leads to End.
  bool take_transitions() {
    own_.fading_restart_is_due = false;
    std::vector<int> passed;
    for (;;) {
      const int chosen = choose();
      const Verdict verdict = chosen < 0 ? Verdict::rule_is_false : verdict_on(chosen, passed);
      if (control_.records_rules && !turn_.is_dry && own_.current != machine_.end_state_) record(chosen, verdict);
      if (verdict != Verdict::taken) return chosen >= 0 && machine_.transitions[chosen].to == machine_.end_state_;
      passed.push_back(own_.current);
      take(chosen);
      if (own_.current == machine_.end_state_) return true;
      if (own_.fade != 0) return false;
    }
  }

  void take(int id) {
    const Terms& terms = terms_of(id);
    own_.fade = static_cast<float>(terms.fade);
    own_.elapsed = 0;
    own_.curve = &terms.curve;
    if (own_.fade != 0) {
      own_.fading_from = own_.current;
    } else if (own_.restart_is_due) {
      play_state(own_.current, own_seek(0), 0);
    }
    if (!own_.path.empty()) own_.path.erase(own_.path.begin());
    own_.current = machine_.transitions[id].to;
    announce(&machine_.routes[id].front());
    if (own_.current == machine_.end_state_) return;
    own_.fading_restart_is_due = std::exchange(own_.restart_is_due, terms.resets);
    own_.fading_timing = own_.timing;
    if (terms.syncs) play_state(own_.current, own_seek(own_.timing.position), 0);
    own_.timing = play_state(own_.current, own_seek(0).seeking_only_if(terms.resets).dry(), 0);
  }

  const Machine& machine_;
  const Turn& turn_;
  Control& control_;
  Playback& own_;
  bool is_lent_;  // it is a group, and its parent's current state
};

Timing Machine::play(const Turn& turn) const {
  if (!turn.is_dry) return Step(*this, turn, playback(turn.pass->control)).run();
  // A dry turn sees a machine that has not started.
  Playback fresh;
  return Step(*this, turn, fresh).run();
}

}  // namespace posebake::godot
