#include "commands/report/run_columns.h"

#include <algorithm>

#include "graph/state_chart.h"
#include "run/sockets.h"

namespace posebake::page {

JsonObject event_json(const Event& event) {
  JsonList legs;
  for (size_t i = 0; event.route != nullptr && i < event.route->gates.size(); ++i) {
    if (const Route::Gate& gate = event.route->gates[i]; !gate.is_conduit()) legs.emplace_back(gate.leg->id);
  }
  return {{"type", name_of(event.type)},
          {"node", event.node->id},
          {"name", event.name},
          {"source", event.source},
          {"legs", legs}};
}

RunColumns::RunColumns(const Graph& graph, const FrameRate& rate, Page& page)
    : graph_(graph),
      rate_(rate),
      page_(page),
      figure_(page.add_figure("", graph.rig.skeleton)),
      nodes_(graph, page.signals) {
  for (const GraphSocket& socket : graph.sockets) add_socket(socket);
  if (graph.has_root_motion) root_speed_ = page.add_plot("Measured", "root speed", "m/s", {1e-3});
  for (const Input& input : graph.program.inputs()) {
    add_value("Inputs", input.name, input.slot, input.type(), input.part_names(), input.fires());
    if (input.kind == Input::Kind::request) options_.add(input.name, json_list(input.options));
  }
  for (const Variable& variable : graph.program.variables()) {
    const Type type = variable.expression.type();
    add_value("Variables", variable.name, variable.slot, type, component_names(type), false);
  }
}

void RunColumns::record(const Frame& frame) {
  record_pose(frame);
  record_sockets(frame);
  nodes_.record(*frame.report);
  for (const auto& [slot, signal] : values_) page_.signals.set(signal, frame.report->values[slot]);
  if (root_speed_ >= 0) page_.signals.set(root_speed_, length(frame.root_step.offset) * rate_.per_second());
}

JsonObject RunColumns::details() const {
  return {{"nodes", nodes_.json()}, {"verdicts", verdict_texts()}, {"sockets", socket_views_}, {"options", options_}};
}

void RunColumns::add_value(const char* group, const std::string& name, int slot, Type type,
                           const std::vector<std::string>& parts, bool fires) {
  const char* kind = type == Type::boolean   ? (fires ? "trigger" : "bool")
                     : fires                 ? "request"
                     : type == Type::rotator ? "rotator"
                                             : "";
  const int signal = page_.add_plot(group, name, kind, {.peak = fires}, parts);
  for (int part = 0; part < std::max<int>(1, static_cast<int>(parts.size())); ++part)
    values_.emplace_back(slot + part, signal + part);
}

void RunColumns::add_socket(const GraphSocket& socket) {
  SocketColumns own{page_.poses.add({Page::metre_step}, 3), -1};
  page_.poses.add({Page::unit_step}, 6);
  if (socket.aim || socket.target) {
    own.error = page_.add_plot("Measured", socket.name + " aim error", "°", {.step = 1e-3, .peak = true});
  }
  sockets_.push_back(own);
  socket_views_.emplace_back(JsonObject().add("name", socket.name).add("pose", own.pose).add("error", own.error));
}

void RunColumns::record_pose(const Frame& frame) {
  const PoseLayout& layout = graph_.rig.layout;
  for (int joint = 0; joint < layout.joints; ++joint) page_.set_joint(figure_, joint, layout.get(frame.pose, joint));
  for (int i = 0; i < layout.curves; ++i) page_.poses.set(figure_.first_curve + i, frame.pose[layout.curve(i)]);
  heading_ = beside(frame.to_world.rotation, heading_);
  page_.set_placement(figure_, {frame.to_world.position, heading_});
}

void RunColumns::record_sockets(const Frame& frame) {
  for (size_t i = 0; i < sockets_.size(); ++i) {
    const SocketReading reading = read_socket(graph_, i, frame);
    page_.set_vector(sockets_[i].pose, reading.position);
    page_.set_vector(sockets_[i].pose + 3, reading.direction);
    if (!reading.wanted) continue;
    page_.set_vector(sockets_[i].pose + 6, *reading.wanted);
    page_.signals.set(sockets_[i].error, reading.error);
  }
}

}  // namespace posebake::page
