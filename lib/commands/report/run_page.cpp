#include "commands/report/run_page.h"

#include <fmt/core.h>

#include <map>
#include <tuple>
#include <utility>

#include "analysis/assertions.h"
#include "commands/check/check.h"
#include "commands/report/run_columns.h"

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
    const auto [kind, is_new] = indices_.try_emplace(
        {event.type, event.node->id, event.name, event.source, event.route}, static_cast<int32_t>(indices_.size()));
    entries_.insert(entries_.end(), {row, kind->second});
    if (is_new) kinds_.emplace_back(event_json(event));
  }

  JsonValue json() const { return JsonObject().add("kinds", kinds_).add("entries", json_list(entries_)); }

 private:
  std::map<std::tuple<EventType, int, std::string_view, std::string_view, const Route*>, int32_t> indices_;
  JsonList kinds_;
  std::vector<int32_t> entries_;  // a row and a kind for each
  bool full_ = false;
};

class PageSink : public Sink {
 public:
  PageSink(const Run& run, Page& page)
      : first_frame_(run.schedule.first_frame), page_(page), columns_(run.graph, run.schedule.frame_rate, page) {}

  Needs needs() const override { return {.signs = true, .reports = true}; }

  void consume(std::span<const Frame> frames, std::string_view /*encoded*/) override {
    for (const Frame& frame : frames) {
      columns_.record(frame);
      for (const Event& event : frame.events)
        events_.record(static_cast<int32_t>(frame.index - first_frame_), event, page_);
      page_.end_frame();
    }
  }

  JsonObject details() const { return columns_.details().add("events", events_.json()); }

 private:
  int64_t first_frame_;
  Page& page_;
  RunColumns columns_;
  EventLog events_;
};

}  // namespace
}  // namespace posebake::page

namespace posebake {

page::PageData run_page_data(Run run, const RunPage& what, Warnings& warnings) {
  run.carry = Carry::nothing;
  const Schedule& schedule = run.schedule;
  page::Page page(
      {what.title, what.subtitle, schedule.frame_rate, schedule.first_frame, schedule.frames(), run.graph.facing},
      what.model);
  Findings of_graph = merged(graph_findings(run.graph), warning_findings(run.graph, what.load_warnings));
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
  page::PageData data = page.finish(sink.details());
  for (const std::string& note : page.notes) warnings.push_back({"page-note", {}, note});
  return data;
}

void write_run_page(const Run& run, const RunPage& what, OutputFile& out, Warnings& warnings) {
  page::require_bundle();
  run_page_data(run, what, warnings).write(out);
}

}  // namespace posebake
