#include "commands/report/run_page.h"

#include <fmt/core.h>

#include <map>
#include <tuple>
#include <utility>

#include "analysis/assertions.h"
#include "commands/check/check.h"
#include "commands/report/node_views.h"
#include "run/sockets.h"

namespace posebake::page {
namespace {

constexpr size_t most_events = 500'000;

class EventLog {
 public:
  void record(int32_t row, const Event& event, Page& page) {
    if (entries_.size() == 2 * most_events) {
      if (!std::exchange(full_, true))
        page.notes.push_back(fmt::format("Only the first {} events are shown.", most_events));
      return;
    }
    const auto [kind, is_new] = indices_.try_emplace({event.type, event.node->id, event.name, event.source},
                                                     static_cast<int32_t>(indices_.size()));
    entries_.insert(entries_.end(), {row, kind->second});
    if (!is_new) return;
    JsonObject out;
    out.add("type", name_of(event.type)).add("node", event.node->id).add("name", event.name);
    kinds_.emplace_back(out.add("source", event.source));
  }

  JsonValue json() const { return JsonObject().add("kinds", kinds_).add("entries", json_list(entries_)); }

 private:
  std::map<std::tuple<EventType, int, std::string_view, std::string_view>, int32_t> indices_;
  JsonList kinds_;
  std::vector<int32_t> entries_;  // a row and a kind for each
  bool full_ = false;
};

class PageSink : public Sink {
 public:
  PageSink(const Run& run, Page& page)
      : run_(run), page_(page), figure_(page.add_figure("", run.graph.rig.skeleton)), nodes_(run.graph, page.signals) {
    for (const GraphSocket& socket : run.graph.sockets) add_socket(socket);
    if (run.graph.has_root_motion) root_speed_ = page.add_plot("Measured", "root speed", "m/s", {1e-3});
    for (const Input& input : run.graph.program.inputs())
      add_value("Inputs", input.name, input.slot, input.type(), input.part_names(), input.fires());
    for (const Variable& variable : run.graph.program.variables()) {
      add_value("Variables", variable.name, variable.slot, variable.expression.type(),
                component_names(variable.expression.type()), false);
    }
  }

  Needs needs() const override { return {.signs = true, .reports = true}; }

  void consume(std::span<const Frame> frames, std::string_view /*encoded*/) override {
    for (const Frame& frame : frames) {
      record_pose(frame);
      record_sockets(frame);
      nodes_.record(*frame.report);
      for (const auto& [slot, signal] : values_) page_.signals.set(signal, frame.report->values[slot]);
      if (root_speed_ >= 0) {
        page_.signals.set(root_speed_, length(frame.root_step.offset) * run_.schedule.frame_rate.per_second());
      }
      const auto row = static_cast<int32_t>(frame.index - run_.schedule.first_frame);
      for (const Event& event : frame.events) events_.record(row, event, page_);
      page_.end_frame();
    }
  }

  JsonObject details() const {
    return JsonObject().add("nodes", nodes_.json()).add("sockets", socket_views_).add("events", events_.json());
  }

 private:
  struct SocketColumns {
    int pose;  // position, direction and wanted direction
    int error;
  };

  void add_value(const char* group, const std::string& name, int slot, Type type, const std::vector<std::string>& parts,
                 bool fires) {
    const char* kind = type == Type::boolean ? (fires ? "trigger" : "bool") : type == Type::rotator ? "rotator" : "";
    const int signal = page_.add_plot(group, name, kind, {.peak = fires}, parts);
    for (int part = 0; part < std::max<int>(1, static_cast<int>(parts.size())); ++part)
      values_.emplace_back(slot + part, signal + part);
  }

  void add_socket(const GraphSocket& socket) {
    SocketColumns own{page_.poses.add({Page::metre_step}, 3), -1};
    page_.poses.add({Page::unit_step}, 6);
    if (socket.aim || socket.target) {
      own.error = page_.add_plot("Measured", socket.name + " aim error", "°", {.step = 1e-3, .peak = true});
    }
    sockets_.push_back(own);
    socket_views_.emplace_back(JsonObject().add("name", socket.name).add("pose", own.pose).add("error", own.error));
  }

  void record_pose(const Frame& frame) {
    const PoseLayout& layout = run_.graph.rig.layout;
    for (int joint = 0; joint < layout.joints; ++joint) page_.set_joint(figure_, joint, layout.get(frame.pose, joint));
    for (int i = 0; i < layout.curves; ++i) page_.poses.set(figure_.first_curve + i, frame.pose[layout.curve(i)]);
    heading_ = beside(frame.to_world.rotation, heading_);
    page_.set_placement(figure_, {frame.to_world.position, heading_});
  }

  void record_sockets(const Frame& frame) {
    for (size_t i = 0; i < sockets_.size(); ++i) {
      const SocketReading reading = read_socket(run_.graph, i, frame);
      page_.set_vector(sockets_[i].pose, reading.position);
      page_.set_vector(sockets_[i].pose + 3, reading.direction);
      if (!reading.wanted) continue;
      page_.set_vector(sockets_[i].pose + 6, *reading.wanted);
      page_.signals.set(sockets_[i].error, reading.error);
    }
  }

  const Run& run_;
  Page& page_;
  Figure figure_;
  NodeViews nodes_;
  EventLog events_;
  std::vector<std::pair<int, int>> values_;  // a slot and its signal
  std::vector<SocketColumns> sockets_;
  JsonList socket_views_;
  int root_speed_ = -1;
  Quat heading_;
};

}  // namespace
}  // namespace posebake::page

namespace posebake {

void write_run_page(Run run, const RunPage& what, OutputFile& out, Warnings& warnings) {
  page::require_bundle();
  run.carry = Carry::nothing;
  const Schedule& schedule = run.schedule;
  page::Page page(
      {what.title, what.subtitle, schedule.frame_rate, schedule.first_frame, schedule.frames(), run.graph.facing},
      what.model);
  Findings of_graph = graph_findings(run.graph);
  page::PageSink sink(run, page);
  FindingsSink watcher(run);
  std::vector<Sink*> sinks{&sink, &watcher};
  std::optional<AssertionsSink> assertions;
  // A part of a run may lack the frames that an assertion is about.
  if (schedule.frames() == schedule_of(run.timeline).frames()) {
    try {
      sinks.push_back(&assertions.emplace(run, std::array{run.timeline.assertions, what.assertions}));
    } catch (const Error& error) {
      page.notes.push_back("The assertions were not checked: " + error.diagnostic().message + '.');
    }
  }
  bake(run, sinks);
  for (const Finding& failure : assertions ? assertions->failures() : Findings()) page.add_finding(failure);
  for (const Finding& finding : merged(std::move(of_graph), watcher.findings())) page.add_finding(finding);
  page.write(sink.details(), out);
  for (const std::string& note : page.notes) warnings.push_back({"page-note", {}, note});
}

}  // namespace posebake
