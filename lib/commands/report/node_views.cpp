#include "commands/report/node_views.h"

#include <fmt/core.h>

#include <algorithm>

#include "expression/tokens.h"
#include "graph/state_chart.h"

namespace posebake::page {
namespace {

constexpr double weight_step = 1e-3;
constexpr size_t most_verdicts = 64;

// States, then conduits, are the diagram's places. -1 is `any`.
JsonObject machine_json(const StateChart& machine) {
  const auto place = [&](int index, bool conduit) {
    return conduit ? index + static_cast<int>(machine.states.size()) : index;
  };
  const auto transition_json = [&](const Transition& each) {
    JsonObject out;
    out.add("from", place(each.from, each.from_conduit)).add("to", place(each.to, each.to_conduit));
    return out.add("rule", each.condition_text()).add("fade", machine.has_fade(each) ? each.fade_text() : "");
  };
  JsonObject out;
  out.add("any", machine.any_name)
      .add("entry", machine.entry)
      .add("transitions", json_list(machine.transitions, transition_json));
  out.add("exits", json_list(machine.states, [](const StateChart::State& state) { return json_list(state.exits); }));
  return out.add("conduits", json_list(machine.conduits, [](const auto& conduit) { return conduit.name; }));
}

// The page has each axis's range as 0 to 1.
JsonObject space_json(const SpacePlot& plot, int first_axis) {
  const auto axis_json = [](const SpacePlot::Axis& axis) {
    return JsonObject{
        {"value", unquoted_name(axis.value->text)}, {"least", axis.least}, {"most", axis.most}, {"wraps", axis.wraps}};
  };
  const auto site_json = [&](const SpacePlot::Site& site) {
    std::array<double, 2> at{};
    for (size_t i = 0; i < plot.axes.size(); ++i) {
      const SpacePlot::Axis& axis = plot.axes[i];
      if (axis.most > axis.least) at[i] = (site.at[i] - axis.least) / (axis.most - axis.least);
    }
    return JsonObject{{"at", json_list(at)}, {"sample", site.label}};
  };
  const auto corners_json = [](const auto& corners) { return json_list(corners); };
  return {{"axes", json_list(plot.axes, axis_json)},
          {"sites", json_list(plot.sites, site_json)},
          {"triangles", json_list(plot.triangles, corners_json)},
          {"edges", json_list(plot.edges, corners_json)},
          {"signal", first_axis}};
}

// Which group of the timeline shows its weights. Layers' weights are no shares of a whole, so they get none.
const char* lane_of(const Node& node) {
  const auto is_layer = [](const PoseSource& source) { return source.role == PoseSource::Role::layer; };
  if (node.labels.empty() || std::any_of(node.about.children.begin(), node.about.children.end(), is_layer))
    return "none";
  return node.about.state_noun.empty() ? "weights" : "states";
}

// A switch's or a lerp's parts have only numbers, so each is given its pose's name.
std::vector<std::string> part_names(const Node& node) {
  std::vector<std::string> names = node.labels;
  for (size_t i = 0; i < names.size() && names.size() == node.children.size(); ++i) {
    if (names[i] != std::to_string(i)) continue;
    const Node& child = *node.children[i];
    names[i] = child.is_plain_clip() && (!child.named || child.name.ends_with(fmt::format("/{}", i)))
                   ? child.clips[0]->name
                   : child.name;
  }
  return names;
}

int label_index(const Node& node, std::string_view label) {
  const auto found = std::find(node.labels.begin(), node.labels.end(), label);
  return found == node.labels.end() ? -1 : static_cast<int>(found - node.labels.begin());
}

}  // namespace

std::vector<const Node*> shown_nodes(const Graph& graph) {
  std::vector<const Node*> shown, waiting{graph.output};
  std::vector<bool> seen(graph.nodes.size());
  while (!waiting.empty()) {
    const Node* node = waiting.back();
    waiting.pop_back();
    if (seen[node->id]) continue;
    seen[node->id] = true;
    shown.push_back(node);
    waiting.insert(waiting.end(), node->children.rbegin(), node->children.rend());
  }
  return shown;
}

NodeViews::NodeViews(const Graph& graph, Table& signals)
    : signals_(signals), values_{{}, graph.facing}, columns_(graph.nodes.size()) {
  for (const Node* node : shown_nodes(graph)) {
    Columns& own = columns_[node->id];
    own.weight = signals.add({.step = weight_step, .blank = -1});
    own.first_part = signals.add({weight_step}, static_cast<int>(node->labels.size()));
    own.current = signals.add({.step = node->is_plain_clip() ? weight_step : 1, .blank = -1});
    own.alpha = signals.add({.step = weight_step, .blank = 1});

    JsonObject view;
    view.add("id", node->id).add("name", node->name).add("type", node->type);
    view.add("children", json_list(node->children, [](const Node* child) { return child->id; }));
    view.add("parts", json_list(part_names(*node))).add("weight", own.weight).add("alpha", own.alpha);
    view.add("firstPart", own.first_part).add("current", own.current);
    view.add("lane", lane_of(*node)).add("aims", node->about.aims);
    if (node->is_plain_clip()) view.add("clip", node->clips[0]->name);
    if (const StateChart* machine = node->about.chart) {
      for (const StateChart::State& state : machine->states)
        own.verdicts = std::max(own.verdicts, static_cast<int>(std::min(state.exits.size(), most_verdicts)));
      own.first_verdict = signals.add({.step = 1}, own.verdicts);
      view.add("machine", machine_json(*machine).add("firstVerdict", own.first_verdict).add("verdicts", own.verdicts));
    }
    if (const SpacePlot& plot = node->about.plot; !plot.axes.empty()) {
      own.first_axis = signals.add({}, 2 * static_cast<int>(plot.axes.size()));
      view.add("space", space_json(plot, own.first_axis));
    }
    views_.emplace_back(view);
  }
}

JsonList verdict_texts() {
  JsonList texts{""};
  for (int verdict = 1; verdict <= static_cast<int>(RuleReport::Verdict::blocked); ++verdict)
    texts.emplace_back(RuleReport{.verdict = static_cast<RuleReport::Verdict>(verdict)}.obstacle());
  return texts;
}

void NodeViews::record_verdicts(const NodeReport& ran, const Columns& own) {
  const std::vector<int>& exits = ran.node->about.chart->states[ran.state_index].exits;
  const auto end = exits.begin() + std::min(own.verdicts, static_cast<int>(exits.size()));
  for (const RuleReport& rule : ran.rules) {
    const auto exit = std::find(exits.begin(), end, rule.transition->id);
    if (rule.state == ran.state_index && exit != end)
      signals_.set(own.first_verdict + static_cast<int>(exit - exits.begin()), static_cast<int>(rule.verdict));
  }
}

void NodeViews::record(const TickReport& report) {
  for (const NodeReport& ran : report.nodes()) {
    const Node& node = *ran.node;
    const Columns& own = columns_[node.id];
    signals_.set(own.weight, ran.weight);
    for (const NamedNumber& weight : ran.weights) {
      if (const int part = label_index(node, weight.name); part >= 0) signals_.set(own.first_part + part, weight.value);
    }
    signals_.set(own.alpha, ran.reading("alpha", 1));
    if (!ran.state.empty()) signals_.set(own.current, ran.state_index);
    if (own.verdicts > 0 && ran.state_index >= 0) record_verdicts(ran, own);
    if (node.is_plain_clip() && !ran.clips.empty()) signals_.set(own.current, ran.clips[0].time);
    if (!node.about.plot.axes.empty()) record_axes(ran, own, report);
  }
}

// An engine's space neither wraps nor smooths, and reports no axes.
void NodeViews::record_axes(const NodeReport& ran, const Columns& own, const TickReport& report) {
  const std::vector<SpacePlot::Axis>& axes = ran.node->about.plot.axes;
  if (ran.axes.empty()) values_.slots = report.values;
  for (int i = 0; i < static_cast<int>(axes.size()); ++i) {
    const double input = ran.axes.empty() ? axes[i].value->number(values_) : ran.axes[i].input;
    signals_.set(own.first_axis + 2 * i, input);
    signals_.set(own.first_axis + 2 * i + 1,
                 ran.axes.empty() ? std::clamp(input, axes[i].least, axes[i].most) : ran.axes[i].position);
  }
}

}  // namespace posebake::page
