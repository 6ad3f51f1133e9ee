#include <fmt/core.h>

#include <algorithm>

#include "analysis/machine_logic.h"
#include "base/text.h"
#include "commands/check/checks.h"

namespace posebake {
namespace {

// Returns whether the rule never holds.
bool judge_rule(const Node& node, const Expression& rule, const std::string& owner, Logic& logic, Solver& solver,
                Collector& out) {
  const Claim claim = logic.of(rule);
  const bool never_holds = solver.rules_out({claim});
  if (!never_holds && !solver.rules_out({~claim})) return false;
  std::vector<std::string> bounds;
  for (const Logic::Statement* comparison : logic.comparisons(claim)) {
    const Logic::Quantity& quantity = logic.quantities()[comparison->quantity];
    const auto& [least, most] = quantity.range;
    if (logic.formulas[quantity.sum.begin()->first].is_bool || (comparison->limit > least && comparison->limit < most))
      continue;
    const bool low = comparison->limit <= least;
    bounds.push_back(fmt::format("`{}` is never {} {:.6g}", logic.label(comparison->quantity), low ? "below" : "above",
                                 low ? least : most));
  }
  out.add(
      "constant-rule", {{&node}},
      {rule.place,
       fmt::format("the rule of {}, `{}`, is always {}{}", owner, shortened(rule.text), never_holds ? "false" : "true",
                   bounds.empty() ? "" : ": " + bounds[0]),
       never_holds ? "look for an `and` that should be `or`, or a limit outside the value's range"
                   : "look for an `or` that should be `and`; to leave at a clip's end, write time_remaining <= 0.2"});
  return never_holds;
}

class MachineRules {
 public:
  MachineRules(const StateChart& machine, Logic& logic, Collector& out)
      : machine_(machine),
        logic_(logic),
        solver_(logic),
        ways_(machine, logic),
        out_(out),
        users_(machine.transitions.size()) {
    for (size_t state = 0; state < machine.states.size(); ++state) {
      for (const int exit : machine.states[state].exits) users_[exit].push_back(static_cast<int>(state));
    }
  }

  void check() {
    for (const StateChart::Conduit& conduit : machine_.conduits) {
      if (conduit.when.is_constant() && conduit.when.terms.back().value != 0) continue;
      judge_rule(machine_, conduit.when, fmt::format("conduit \"{}\"", conduit.name), logic_, solver_, out_);
    }
    std::vector<const Transition*> possible;
    for (const Transition& transition : machine_.transitions) {
      if (transition.is_implied) continue;
      const bool written = transition.has_rule && transition.automatic && !transition.is_way_back;
      if (written && judge_rule(machine_, transition.when, machine_.name_of(transition), logic_, solver_, out_))
        continue;
      possible.push_back(&transition);
    }
    find_unreachable();
    for (const Transition* transition : possible) find_shadow(*transition);
  }

 private:
  Claim opens(const Transition& transition) {
    std::vector<Claim> each;
    for (const MachineLogic::Way& way : ways_.ways[transition.id]) each.push_back(way.when);
    return logic_.any_of(std::move(each));
  }

  // The transitions that are tried first in one state, or in its conduit. An entry of `any` that leads to that state
  // counts against a later one that is meant for several states, since it would be undone at once.
  std::vector<int> tried_before(const Transition& transition, int state) const {
    const std::vector<int>& exits =
        transition.from_conduit ? machine_.conduits[transition.from].exits : machine_.states[state].exits;
    std::vector<int> earlier(exits.begin(), std::find(exits.begin(), exits.end(), transition.id));
    const bool may_be_undone = machine_.any_is_undone && transition.from < 0 && users_[transition.id].size() > 1;
    for (int id = 0; may_be_undone && id < transition.id; ++id) {
      const Transition& other = machine_.transitions[id];
      if (other.from < 0 && !other.to_conduit && other.to == state && !other.reenters) earlier.push_back(id);
    }
    std::erase_if(earlier, [&](int id) { return !machine_.transitions[id].bars(transition); });
    return earlier;
  }

  bool is_shadowed(Claim own, const std::vector<int>& earlier, int state) {
    std::vector<Claim> claims{own};
    for (const int id : earlier) {
      const Transition& other = machine_.transitions[id];
      for (const MachineLogic::Way& way : ways_.ways[id]) {
        if (!other.to_conduit || way.route->leaves(state)) claims.push_back(~way.when);
      }
    }
    return solver_.solve(claims) == Solver::Answer::no;
  }

  void find_shadow(const Transition& transition) {
    const std::vector<int> states = transition.from_conduit ? std::vector{-1} : users_[transition.id];
    const Claim own = opens(transition);
    if (states.empty() || solver_.rules_out({own})) return;
    for (const int state : states) {
      if (!is_shadowed(own, tried_before(transition, state), state)) return;
    }
    const std::vector<int> earlier = tried_before(transition, states[0]);
    const auto alone =
        std::find_if(earlier.begin(), earlier.end(), [&](int id) { return is_shadowed(own, {id}, states[0]); });
    std::vector<std::string> culprits;
    for (const int id : alone != earlier.end() ? std::vector{*alone} : earlier) {
      const Transition& other = machine_.transitions[id];
      if (solver_.rules_out({own, ways_.rules[id]})) continue;
      culprits.push_back(
          fmt::format("{} (`{}`, line {})", machine_.name_of(other), shortened(other.when.text), other.place.line));
    }
    out_.add("shadowed-transition", {{&machine_}},
             {transition.place,
              fmt::format("{} is {}: whenever `{}` holds, so does {}{}, which is tried first",
                          machine_.name_of(transition), transition.travels ? "taken only by a travel" : "never taken",
                          shortened(transition.when.text), culprits.size() > 1 ? "one of " : "", listed(culprits, 4)),
              "put the narrower rule first, or narrow the earlier one"});
  }

  void find_unreachable() {
    std::vector<bool> is_reached(machine_.states.size());
    std::vector<int> order;
    const auto reach = [&](int state) {
      if (!is_reached[state]) order.push_back(state);
      is_reached[state] = true;
    };
    reach(machine_.entry);
    for (int state = 0; machine_.jumps_are_meant && state < static_cast<int>(is_reached.size()); ++state) {
      if (machine_.states[state].request) reach(state);
    }
    for (size_t next = 0; next < order.size(); ++next) {
      const int state = order[next];
      machine_.for_each_route(state, [&](const Route& route) {
        if (route.first_leg().travels) reach(route.to());
      });
      ways_.for_each_way(state, [&](const MachineLogic::Way& way) {
        if (is_reached[way.to]) return;
        std::vector<Claim> claims{way.when};
        ways_.add_earlier_failing(state, *way.transition, claims);
        if (solver_.solve(claims) != Solver::Answer::no) reach(way.to);
      });
    }
    for (size_t state = 0; state < is_reached.size(); ++state) {
      if (!is_reached[state]) report_unreachable(static_cast<int>(state));
    }
  }

  void report_unreachable(int state) {
    std::vector<std::string> ways_in;
    for (const Transition& transition : machine_.transitions) {
      if (!transition.to_conduit && transition.to == state) ways_in.push_back(machine_.name_of(transition));
    }
    const StateChart::State& own = machine_.states[state];
    out_.add("unreachable-state", {{&machine_}},
             {own.place,
              fmt::format("\"{}\" never gets from \"{}\" to \"{}\": {}", machine_.name,
                          machine_.states[machine_.entry].name, own.name,
                          ways_in.empty() ? "no transition leads to it" : listed(ways_in, 4) + " can never be taken"),
              ways_in.empty() ? std::string(machine_.unreachable_remedy)
                              : "fix those rules or their order, or the transitions into the states that they leave"});
  }

  const StateChart& machine_;
  Logic& logic_;
  Solver solver_;
  MachineLogic ways_;
  Collector& out_;
  std::vector<std::vector<int>> users_;  // for each transition, the states that try it
};

}  // namespace

void check_rules(const Graph& graph, Collector& out) {
  Logic logic(graph.program);
  Solver solver(logic);
  for (const Node* node : used_nodes<Node>(graph)) {
    if (const StateChart* machine = node->about.chart) {
      MachineRules(*machine, logic, out).check();
      continue;
    }
    // Outside a machine a bare `true` or `false` is a setting, as in `play: true`.
    for (const auto& [key, expression] : node->expressions) {
      if (expression.type() != Type::boolean || expression.is_constant()) continue;
      judge_rule(*node, expression, fmt::format("`{}` in \"{}\"", key, node->name), logic, solver, out);
    }
  }
}

}  // namespace posebake
