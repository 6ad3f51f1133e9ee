#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "analysis/machine_logic.h"
#include "base/text.h"
#include "commands/check/checks.h"
#include "commands/check/rule_scopes.h"

namespace posebake {
namespace {

// Looks for short cycles of transitions that are all taken at once while the inputs stand still.
class CycleSearch {
 public:
  CycleSearch(const StateChart& machine, const Program& program, Collector& out)
      : machine_(machine),
        logic_(program, true),
        ways_(machine, logic_),
        solver_(logic_, 1'000'000),
        out_(out),
        in_cycle_(machine.states.size()) {
    for (size_t quantity = 0; quantity < logic_.quantities().size(); ++quantity) {
      dependences_.push_back(dependence_of(logic_, static_cast<int>(quantity), program));
      fixed_.push_back(just_after_entry(static_cast<int>(quantity)));
    }
    std::vector<Claim> rules;
    for (const std::vector<MachineLogic::Way>& ways : ways_.ways) {
      for (const MachineLogic::Way& way : ways) {
        if (way.transition->wait != Transition::Wait::nothing) continue;
        std::vector<Claim> parts;
        for (const Logic::Statement* comparison : logic_.comparisons(way.when))
          parts.push_back(fixed_[comparison->quantity]);
        const Claim at_once = logic_.all_of(std::move(parts));
        if (solver_.rules_out({way.when, at_once})) continue;
        at_once_[&way] = at_once;
        rules.push_back(way.when);
      }
    }
    std::vector<bool> is_free(fixed_.size());
    for (size_t quantity = 0; quantity < fixed_.size(); ++quantity)
      is_free[quantity] = fixed_[quantity] == Logic::always;
    list_exits(scopes_.emplace(logic_, rules, is_free));
  }

  void run() {
    constexpr size_t longest = 6;
    // Once no path from a state is one short of a cycle's length, no longer cycle starts there.
    std::vector<bool> goes_on(in_cycle_.size(), true);
    for (length_ = 1; length_ <= longest; ++length_) {
      for (start_ = 0; start_ < static_cast<int>(in_cycle_.size()); ++start_) {
        came_to_last_leg_ = false;
        if (goes_on[start_]) extend(start_);
        goes_on[start_] = came_to_last_leg_;
      }
    }
  }

 private:
  // A state that has just been entered has most of its clip ahead of it, and the trigger that led there is over.
  Claim just_after_entry(int quantity) {
    const Logic::Sum& sum = logic_.quantities()[quantity].sum;
    const Formula& formula = logic_.formulas[sum.begin()->first];
    const auto reads = [&](int slot) { return formula.op == Op::read && formula.slot == slot; };
    if (sum.size() > 1) return Logic::always;
    if (reads(Values::state_time_slot)) return logic_.equal(quantity, 1.0 / 60);
    if (reads(Values::time_remaining_slot)) return logic_.equal(quantity, never);
    return formula.is_bool && dependences_[quantity].on_moment ? logic_.equal(quantity, 0) : Logic::always;
  }

  void list_exits(const RuleScopes& scopes) {
    std::vector<std::vector<const MachineLogic::Way*>> usable(machine_.transitions.size());
    for (const auto& [way, at_once] : at_once_) {
      const Transition& transition = *way->transition;
      if (way->to == transition.from || scopes.has_partner(way->when)) usable[transition.id].push_back(way);
    }
    exits_.resize(machine_.states.size());
    for (int state = 0; state < static_cast<int>(exits_.size()); ++state) {
      for (const int exit : machine_.states[state].exits) {
        for (const MachineLogic::Way* way : usable[exit]) {
          // A machine that lets `any` reenter has a finding of its own for that.
          if (way->to != state || (way->route->leaves(state) && !way->transition->reenters))
            exits_[state].push_back(way);
        }
      }
    }
  }

  void extend(int state) {
    if (in_cycle_[state] || solver_.exhausted()) return;
    const bool closes = path_.size() + 1 == length_;
    came_to_last_leg_ = came_to_last_leg_ || closes;
    for (const MachineLogic::Way* way : exits_[state]) {
      if (closes ? way->to != start_ : way->to <= start_ || way->to == state) continue;
      const auto visits = [&](const MachineLogic::Way* earlier) { return earlier->to == way->to; };
      if (in_cycle_[start_] || std::any_of(path_.begin(), path_.end(), visits)) continue;
      path_.push_back(way);
      claims_.push_back(way->when);
      if (scopes_ && scopes_->fit_in_one(claims_) && solver_.solve(claims_) == Solver::Answer::yes)
        closes ? judge_cycle() : extend(way->to);
      claims_.pop_back();
      path_.pop_back();
    }
  }

  void judge_cycle() {
    const auto convinces = [&](const std::vector<Claim>& claims) {
      return solver_.solve(claims, path_.size(), [&] { return is_convincing(); }) == Solver::Answer::yes;
    };
    // The earlier transitions can fail in very many ways, and none of those makes a cycle more convincing.
    if (!convinces(claims_)) return;
    std::vector<Claim> claims = claims_;
    int state = start_;
    for (const MachineLogic::Way* way : path_) {
      claims.push_back(at_once_[way]);
      ways_.add_earlier_failing(state, *way->transition, claims);
      state = way->to;
    }
    if (!convinces(claims)) return;
    std::string cycle = machine_.states[start_].name;
    std::vector<std::string> rules, values;
    for (const MachineLogic::Way* way : path_) {
      in_cycle_[way->to] = true;
      cycle += " -> " + machine_.states[way->to].name;
      rules.push_back(fmt::format("`{}`", shortened(way->transition->when.text)));
    }
    for (const int quantity : asked()) values.push_back(example_of(quantity));
    out_.add("thrash", {{&machine_}},
             {path_.back()->transition->place,
              fmt::format("{} goes round without end{}: {} hold together", cycle,
                          values.empty() ? "" : " while " + listed(values), listed(rules)),
              std::string(machine_.thrash_remedy)});
  }

  // The quantities that the cycle's own rules bound.
  std::vector<int> asked() const {
    std::vector<int> quantities = solver_.bounded();
    std::erase_if(quantities,
                  [&](int q) { return solver_.room(q).bounding_claims == 0 || fixed_[q] != Logic::always; });
    return quantities;
  }

  // Rules on separate inputs, such as `jumps` and `lands`, overlap only if the game lets them, which a run shows. So
  // one rule must bound all that the others do. And the values must be free to take together.
  bool is_convincing() const {
    uint32_t bound_all = ~0U;
    std::set<int> inputs;
    for (const int quantity : asked()) {
      const Dependence& dependence = dependences_[quantity];
      if (dependence.on_graph || dependence.on_moment) return false;
      bound_all &= solver_.room(quantity).bounding_claims;
      const std::set<int> own(dependence.inputs.begin(), dependence.inputs.end());
      if (std::any_of(own.begin(), own.end(), [&](int slot) { return !inputs.insert(slot).second; })) return false;
    }
    return bound_all != 0;
  }

  std::string example_of(int quantity) const {
    const auto& [least, most] = solver_.room(quantity).range;
    const std::string label = logic_.label(quantity);
    if (logic_.formulas[logic_.quantities()[quantity].sum.begin()->first].is_bool)
      return fmt::format("`{}` is {}", label, least > 0);
    if (least == most) return fmt::format("`{}` is {:.6g}", label, least + 0.0);
    if (least == -endless_value) return fmt::format("`{}` is below {:.6g}", label, most + 0.0);
    if (most == endless_value) return fmt::format("`{}` is above {:.6g}", label, least + 0.0);
    return fmt::format("`{}` is between {:.6g} and {:.6g}", label, least + 0.0, most + 0.0);
  }

  const StateChart& machine_;
  Logic logic_;
  MachineLogic ways_;
  Solver solver_;
  Collector& out_;
  std::vector<Dependence> dependences_;  // for each quantity
  std::vector<Claim> fixed_;             // for each quantity
  std::map<const MachineLogic::Way*, Claim> at_once_;
  std::optional<RuleScopes> scopes_;
  std::vector<std::vector<const MachineLogic::Way*>> exits_;  // for each state, those that a cycle may take
  std::vector<bool> in_cycle_;                                // of one that was reported
  size_t length_ = 0;
  bool came_to_last_leg_ = false;
  int start_ = 0;  // the cycle's lowest state
  std::vector<const MachineLogic::Way*> path_;
  std::vector<Claim> claims_;
};

bool waits_for_its_clip(const Transition& transition) {
  const std::vector<Term>& terms = transition.when.terms;
  return transition.wait != Transition::Wait::nothing || std::any_of(terms.begin(), terms.end(), [](const Term& term) {
           return term.op == Op::read && term.slot == Values::time_remaining_slot;
         });
}

// A machine thrashes if it keeps coming back to states that it has only just left.
class ThrashWatcher : public Watcher {
 public:
  explicit ThrashWatcher(const Run& run)
      : frame_seconds_(run.schedule.frame_rate.time_of(1)), machines_(used_charts(run.graph)) {}

  void watch(std::span<const Frame> frames, std::string_view /*measured*/) override {
    for (const Frame& frame : frames) {
      for (const Event& event : frame.events) {
        if (event.type == EventType::transition && event.node->used) note(event, frame);
      }
    }
  }

  void conclude(Collector& out) const override {
    for (const StateChart* machine : machines_) {
      const auto found = worst_.find(machine->id);
      if (found == worst_.end()) continue;
      const Burst& burst = found->second;
      out.add("thrash", {{machine}},
              {burst.place.file ? burst.place : machine->place,
               fmt::format("\"{}\" changes state {} times on {}, among {}", machine->name, burst.changes,
                           describe(burst.frames), listed({burst.states.begin(), burst.states.end()}, 6)),
               "leave a gap between the thresholds of the two transitions, smooth the input, or add `and "
               "state_time > 0.3`"},
              burst.frames);
    }
  }

 private:
  struct Burst {
    FrameRange frames;
    int64_t changes = 0;
    int64_t returns = 0;
    std::set<std::string> states;
    Place place;
  };

  void note(const Event& event, const Frame& frame) {
    constexpr double short_stay = 0.25;
    constexpr int64_t enough_returns = 4;
    Burst& burst = latest_[event.node->id];
    const int64_t stay = frame.index - burst.frames.last;
    const Transition* taken = nullptr;
    bool on_path = false;
    const NodeReport* report = frame.report->find(*event.node);
    for (size_t i = 0; report != nullptr && i < report->rules.size() && taken == nullptr; ++i) {
      if (!report->rules[i].taken()) continue;
      taken = report->rules[i].transition;
      on_path = report->rules[i].on_path;
    }
    // Each press of a trigger, each step of a travel and each end of a clip is a reason of its own.
    const auto fires = [&](int slot) { return frame.report->values[slot] != 0; };
    const bool has_reason =
        on_path || event.route == nullptr ||
        (taken != nullptr && (std::any_of(taken->when.triggers.begin(), taken->when.triggers.end(), fires) ||
                              (stay > 1 && waits_for_its_clip(*taken))));
    if (burst.changes == 0 || has_reason ||
        (stay > 1 && !reached(short_stay, static_cast<double>(stay) * frame_seconds_))) {
      burst = {{frame.index, frame.index}, 0, 0, {std::string(event.source)}};
    }
    burst.frames.last = frame.index;
    ++burst.changes;
    if (!burst.states.emplace(event.name).second) ++burst.returns;
    if (taken != nullptr && !burst.place.file) burst.place = taken->place;
    if (burst.returns >= enough_returns && burst.changes > worst_[event.node->id].changes)
      worst_[event.node->id] = burst;
  }

  double frame_seconds_;
  std::vector<const StateChart*> machines_;
  std::map<int, Burst> latest_, worst_;
};

}  // namespace

void check_thrash(const Graph& graph, Collector& out) {
  for (const StateChart* machine : used_charts(graph)) CycleSearch(*machine, graph.program, out).run();
}

std::unique_ptr<Watcher> watch_thrash(const Run& run) { return std::make_unique<ThrashWatcher>(run); }

}  // namespace posebake
