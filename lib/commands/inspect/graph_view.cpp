#include "commands/inspect/graph_view.h"

#include <fmt/core.h>

#include "base/text.h"
#include "graph/state_chart.h"
#include "text/json.h"
#include "text/wording.h"

namespace posebake {

namespace {

using TextRows = std::vector<std::vector<std::string>>;

struct ListedState {
  const StateChart* chart;
  const StateChart::State* state;
};

std::vector<ListedState> states_of(const Graph& graph) {
  std::vector<ListedState> states;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const StateChart* chart = (*node)->about.chart;
    for (size_t i = 0; chart != nullptr && i < chart->states.size(); ++i) states.push_back({chart, &chart->states[i]});
  }
  return states;
}

JsonValue default_as_json(const Input& input) {
  if (input.fires()) return {};
  if (input.type() == Type::boolean) return input.fallback.x != 0;
  if (input.part_count() == 1) return input.fallback.x;
  JsonList parts{input.fallback.x, input.fallback.y, input.fallback.z};
  parts.resize(input.part_count());
  return parts;
}

JsonObject input_as_json(const Input& input) {
  return {{"name", input.name},
          {"type", input.kind_name()},
          {"default", default_as_json(input)},
          {"options", json_list(input.options)}};
}

std::string input_remark(const Input& input) {
  if (input.kind == Input::Kind::request) return input.options.empty() ? "a number" : listed(input.options);
  return input.fires() ? "" : "default " + input.format(input.fallback);
}

std::string titled_rows(const TextRows& rows, std::string_view noun) {
  return fmt::format("\n{}\n{}", counted(static_cast<int64_t>(rows.size()), noun),
                     rows.empty() ? "" : aligned(rows, "  "));
}

}  // namespace

std::string graph_as_text(const Graph& graph, const Warnings& missing) {
  TextRows inputs, states, nodes, clips;
  for (const Input& input : graph.program.inputs())
    inputs.push_back({input.name, input.kind_name(), input_remark(input)});
  for (const auto& [chart, state] : states_of(graph))
    states.push_back(
        {state->name, "in " + chart->name, counted(static_cast<int64_t>(state->exits.size()), "transition")});
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if ((*node)->named) nodes.push_back({(*node)->name, (*node)->type});
  }
  for (const auto& clip : graph.clips)
    clips.push_back({clip->name, fmt::format("{:.3f} s", clip->duration), clip->loop ? "loops" : "once", clip->file});
  return fmt::format("{}\n  {}\n{}{}{}{}", printable(graph.place.file_name()),
                     missing.empty() ? counted(graph.rig.skeleton.size(), "joint")
                                     : "the logic alone; what is missing has placeholders",
                     titled_rows(inputs, "input"), titled_rows(states, "state"), titled_rows(nodes, "named node"),
                     titled_rows(clips, "clip"));
}

std::string graph_as_json(const Graph& graph, const Warnings& missing) {
  const auto state_json = [](const ListedState& each) {
    return JsonObject{{"name", each.state->name}, {"node", each.chart->name}, {"line", each.state->place.line}};
  };
  const auto node_json = [](const std::unique_ptr<Node>& node) {
    return JsonObject{{"name", node->name}, {"type", node->type}, {"line", node->place.line}};
  };
  const auto clip_json = [](const std::unique_ptr<const GraphClip>& clip) {
    return JsonObject{{"name", clip->name},
                      {"file", clip->file},
                      {"take", clip->take},
                      {"duration", clip->duration},
                      {"loop", clip->loop}};
  };
  return readable_json(JsonObject{{"file", graph.place.file_name()},
                                  {"inputs", json_list(graph.program.inputs(), input_as_json)},
                                  {"states", json_list(states_of(graph), state_json)},
                                  {"nodes", json_list(graph.nodes, node_json)},
                                  {"clips", json_list(graph.clips, clip_json)},
                                  {"missing", json_list(missing, [](const Diagnostic& gap) { return gap.message; })}});
}

}  // namespace posebake
