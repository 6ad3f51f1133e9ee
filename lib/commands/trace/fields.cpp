#include "commands/trace/fields.h"

#include <fmt/core.h>

#include "bake/digest.h"
#include "base/text.h"
#include "commands/trace/nodes.h"

namespace posebake {
namespace {

template <class Read>
TraceField triple_field(std::string key, const Read& read) {
  TraceField field{.key = std::move(key), .is_list = true};
  for (const std::string& part : component_names(Type::vector)) {
    const int axis = static_cast<int>(field.children.size());
    field.children.push_back(leaf_field(part, [=](const TraceView& view) { return read(view)[axis]; }));
  }
  return field;
}

TraceField value_field(const std::string& name, int slot, Type type) {
  TraceField field{name};
  for (const std::string& part : component_names(type)) {
    field.children.push_back(value_field(part, slot + static_cast<int>(field.children.size()), Type::number));
  }
  if (!field.children.empty()) return field;
  field.write = [=](const TraceView& view, RowWriter& row) {
    const double value = view.frame->report->values[slot];
    type == Type::boolean ? row.value(value != 0) : row.value(value);
  };
  return field;
}

TraceField input_field(const Input& input) {
  TraceField field = value_field(input.name, input.slot, input.type());
  if (input.kind == Input::Kind::vector2) field.children.pop_back();
  if (input.kind != Input::Kind::request) return field;
  field.write = [&input](const TraceView& view, RowWriter& row) {
    const double value = view.frame->report->values[input.slot];
    if (value == Input::no_request) return;
    input.options.empty() ? row.value(value) : row.value(input.options[static_cast<size_t>(value)]);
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

void write_events_as_json(const TraceView& view, RowWriter& row) {
  write_objects(view.frame->events, row, [&](const Event& event) {
    row.member(R"("type":)", name_of(event.type));
    row.member(R"(,"node":)", event.node->name);
    row.member(R"(,"name":)", event.name);
    if (const char* key = source_key(event.type)) row.member(fmt::format(R"(,"{}":)", key), event.source);
  });
}

void write_events_as_text(const TraceView& view, RowWriter& row) {
  std::string text;
  for (const Event& event : view.frame->events) {
    text += fmt::format("{}{} {}.{}", text.empty() ? "" : "; ", name_of(event.type), event.node->name, event.name);
  }
  row.value(text);
}

TraceField root_motion_field() {
  return {
      .key = "root_motion",
      .children = {triple_field("step", [](const TraceView& view) { return view.frame->root_step.offset; }),
                   triple_field("position", [](const TraceView& view) { return view.frame->root.offset; }),
                   leaf_field("yaw", [](const TraceView& view) { return math::normalize_angle(view.frame->root.yaw); }),
                   leaf_field("yaw_step", [](const TraceView& view) { return view.frame->root_step.yaw; })}};
}

TraceField socket_field(const Graph& graph, size_t index) {
  const auto angle = [index, facing = graph.facing](const char* key, int axis) {
    return leaf_field(key,
                      [=](const TraceView& view) { return facing.rotator_of(view.sockets[index].direction)[axis]; });
  };
  const GraphSocket& socket = graph.sockets[index];
  TraceField field{
      .key = socket.name,
      .children = {triple_field("position", [=](const TraceView& view) { return view.sockets[index].position; }),
                   triple_field("direction", [=](const TraceView& view) { return view.sockets[index].direction; }),
                   angle("pitch", 0), angle("yaw", 1)}};
  if (socket.aim || socket.target) {
    field.children.push_back(leaf_field("error", [=](const TraceView& view) { return view.sockets[index].error; }));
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
  std::vector<TraceField> fields{leaf_field("frame", [](const TraceView& view) { return view.frame->index; }),
                                 leaf_field("time", [](const TraceView& view) { return view.frame->time; }),
                                 values_field(graph.program),
                                 nodes_field(graph, format),
                                 {"events", format == TraceFormat::jsonl ? write_events_as_json : write_events_as_text},
                                 root_motion_field()};
  TraceField sockets{"sockets"}, curves{"curves"};
  for (size_t i = 0; i < graph.sockets.size(); ++i) sockets.children.push_back(socket_field(graph, i));
  for (int i = 0; i < graph.rig.layout.curves; ++i) {
    curves.children.push_back(
        leaf_field(graph.rig.skeleton.curves[i].name,
                   [at = graph.rig.layout.curve(i)](const TraceView& view) { return view.frame->pose[at]; }));
  }
  if (!sockets.children.empty()) fields.push_back(std::move(sockets));
  if (!curves.children.empty()) fields.push_back(std::move(curves));
  fields.push_back(leaf_field("hash", [](const TraceView& view) { return digest_text(view.frame->digest); }));
  return fields;
}

}  // namespace posebake
