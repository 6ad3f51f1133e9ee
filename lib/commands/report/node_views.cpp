#include "commands/report/node_views.h"

#include <algorithm>

#include "graph/nodes/blend_space/sample_layout.h"
#include "graph/state_chart.h"

namespace posebake::page {
namespace {

constexpr double weight_step = 1e-3;

// States, then conduits, are the diagram's places. -1 is `any`.
JsonObject machine_json(const StateChart& machine) {
  const auto place = [&](int index, bool conduit) {
    return conduit ? index + static_cast<int>(machine.states.size()) : index;
  };
  const auto transition_json = [&](const Transition& each) {
    JsonObject out;
    out.add("from", place(each.from, each.from_conduit)).add("to", place(each.to, each.to_conduit));
    return out.add("rule", each.condition_text()).add("duration", each.fade.duration);
  };
  JsonObject out;
  out.add("entry", machine.entry).add("transitions", json_list(machine.transitions, transition_json));
  out.add("exits", json_list(machine.states, [](const StateChart::State& state) { return json_list(state.exits); }));
  return out.add("conduits", json_list(machine.conduits, [](const auto& conduit) { return conduit.name; }));
}

JsonObject space_json(const SampleLayout& layout, int first_axis) {
  const auto axis_json = [](const Axis& axis) {
    return JsonObject().add("value", axis.value.text).add("least", axis.least).add("most", axis.most);
  };
  const auto site_json = [](const SampleMap::Site& site) {
    return JsonObject().add("at", json_list(site.at)).add("sample", site.sample);
  };
  JsonObject out;
  out.add("axes", json_list(layout.axes, axis_json)).add("sites", json_list(layout.map.sites(), site_json));
  // Gradient bands have no triangles.
  const std::vector<Triangle> triangles = layout.bands ? std::vector<Triangle>() : layout.map.triangles();
  out.add("triangles", json_list(triangles, [](const auto& corners) { return json_list(corners); }));
  return out.add("edges", json_list(layout.map.edges(), [](const auto& corners) { return json_list(corners); }))
      .add("signal", first_axis);
}

// Which group of the timeline shows its weights. Layers' weights are no shares of a whole, so they get none.
const char* lane_of(const Node& node) {
  const auto is_layer = [](const PoseSource& source) { return source.role == PoseSource::Role::layer; };
  if (node.labels.empty() || std::any_of(node.about.children.begin(), node.about.children.end(), is_layer))
    return "none";
  return node.about.state_noun.empty() ? "weights" : "states";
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

NodeViews::NodeViews(const Graph& graph, Table& signals) : signals_(signals), columns_(graph.nodes.size()) {
  for (const Node* node : shown_nodes(graph)) {
    Columns& own = columns_[node->id];
    own.weight = signals.add({.step = weight_step, .blank = -1});
    own.first_part = signals.add({weight_step}, static_cast<int>(node->labels.size()));
    own.current = signals.add({.step = node->is_plain_clip() ? weight_step : 1, .blank = -1});

    JsonObject view;
    view.add("id", node->id).add("name", node->name).add("type", node->type);
    view.add("children", json_list(node->children, [](const Node* child) { return child->id; }));
    view.add("parts", json_list(node->labels)).add("weight", own.weight);
    view.add("firstPart", own.first_part).add("current", own.current);
    view.add("lane", lane_of(*node));
    if (node->is_plain_clip()) view.add("clip", node->clips[0]->name);
    if (const StateChart* machine = node->about.chart) {
      view.add("machine", machine_json(*machine));
    }
    if (const SampleLayout* space = node->about.space) {
      own.first_axis = signals.add({}, 2 * static_cast<int>(space->axes.size()));
      view.add("space", space_json(*space, own.first_axis));
    }
    views_.emplace_back(view);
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
    if (!ran.state.empty()) signals_.set(own.current, ran.state_index);
    if (node.is_plain_clip()) signals_.set(own.current, ran.clips[0].time);
    int column = own.first_axis;
    for (const AxisReport& axis : ran.axes) {
      signals_.set(column++, axis.input);
      signals_.set(column++, axis.position);
    }
  }
}

}  // namespace posebake::page
