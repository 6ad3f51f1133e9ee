#include "commands/explore/ways.h"

#include <algorithm>
#include <map>

namespace posebake::exploring {
namespace {

bool is_timed(const Way& way) { return way.route->first_leg().wait != Transition::Wait::nothing; }

}  // namespace

Ways::Ways(const StateChart& machine) : machine_(machine), ways_(machine.states.size()) {
  // Conduits can multiply into thousands of routes, which no search would get through.
  constexpr int most_of_a_transition = 256;
  for (int state = 0; state < static_cast<int>(ways_.size()); ++state) {
    std::map<const Transition*, int> counts;
    machine.for_each_route(state, [&](const Route& route) {
      const Transition& leg = route.first_leg();
      if (++counts[&leg] > most_of_a_transition) return;
      if (leg.automatic) ways_[state].push_back({state, &route});
      if (leg.travels && machine.states[route.to()].request) ways_[state].push_back({state, &route, true});
    });
  }
}

std::vector<const Way*> Ways::through(int transition) const {
  const auto is_it = [&](const Route::Gate& gate) { return gate.leg->id == transition; };
  std::vector<const Way*> found;
  for (const std::vector<Way>& of_state : ways_) {
    for (const Way& way : of_state) {
      if (std::any_of(way.route->gates.begin(), way.route->gates.end(), is_it)) found.push_back(&way);
    }
  }
  return found;
}

Need Ways::closed(const Route& route, std::span<const Route::Gate> open) const {
  Need any{Need::Kind::any};
  for (size_t i = 0; i < route.gates.size(); ++i) {
    if (i >= open.size() || open[i].rule != route.gates[i].rule)
      any.add(Need::truth(*route.gates[i].rule, false, machine_.id));
  }
  return any.parts.size() == 1 ? any.parts[0] : any;
}

Need Ways::to_take(const Way& way) const {
  const std::optional<Expression>& request = machine_.states[way.to()].request;
  if (way.by_travel && request) return Need::truth(*request, true);
  Need need;
  for (const Way* earlier = ways_[way.from].data(); earlier != &way; ++earlier) {
    if (!earlier->by_travel && earlier->route->first_leg().bars(way.route->first_leg()))
      need.add(closed(*earlier->route, way.route->gates));
  }
  for (const Route::Gate& gate : way.route->gates) need.add(Need::truth(*gate.rule, true, machine_.id));
  return need;
}

Need Ways::to_have_no_rival(const Way& way) const {
  Need need;
  for (const Way& other : ways_[way.from]) {
    if (other.route != way.route && !other.by_travel && (is_timed(way) || is_timed(other)))
      need.add(closed(*other.route, way.route->gates));
  }
  return need;
}

Need Ways::to_stay(int state) const {
  Need need;
  for (const Way& way : ways_[state]) {
    // One that only waits for its time cannot be kept shut.
    if (!way.by_travel && (!is_timed(way) || way.route->first_leg().has_rule)) need.add(closed(*way.route));
  }
  return need;
}

// A ring starts at its lowest state.
void Ways::extend(std::vector<const Way*>& path, size_t size, std::vector<std::vector<const Way*>>& rings,
                  int& steps) const {
  if (path.back()->by_travel || is_timed(*path.back())) return;
  const int first = path[0]->from, last = path.back()->to();
  if (path.size() == size && last == first) rings.push_back(path);
  const bool revisits = std::any_of(path.begin(), path.end(), [&](const Way* way) { return way->from == last; });
  if (path.size() == size || last < first || revisits) return;
  for (size_t i = 0; i < ways_[last].size() && --steps > 0; ++i) {
    path.push_back(&ways_[last][i]);
    extend(path, size, rings, steps);
    path.pop_back();
  }
}

std::vector<std::vector<const Way*>> Ways::rings() const {
  constexpr size_t longest = 5, enough = 200;
  std::vector<std::vector<const Way*>> found;
  int steps = 200'000;
  for (size_t size = 1; size <= longest && found.size() < enough; ++size) {
    for (const std::vector<Way>& of_state : ways_) {
      for (const Way& way : of_state) {
        std::vector<const Way*> path{&way};
        if (size <= 2 || found.size() < enough) extend(path, size, found, steps);
      }
    }
  }
  return found;
}

}  // namespace posebake::exploring
