#pragma once

#include "analysis/logic.h"
#include "graph/state_chart.h"

namespace posebake {

// A state chart's routes as claims. A transition that its rule does not take has no ways.
class MachineLogic {
 public:
  // All of a transition's routes to one state.
  struct Way {
    const Transition* transition;  // their first leg
    const Route* route;            // the first of them
    int to;
    Claim when;
  };

  MachineLogic(const StateChart& of, Logic& logic);

  // Calls `visit` with each way out of a state, in the order that they are tried.
  template <class Visit>
  void for_each_way(int state, Visit visit) const {
    for (const int exit : machine.states[state].exits) {
      for (const Way& way : ways[exit]) {
        if (way.route->leaves(state)) visit(way);
      }
    }
  }

  // The ways that are tried before a transition and would bar it, as claims that none of them is open.
  void add_earlier_failing(int state, const Transition& transition, std::vector<Claim>& claims) const;

  const StateChart& machine;
  std::vector<Claim> rules;            // for each transition
  std::vector<std::vector<Way>> ways;  // for each transition
};

// Whether a quantity depends on a clock or on what the graph did, and whether on a trigger or an event.
struct Dependence {
  bool on_graph = false;
  bool on_moment = false;
  std::vector<int> inputs;  // the slots that it reads
};

Dependence dependence_of(const Logic& logic, int quantity, const Program& program);

}  // namespace posebake
