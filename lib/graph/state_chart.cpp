#include "graph/state_chart.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"

namespace posebake {

namespace {

constexpr size_t most_gates = 20'000'000;

}  // namespace

std::string Transition::condition_text() const {
  if (is_switched_off()) return "switched off";
  std::vector<std::string> parts;
  if (!automatic) parts.emplace_back("by travel");
  if (automatic && has_rule) parts.push_back(when.text);
  if (wait == Wait::exit_time) parts.push_back(fmt::format("at exit time {:.6g}", exit_time));
  if (wait == Wait::end) parts.emplace_back("at the end");
  return listed(parts);
}

std::string Transition::fade_text() const {
  std::string text =
      fade_in_lengths ? fmt::format("{:.6g} of its state", fade.duration) : fmt::format("{:.6g} s", fade.duration);
  if (offset != 0) text += fmt::format(", from {:.6g} of its target", offset);
  return interruptible ? text : text + ", not interruptible";
}

std::string StateChart::name_of(const Transition& transition) const {
  return fmt::format("{} -> {}", source_name(transition), target_name(transition));
}

void StateChart::describe(NodeDescription& out) const {
  for (int index = 0; index < static_cast<int>(states.size()); ++index) {
    const State& state = states[index];
    out.children[index].noun = "state";
    out.children[index].label = state.name;
    out.children[index].place = state.place;
    out.parts.push_back({NodePart::Kind::state, index, state.name, state.place});
  }
  for (const Transition& each : transitions) {
    if (!each.is_switched_off()) out.parts.push_back({NodePart::Kind::transition, each.id, name_of(each), each.place});
  }
  out.fades = true;
  out.state_noun = "state";
  out.chart = this;
}

void StateChart::accept_travels(const Expression& input, std::span<const std::string> options) {
  std::map<std::string_view, double> indices;
  for (size_t i = 0; i < options.size(); ++i) indices.emplace(options[i], static_cast<double>(i));
  for (State& state : states) {
    const auto option = indices.find(state.name);
    if (option == indices.end()) continue;
    Expression& request = state.request.emplace(input);
    request.text = fmt::format("{} == {}", input.text, option->second);
    const auto end = static_cast<uint32_t>(request.text.size());
    request.terms.push_back(
        {.value = option->second, .begin = static_cast<uint32_t>(input.text.size()) + 4, .end = end});
    request.terms.push_back({.op = Op::equal,
                             .type = Type::boolean,
                             .count = 2,
                             .arguments = {input.root(), input.root() + 1},
                             .end = end});
  }
}

void StateChart::build_routes() {
  int next_part = static_cast<int>(states.size());
  parts_.reserve(transitions.size());
  for (const Transition& transition : transitions) parts_.push_back(transition.is_switched_off() ? -1 : next_part++);
  routes.resize(transitions.size());
  size_t gates_left = most_gates;
  for (const Transition& transition : transitions) routes_from(transition, gates_left);
}

const std::vector<Route>& StateChart::routes_from(const Transition& leg, size_t& gates_left) {
  std::vector<Route>& own = routes[leg.id];
  if (!own.empty()) return own;
  if (!leg.to_conduit) return own = {Route{{{&leg, &leg.when}}}};
  const Conduit& conduit = conduits[leg.to];
  for (const int exit : conduit.exits) {
    for (const Route& beyond : routes_from(transitions[exit], gates_left)) {
      Route route{{{&leg, &leg.when}, {&leg, &conduit.when}}, own.empty() ? 0 : 2 + beyond.shared};
      route.gates.insert(route.gates.end(), beyond.gates.begin(), beyond.gates.end());
      if (route.gates.size() > gates_left) {
        throw Error(leg.place,
                    fmt::format("the ways through conduits have more than the limit of {} rules in all", most_gates),
                    "let more of them lead straight to a state");
      }
      gates_left -= route.gates.size();
      own.push_back(std::move(route));
    }
  }
  return own;
}

}  // namespace posebake
