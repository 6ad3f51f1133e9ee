#include "engines/unity/controller/traps.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace posebake::unity {
namespace {

using Edge = Machine::Edge;
using Edges = std::vector<const Edge*>;

// One machine's live transitions, by their ends.
class Wiring {
 public:
  explicit Wiring(const Machine& of)
      : machine(of), out(of.places.size()), in(of.places.size()), reached(of.places.size()) {
    for (const Edge& edge : machine.edges) {
      if (!edge.is_live()) continue;
      (edge.from == Machine::any_state ? any : out[edge.from]).push_back(&edge);
      in[edge.to].push_back(&edge);
    }
    std::vector<int> open{machine.entry};
    for (const Edge* edge : any) open.push_back(edge->to);
    while (!open.empty()) {
      const int place = open.back();
      open.pop_back();
      if (reached[place]) continue;
      reached[place] = true;
      for (const Edge* edge : out[place]) open.push_back(edge->to);
    }
  }

  // A state that is reached, is none of `but`, and has a transition to `state`; or -1.
  int state_before(int state, const std::set<int>& but) const {
    const auto fits = [&](int place) {
      return reached[place] && machine.places[place].state != nullptr && !but.contains(place);
    };
    std::set<int> seen;
    for (std::vector<int> open{state}; !open.empty();) {
      const int place = open.back();
      open.pop_back();
      for (const Edge* edge : in[place]) {
        for (int other = 0; edge->from == Machine::any_state && other < machine.states; ++other) {
          if (fits(other)) return other;
        }
        if (edge->from != Machine::any_state && fits(edge->from)) return edge->from;
        if (edge->from >= machine.states && seen.insert(edge->from).second) open.push_back(edge->from);
      }
    }
    return -1;
  }

  const Machine& machine;
  Edges any;
  std::vector<Edges> out, in;
  std::vector<bool> reached;  // whatever the conditions
};

class LayerTraps {
 public:
  LayerTraps(Machine& machine, const Parameters& parameters)
      : machine_(machine), parameters_(parameters), wiring_(machine) {}

  void find_restarts() {
    for (const Edge* edge : wiring_.any) {
      if (!edge->to_self || edge->exit_time || parameters_.has_trigger(edge->conditions)) continue;
      machine_.faults.push_back(
          {"any-state-to-self", edge->place,
           fmt::format("{} starts its destination again on every update while `{}` holds, so that never plays on",
                       machine_.name_of(*edge), text_of(*edge)),
           "untick Can Transition To Self, or use a trigger"});
    }
  }

  void find_misses() {
    find_misses_among(wiring_.any);
    for (const Edges& siblings : wiring_.out) find_misses_among(siblings);
  }

  // For each trigger that it reads, how that can be left waiting, if it can.
  std::map<int, std::optional<Diagnostic>> waits() const {
    std::map<int, Edges> readers;
    for (const Edge& edge : machine_.edges) {
      for (const Condition& each : edge.conditions) {
        const bool is_tried = edge.is_live() && (edge.from == Machine::any_state || wiring_.reached[edge.from]);
        if (is_tried && parameters_.has_trigger({each})) readers[each.parameter].push_back(&edge);
      }
    }
    std::map<int, std::optional<Diagnostic>> found;
    for (const auto& [trigger, edges] : readers) found[trigger] = wait_of(parameters_[trigger], edges);
    return found;
  }

 private:
  std::string text_of(const Edge& edge) const { return shortened(parameters_.text_of(edge.conditions)); }

  // The one that leaves the soonest with no condition, and whose fade lets no sibling in.
  static const Edge* first_certain(const Edges& siblings) {
    const Edge* first = nullptr;
    for (const Edge* edge : siblings) {
      if (edge->from == Machine::any_state || !edge->conditions.empty() || edge->exit_time.value_or(0) <= 0) continue;
      if (first == nullptr || edge->exit_time < first->exit_time) first = edge;
    }
    return first != nullptr && (*first->written)["m_InterruptionSource"].integer() == 0 ? first : nullptr;
  }

  void find_misses_among(const Edges& siblings) {
    constexpr size_t most_untimed = 16;
    const Edge* certain = first_certain(siblings);
    std::map<std::optional<double>, std::vector<Conditions>> by_time;
    for (const Edge* edge : siblings) by_time[edge->exit_time].push_back(edge->conditions);
    // If the transitions of one exit time, with those that have none, leave no case out, the state is left by then.
    const std::vector<Conditions>& untimed = by_time[std::nullopt];
    std::set<std::optional<double>> choices;
    for (auto& [time, conditions] : by_time) {
      if (!time) continue;
      if (parameters_.cover_everything(conditions)) choices.insert(time);
      if (untimed.size() > most_untimed) continue;
      conditions.insert(conditions.end(), untimed.begin(), untimed.end());
      if (parameters_.cover_everything(conditions)) choices.insert(time);
    }
    for (const Edge* edge : siblings) {
      if (!edge->exit_time) continue;
      const double time = *edge->exit_time;
      const auto waits = [&](const Condition& each) { return parameters_.has_trigger({each}); };
      if (certain != nullptr && certain->exit_time < time) {
        report_miss(*edge,
                    fmt::format("{} has left at {:.4g} by then, unless the state was still fading in or started later",
                                machine_.name_of(*certain), certain->exit_time.value_or(0)),
                    "give it the earlier exit time of the two");
      } else if (!choices.contains(time) && !std::all_of(edge->conditions.begin(), edge->conditions.end(), waits)) {
        report_miss(*edge,
                    fmt::format("`{}` is missed unless it holds on that very update; {}", text_of(*edge),
                                time > 1 ? "there is no second chance" : "the next chance is a whole length later"),
                    "untick Has Exit Time if it should react at once");
      }
    }
  }

  void report_miss(const Edge& edge, const std::string& why, const char* remedy) {
    machine_.faults.push_back({"exit-time-misses", (*edge.written)["m_ExitTime"].place(),
                               fmt::format("{} is tried only at its exit time, {:.4g}: {}", machine_.name_of(edge),
                                           edge.exit_time.value_or(0), why),
                               remedy});
  }

  std::optional<Diagnostic> wait_of(const Parameter& trigger, const Edges& readers) const {
    const auto waits = [&](const std::string& when, const Edge& later) {
      return Diagnostic{"trigger-stays-set", trigger.place,
                        fmt::format("if \"{}\" is set {}, it stays set, and can fire {} (line {}) much later",
                                    shortened(trigger.name), when, machine_.name_of(later), later.place.line),
                        "call Animator.ResetTrigger when the moment has passed, or read it from Any State"};
    };
    const auto in = [&](int state) {
      return fmt::format("in \"{}\", which does not read it", machine_.places[state].name);
    };
    std::set<int> reading;
    Edges from_any;
    for (const Edge* edge : readers) {
      // Whether an Entry or an Exit reads it depends on the way there.
      if (edge->from >= machine_.states) return std::nullopt;
      if (edge->from == Machine::any_state) from_any.push_back(edge);
      reading.insert(edge->from);
    }
    for (size_t i = 0; from_any.empty() && i < readers.size(); ++i) {
      if (const int state = wiring_.state_before(readers[i]->from, reading); state >= 0)
        return waits(in(state), *readers[i]);
    }
    if (readers.size() > 1) return std::nullopt;
    const Edge& only = *readers[0];
    if (only.conditions.size() > 1) return waits(fmt::format("while the rest of `{}` is false", text_of(only)), only);
    const auto leads_away = [&](const Edge* edge) { return edge->to != only.to; };
    const bool skips_own = !from_any.empty() && !only.to_self && only.to < machine_.states;
    if (skips_own &&
        (std::ranges::any_of(wiring_.out[only.to], leads_away) || std::ranges::any_of(wiring_.any, leads_away)))
      return waits(in(only.to), only);
    return std::nullopt;
  }

  Machine& machine_;
  const Parameters& parameters_;
  Wiring wiring_;
};

void find_mixed_write_defaults(std::span<Machine* const> machines) {
  struct Side {
    std::vector<std::string> names;
    Machine* machine = nullptr;  // of the first
    Place place;
  } sides[2];
  for (Machine* machine : machines) {
    for (const Machine::Node& node : machine->places) {
      if (node.state == nullptr) continue;
      const Property setting = (*node.state)["m_WriteDefaultValues"];
      Side& side = sides[setting.flag(true) ? 1 : 0];
      if (side.names.empty()) side = {{}, machine, setting.place()};
      side.names.push_back(node.name);
    }
  }
  const bool fewer_on = sides[1].names.size() < sides[0].names.size();
  const Side &fewer = sides[fewer_on ? 1 : 0], &more = sides[fewer_on ? 0 : 1];
  if (fewer.machine == nullptr) return;
  fewer.machine->faults.push_back(
      {"mixed-write-defaults", fewer.place,
       fmt::format("Write Defaults is {} in {}, and {} in {} of the {} states, so what nothing animates may keep its "
                   "last value in any of them",
                   fewer_on ? "on" : "off", listed(fewer.names, 4), fewer_on ? "off" : "on", more.names.size(),
                   more.names.size() + fewer.names.size()),
       "set it alike in all states"});
}

}  // namespace

void find_traps(std::span<Machine* const> machines, const Parameters& parameters) {
  struct Trigger {
    Machine* machine;  // the first that reads it
    std::optional<Diagnostic> wait;
    int layers = 0;
  };
  std::map<int, Trigger> triggers;
  for (Machine* machine : machines) {
    LayerTraps traps(*machine, parameters);
    traps.find_restarts();
    traps.find_misses();
    for (const auto& [index, wait] : traps.waits()) {
      Trigger& trigger = triggers.try_emplace(index, Trigger{machine, wait}).first->second;
      ++trigger.layers;
      if (!wait) trigger.wait.reset();
    }
  }
  for (auto& [index, trigger] : triggers) {
    if (!trigger.wait) continue;
    if (trigger.layers > 1) trigger.wait->message += ", unless another layer takes it first";
    trigger.machine->faults.push_back(*trigger.wait);
  }
  find_mixed_write_defaults(machines);
}

}  // namespace posebake::unity
