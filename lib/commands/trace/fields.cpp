#include "commands/trace/fields.h"

#include <fmt/core.h>

#include "bake/digest.h"
#include "base/text.h"
#include "commands/trace/nodes.h"
#include "text/json.h"

namespace posebake {
namespace {

using Cell = TraceField::Cell;

TraceField triple_field(std::string key, const std::function<Vec3(const TraceView&)>& read) {
  TraceField field{.key = std::move(key), .is_list = true};
  for (const std::string& part : component_names(Type::vector)) {
    const int axis = static_cast<int>(field.children.size());
    field.children.push_back({part, [=](const TraceView& view) -> Cell { return read(view)[axis]; }});
  }
  return field;
}

TraceField value_field(const std::string& name, int slot, Type type) {
  TraceField field{name};
  for (const std::string& part : component_names(type)) {
    field.children.push_back(value_field(part, slot + static_cast<int>(field.children.size()), Type::number));
  }
  if (!field.children.empty()) return field;
  field.read = [=](const TraceView& view) -> Cell {
    const double value = view.frame->report->values[slot];
    return type == Type::boolean ? Cell(value != 0) : Cell(value);
  };
  return field;
}

TraceField input_field(const Input& input) {
  TraceField field = value_field(input.name, input.slot, input.type());
  if (input.kind == Input::Kind::vector2) field.children.pop_back();
  if (input.kind != Input::Kind::request) return field;
  field.read = [&input](const TraceView& view) -> Cell {
    const double value = view.frame->report->values[input.slot];
    if (value == Input::no_request) return {};
    return input.options.empty() ? Cell(value) : Cell(input.options[static_cast<size_t>(value)]);
  };
  return field;
}

TraceField values_field(const Program& program) {
  TraceField field{"values"};
  for (const Input& input : program.inputs()) field.children.push_back(input_field(input));
  for (const Variable& variable : program.variables()) {
    field.children.push_back(value_field(variable.name, variable.slot, variable.expression.type()));
  }
  return field;
}

Cell events_as_json(const TraceView& view) {
  std::string text;
  for (const Event& event : view.frame->events) {
    text += fmt::format(R"({}{{"type":"{}","node":{},"name":{})", text.empty() ? "" : ",", name_of(event.type),
                        json_string(event.node->name), json_string(event.name));
    if (const char* key = source_key(event.type)) text += fmt::format(R"(,"{}":{})", key, json_string(event.source));
    text += '}';
  }
  return TraceField::Json{'[' + text + ']'};
}

Cell events_as_text(const TraceView& view) {
  std::string text;
  for (const Event& event : view.frame->events) {
    text += fmt::format("{}{} {}.{}", text.empty() ? "" : "; ", name_of(event.type), event.node->name, event.name);
  }
  return text;
}

TraceField root_motion_field() {
  return {
      .key = "root_motion",
      .children = {triple_field("step", [](const TraceView& view) { return view.frame->root_step.offset; }),
                   triple_field("position", [](const TraceView& view) { return view.frame->root.offset; }),
                   {"yaw", [](const TraceView& view) -> Cell { return math::normalize_angle(view.frame->root.yaw); }},
                   {"yaw_step", [](const TraceView& view) -> Cell { return view.frame->root_step.yaw; }}}};
}

TraceField socket_field(const Graph& graph, size_t index) {
  const auto angle = [index, facing = graph.facing](int axis) {
    return [=](const TraceView& view) -> Cell { return facing.rotator_of(view.sockets[index].direction)[axis]; };
  };
  const GraphSocket& socket = graph.sockets[index];
  TraceField field{
      .key = socket.name,
      .children = {triple_field("position", [=](const TraceView& view) { return view.sockets[index].position; }),
                   triple_field("direction", [=](const TraceView& view) { return view.sockets[index].direction; }),
                   {"pitch", angle(0)},
                   {"yaw", angle(1)}}};
  if (socket.aim || socket.target) {
    field.children.push_back({"error", [=](const TraceView& view) -> Cell { return view.sockets[index].error; }});
  }
  return field;
}

}  // namespace

const char* source_key(EventType type) {
  if (type == EventType::transition) return "from";
  if (type == EventType::section_start) return "montage";
  return type == EventType::notify || type == EventType::notify_begin || type == EventType::notify_end ? "clip"
                                                                                                       : nullptr;
}

std::vector<TraceField> trace_fields(const Graph& graph, TraceFormat format) {
  std::vector<TraceField> fields{{"frame", [](const TraceView& view) -> Cell { return view.frame->index; }},
                                 {"time", [](const TraceView& view) -> Cell { return view.frame->time; }},
                                 values_field(graph.program),
                                 nodes_field(graph, format),
                                 {"events", format == TraceFormat::jsonl ? events_as_json : events_as_text},
                                 root_motion_field()};
  TraceField sockets{"sockets"}, curves{"curves"};
  for (size_t i = 0; i < graph.sockets.size(); ++i) sockets.children.push_back(socket_field(graph, i));
  for (int i = 0; i < graph.rig.layout.curves; ++i) {
    curves.children.push_back(
        {graph.rig.skeleton.curves[i].name,
         [at = graph.rig.layout.curve(i)](const TraceView& view) -> Cell { return view.frame->pose[at]; }});
  }
  if (!sockets.children.empty()) fields.push_back(std::move(sockets));
  if (!curves.children.empty()) fields.push_back(std::move(curves));
  fields.push_back({"hash", [](const TraceView& view) -> Cell { return digest_text(view.frame->digest); }});
  return fields;
}

}  // namespace posebake
