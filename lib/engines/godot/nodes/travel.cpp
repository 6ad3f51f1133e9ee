// What start() and travel() do to a machine and to the groups in it.
#include <utility>

#include "engines/godot/nodes/machine.h"

namespace posebake::godot {

void Machine::begin(Playback& own) {
  own.is_playing = own.has_jumped = true;
  own.current = own.start.empty() ? start_state : own.start.front();
  own.start = {};
}

// Every group forgets its path, and goes back to Start unless it is the current state.
void Machine::rewind_groups(Control& control) const {
  for (int state = 0; state < end_state_; ++state) {
    if (groups_[state] == nullptr) continue;
    Playback& its = groups_[state]->playback(control);
    its.path.clear();
    groups_[state]->rewind_groups(control);
    if (state != playback(control).current) begin(its);
  }
}

// Passes a start() on to each group along the address. Only the innermost state restarts.
void Machine::start_groups(Control& control, Address address) const {
  if (address.size() < 2) return;
  const bool resets = std::exchange(playback(control).restart_is_due, false);
  const Machine* group = this;
  for (size_t depth = 1; depth < address.size(); ++depth) {
    group = group->group_at(address[depth - 1]);
    Playback& its = group->playback(control);
    its.path.clear();
    its.start = address.subspan(depth, 1);
    its.restart_is_due = resets && depth + 1 == address.size();
  }
}

void Machine::follow_requests(Control& control) const {
  Playback& own = playback(control);
  if (kind_ != Kind::grouped) rewind_groups(control);
  if (!own.start.empty()) {
    own.path.clear();
    start_groups(control, own.start);
    begin(own);
    own.remark = "start() cut to this state";
  }
  const Address address = std::exchange(own.travel, {});
  if (address.empty()) return;
  std::vector<int> path;
  bool has_path = find_path(control, address[0], allows_self_ && address.size() == 1, path);
  if (has_path) {
    has_path = travel_in_groups(control, address, address[0] == own.current);
  } else {
    start_groups(control, address);
  }
  own.path = has_path ? std::move(path) : std::vector<int>();
  if (has_path || (own.current == address[0] && !own.resets_after_jump)) return;
  own.remark = own.current == address[0] ? "travel() restarted the current state" : "travel() found no path, and cut";
  own.current = address[0];
  own.restart_is_due = own.resets_after_jump;
  own.has_jumped = true;
}

// Gives each group along the address its path. If any has none, they all cut instead.
bool Machine::travel_in_groups(Control& control, Address address, bool is_in_place) const {
  if (address.size() < 2) return true;
  const bool resets = std::exchange(playback(control).resets_after_jump, false);
  std::vector<std::pair<Playback*, std::vector<int>>> legs;
  bool has_path = true;
  const Machine* group = this;
  for (size_t depth = 1; depth < address.size(); ++depth) {
    group = group->group_at(address[depth - 1]);
    Playback& its = group->playback(control);
    if (!its.is_playing) begin(its);
    const bool was_there = its.current == address[depth];
    if (!is_in_place) {
      for (const Machine* inner = group->group_at(its.current); inner != nullptr;) {
        Playback& deeper = inner->playback(control);
        has_path = inner->find_path(control, inner->end_state_, false, deeper.path) && has_path;
        inner = inner->group_at(deeper.current);
      }
      begin(its);
    }
    is_in_place = was_there;
    std::vector<int>& path = legs.emplace_back(&its, std::vector<int>()).second;
    if (group->find_path(control, address[depth], allows_self_ && depth + 1 == address.size(), path)) continue;
    path = {address[depth]};
    has_path = false;
  }
  for (size_t leg = 0; leg < legs.size(); ++leg) {
    auto& [its, path] = legs[leg];
    if (has_path) {
      its->path = std::move(path);
    } else if (!path.empty()) {
      its->path.clear();
      its->start = address.subspan(leg + 1, 1);
      its->restart_is_due = resets && leg + 1 == legs.size();
    }
  }
  return has_path;
}

// Each group on the way must have a path to its End, and is sent along it. `path` is set only if all have one.
bool Machine::find_path(Control& control, int goal, bool repeats, std::vector<int>& path) const {
  Playback& own = playback(control);
  if (!own.is_playing) begin(own);
  if (own.current == goal) return !repeats;
  std::vector<int> found = cheapest_path(own.current, goal);
  if (found.empty()) return false;
  for (size_t i = 0; i <= found.size(); ++i) {
    const Machine* group = group_at(i == 0 ? own.current : found[i - 1]);
    if (group == nullptr) continue;
    Playback& its = group->playback(control);
    if (i > 0) begin(its);
    if (i < found.size() && !group->find_path(control, group->end_state_, false, its.path)) return false;
  }
  path = std::move(found);
  return true;
}

// A* over the states' places in the editor, which stops on first seeing the goal. Empty if there is no path.
std::vector<int> Machine::cheapest_path(int from, int goal) const {
  const auto gap = [&](int a, int b) { return std::sqrt(squared_distance(spots_[a], spots_[b])); };
  struct Arrival {
    float cost = 0;
    int from = no_state;
  };
  std::vector<Arrival> arrivals(spots_.size());
  std::vector<const Transition*> open;
  const auto expand = [&](int state, int came_from) {
    const float so_far = came_from == no_state ? 0 : arrivals[state].cost;
    for (const int edge : outgoing_[state]) {
      const int to = transitions[edge].to;
      if (!edges_[edge].own.is_enabled || to == came_from || arrivals[goal].from != no_state) continue;
      const float cost = gap(state, to) * static_cast<float>(edges_[edge].own.priority) + so_far;
      if (arrivals[to].from == no_state) open.push_back(&transitions[edge]);
      if (arrivals[to].from == no_state || cost < arrivals[to].cost) arrivals[to] = {cost, state};
    }
  };
  expand(from, no_state);
  while (arrivals[goal].from == no_state && !open.empty()) {
    const auto estimate = [&](const Transition* way) { return arrivals[way->to].cost + gap(way->to, goal); };
    const auto best = std::ranges::min_element(open, {}, estimate);
    const Transition& way = **best;
    open.erase(best);
    expand(way.to, way.from);
  }
  std::vector<int> path;
  // Negative priorities can close the arrivals into a ring.
  for (int state = goal; state != from; state = arrivals[state].from) {
    if (arrivals[state].from == no_state || path.size() > spots_.size()) return {};
    path.push_back(state);
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace posebake::godot
