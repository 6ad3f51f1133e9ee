#include "engines/unity/nodes/chooser.h"

#include <algorithm>

#include "engines/unity/nodes/exit_time.h"

namespace posebake::unity {

MachineLayer::Chooser::Choice MachineLayer::Chooser::in_state(const Window& current) {
  try_any_state(current);
  try_own(current);
  return choice_;
}

MachineLayer::Chooser::Choice MachineLayer::Chooser::in_fade(const Transition& running, const Window& source,
                                                             const Window& destination) {
  running_ = &running;
  const Interruption by = layer_.extras_[running.id].interruption;
  try_any_state(destination);
  if (by == Interruption::source || by == Interruption::source_first) try_own(source);
  if (by == Interruption::none || by == Interruption::source) may_interrupt_ = false;
  try_own(destination);
  if (by == Interruption::destination_first) try_own(source);
  return choice_;
}

void MachineLayer::Chooser::try_any_state(const Window& current) {
  if (layer_.entry_is_start_ && current.state == layer_.entry) return;
  for (const int id : layer_.any_) try_transition(layer_.transitions[id], current);
}

void MachineLayer::Chooser::try_own(const Window& window) {
  for (const int id : layer_.own_[window.state]) try_transition(layer_.transitions[id], window);
}

void MachineLayer::Chooser::try_transition(const Transition& transition, const Window& window) {
  if (rules_ == nullptr && (choice_.route != nullptr || !may_interrupt_)) return;
  const bool is_running = &transition == running_;
  // Only a transition of Any State can interrupt itself.
  if (!is_running || transition.from < 0) {
    blank_.played = window.to;
    const size_t index = rules_ != nullptr ? rules_->size() : 0;
    record(transition, 0, Verdict::taken);
    const Verdict verdict = judge(transition, window);
    if (rules_ != nullptr) (*rules_)[index].verdict = verdict;
  }
  if (is_running && layer_.extras_[transition.id].ordered) may_interrupt_ = false;
}

RuleReport::Verdict MachineLayer::Chooser::judge(const Transition& transition, const Window& window) {
  if (!transition.automatic) return Verdict::switched_off;
  if (!transition.when.holds(values_)) return Verdict::rule_is_false;
  if (!transition.to_conduit && !layer_.routes[transition.id][0].leaves(blank_.state))
    return Verdict::leads_to_current_state;
  if (!may_interrupt_) return Verdict::waits_for_fade;
  double share = 0;
  if (transition.wait == Transition::Wait::exit_time) {
    const std::optional<double> crossing = exit_time_crossing(transition.exit_time, window.from, window.to);
    if (!crossing) return Verdict::waits_for_exit_time;
    share = std::clamp((*crossing - window.from) / (window.to - window.from), 0.0, 1.0);
  }
  if (choice_.route != nullptr) return Verdict::outranked;
  choice_ = {open_route(transition), share};
  if (choice_.route == nullptr) return Verdict::no_way_on;
  record_taken(*choice_.route);
  return Verdict::taken;
}

// Its own rule holds. A gate that several routes share is tried once.
const Route* MachineLayer::Chooser::open_route(const Transition& transition) {
  size_t open = 1;
  for (const Route& route : layer_.routes[transition.id]) {
    if (open < route.shared) continue;
    for (open = std::max<size_t>(route.shared, 1); open < route.gates.size(); ++open) {
      const Route::Gate& gate = route.gates[open];
      if (gate.is_conduit()) continue;
      const bool holds = gate.rule->holds(values_);
      const Verdict if_it_holds = gate.leg->to_conduit ? Verdict::no_way_on : Verdict::leads_to_current_state;
      record(*gate.leg, open, holds ? if_it_holds : Verdict::rule_is_false);
      if (!holds) break;
    }
    if (open == route.gates.size() && route.leaves(blank_.state)) return &route;
  }
  return nullptr;
}

void MachineLayer::Chooser::record(const Transition& transition, size_t gate, Verdict verdict) {
  if (rules_ == nullptr) return;
  RuleReport& rule = rules_->emplace_back(blank_);
  rule.depth = static_cast<int>(gate / 2);
  rule.transition = &transition;
  rule.verdict = verdict;
  const std::vector<int>& triggers = transition.when.triggers;
  if (!transition.automatic) {
    rule.remark = layer_.extras_[transition.id].why_off;
  } else if (std::find_first_of(triggers.begin(), triggers.end(), spent_.begin(), spent_.end()) != triggers.end()) {
    rule.remark = "a transition before it on this tick has used its trigger";
  } else if (gate == 0 && transition.from >= 0 && transition.from != blank_.state) {
    rule.remark = "it leaves the source of the fade that is running";
  }
}

// Its legs are the latest records at each depth.
void MachineLayer::Chooser::record_taken(const Route& route) {
  if (rules_ == nullptr) return;
  auto depth = static_cast<int>(route.gates.size() / 2);
  for (auto rule = rules_->rbegin(); depth > 0; ++rule) {
    if (rule->depth != depth) continue;
    rule->verdict = Verdict::taken;
    --depth;
  }
}

}  // namespace posebake::unity
