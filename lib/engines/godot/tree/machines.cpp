#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "engines/godot/tree/tree_writer.h"

namespace posebake::godot {
namespace {

constexpr int grouped_type = 2;

bool is_group(const Resource* node) {
  return node != nullptr && node->type == "AnimationNodeStateMachine" &&
         node->properties.number("state_machine_type", 0) == grouped_type;
}

// From Start to End, which have no node.
std::vector<std::pair<std::string, const Variant*>> states_of(const Resource& machine) {
  std::vector<std::pair<std::string, const Variant*>> states = inner_nodes(machine, "states/");
  std::erase_if(states, [](const auto& state) {
    return state.first == "Start" || state.first == "End" || state.first.find('/') != std::string::npos;
  });
  states.insert(states.begin(), {"Start", nullptr});
  states.emplace_back("End", nullptr);
  return states;
}

struct Arrow {
  int from;
  int to;
  const Resource* transition;
};

// Those that Godot accepts when it loads the machine.
std::vector<Arrow> arrows_of(const Resource& machine, Project& project, Warnings& refused) {
  std::map<std::string, int> indices;
  for (const auto& state : states_of(machine)) indices.emplace(state.first, static_cast<int>(indices.size()));
  const Variant* written = machine.properties.find("transitions");
  if (written == nullptr) return {};
  const std::span<const Variant> items = written->items();
  if (items.size() % 3 != 0) written->fail("transitions come in threes: from, to, and the resource");
  std::vector<Arrow> arrows;
  std::set<std::pair<int, int>> seen;
  for (size_t i = 0; i < items.size(); i += 3) {
    const auto from = indices.find(items[i].text()), to = indices.find(items[i + 1].text());
    const Resource* transition = project.resource(items[i + 2]);
    if (transition != nullptr && from != indices.end() && to != indices.end() && from != to && from->first != "End" &&
        to->first != "Start" && seen.emplace(from->second, to->second).second) {
      arrows.push_back({from->second, to->second, transition});
      continue;
    }
    refused.push_back(
        {"not-honoured", items[i].place(),
         fmt::format("{} -> {} is left out, as Godot leaves it out: it must be the one transition from one "
                     "state of this machine to another",
                     items[i].text(), items[i + 1].text()),
         "save the scene again in the editor"});
  }
  return arrows;
}

}  // namespace

// What travel() and start() can name: each state, and "group/state" for those of a group.
void TreeWriter::list_destinations(const Resource& machine, const std::string& prefix, std::vector<std::string>& out,
                                   int depth) {
  if (depth > limits::nesting || out.size() > limits::graph_nodes)
    throw Error(machine.place, "groups of states go on past the limits", "look for a resource that contains itself");
  for (const auto& [name, value] : states_of(machine)) {
    if (value == nullptr && depth > 0) continue;
    out.push_back(prefix + name);
    const Resource* inner = value != nullptr ? project_.resource(*value) : nullptr;
    if (is_group(inner)) list_destinations(*inner, fmt::format("{}{}/", prefix, name), out, depth + 1);
  }
}

std::string TreeWriter::rule(const Resource& transition, const std::string& prefix, MapWriter& out) {
  const std::string condition = transition.properties.text("advance_condition");
  std::string text;
  if (!condition.empty()) text = parameter(fmt::format("{}conditions/{}", prefix, condition), "bool", transition.place);
  const Variant* expression = transition.properties.find("advance_expression");
  if (expression == nullptr || trimmed(expression->text()).empty()) return text;
  const std::string written(trimmed(expression->text()));
  const std::optional<std::string> ours = expressions_.translate(written, expression->place());
  if (!ours) {
    warn({"not-honoured", expression->place(),
          fmt::format("`{}` does not parse as one expression, so it is false", shortened(written)),
          "Godot's Expression has no `if`, `is`, `$` or assignment; compare with =="});
    return "false";
  }
  out.text("written", written);
  return text.empty() ? *ours : fmt::format("{} and {}", text, *ours);
}

// A group is entered whatever the rule that led into it.
MapWriter TreeWriter::terms(const Resource& transition, const std::string& prefix, bool is_entry) {
  Use use{transition, {}, prefix, MapWriter(transition.place)};
  const int mode = use.properties().integer("advance_mode", 0, 2, 1);
  use.out.number("advance_mode", is_entry && mode == 1 ? 2 : mode).add("curve", curve(transition, "xfade_curve"));
  if (const std::string when = is_entry ? "" : rule(transition, prefix, use.out); !when.empty()) {
    const Variant* expression = use.properties().find("advance_expression");
    use.out.add("when", Value::scalar(when, expression != nullptr ? expression->place() : transition.place));
  }
  use.copy_number("priority", "priority");
  use.copy_number("switch_mode", "switch_mode");
  use.copy_number("fade", "xfade_time");
  use.copy_flag("break_loop", "break_loop_at_end");
  use.copy_flag("reset", "reset");
  return use.out;
}

void TreeWriter::write_machine(Use& use, const Loan* loan) {
  const Place& place = use.resource.place;
  use.out.text("type", "godot.state_machine");
  use.copy_number("kind", "state_machine_type");
  use.copy_flag("to_self", "allow_transition_to_self");
  use.copy_flag("reset_ends", "reset_ends");
  Loan own{.conditions = use.prefix};
  if (!is_group(&use.resource)) {
    loan = nullptr;
    std::vector<std::string> options;
    list_destinations(use.resource, "", options, 0);
    own.travel = request(use.prefix + "playback", options, place);
    use.out.text("travel", own.travel).text("start", request(use.prefix + "playback.start", options, place));
  } else if (loan != nullptr) {
    own.travel = loan->travel;
    use.out.text("prefix", loan->prefix);
    if (!own.travel.empty()) use.out.text("travel", own.travel);
  }

  Warnings refused;
  const std::vector<Arrow> arrows = arrows_of(use.resource, project_, refused);
  for (Diagnostic& warning : refused) warn(std::move(warning));
  std::vector<Value> states, transitions;
  for (const auto& state : states_of(use.resource)) {
    const std::string& name = state.first;
    const Variant* value = state.second;
    const auto index = static_cast<int>(states.size());
    const auto first = [&](int Arrow::*side) -> const Resource* {
      const auto found = is_group(project_.resource(*value)) ? std::ranges::find(arrows, index, side) : arrows.end();
      return found == arrows.end() ? nullptr : found->transition;
    };
    std::vector<double> at{value != nullptr ? 0.0 : index == 0 ? 200.0 : 900.0, value != nullptr ? 0.0 : 100.0, 0};
    const Variant* position = use.properties().find(fmt::format("states/{}/position", name));
    if (position != nullptr) std::ranges::copy(position->numbers(2), at.begin());
    const Place& where = value != nullptr ? value->place() : position != nullptr ? position->place() : place;
    Value pose = nothing(use.prefix + name, where);
    if (value != nullptr) {
      own.prefix = fmt::format("{}{}/", loan != nullptr ? loan->prefix : "", name);
      own.entry = first(&Arrow::to);
      own.exit = first(&Arrow::from);
      pose = node(*value, use.prefix + name, nullptr, &own);
    }
    states.push_back(MapWriter(where).text("name", name).add("pose", pose).add("at", numbers_value(at, where)).value());
  }
  for (const Arrow& arrow : arrows) {
    MapWriter out = terms(*arrow.transition, use.prefix, false);
    if (loan != nullptr && arrow.from == 0) {
      out.add("lent", terms(loan->entry != nullptr ? *loan->entry : *arrow.transition, loan->conditions, true).value());
    } else if (loan != nullptr && loan->exit != nullptr && arrow.to + 1 == static_cast<int>(states.size())) {
      out.add("lent", terms(*loan->exit, loan->conditions, false).value());
    }
    transitions.push_back(out.number("from", arrow.from).number("to", arrow.to).value());
  }
  use.out.list("states", std::move(states)).list("transitions", std::move(transitions));
}

}  // namespace posebake::godot
