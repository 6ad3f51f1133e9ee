#include "graph/nodes/state_machine/state_machine.h"

namespace posebake {

std::vector<const Route*> StateMachine::path_between(int from, int to) const {
  struct Arrival {
    const Route* route = nullptr;
    int from = -1;
  };
  std::vector<Arrival> arrivals(states.size());
  std::vector<int> open{from};
  for (size_t next = 0; next < open.size() && arrivals[to].route == nullptr; ++next) {
    const int state = open[next];
    for_each_route(state, [&](const Route& route) {
      const Transition& leg = route.first_leg();
      // `any` leads to states such as "stunned", which are no short cut to others.
      if (!leg.travels || (leg.from < 0 && route.to() != to)) return;
      if (route.to() == from || arrivals[route.to()].route != nullptr) return;
      arrivals[route.to()] = {&route, state};
      open.push_back(route.to());
    });
  }
  std::vector<const Route*> path;
  for (int state = to; arrivals[state].route != nullptr; state = arrivals[state].from)
    path.push_back(arrivals[state].route);
  return path;
}

}  // namespace posebake
