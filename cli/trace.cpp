#include "commands/trace/trace.h"

#include <fmt/core.h>

#include "base/text.h"
#include "running.h"

namespace posebake::cli {
namespace {

int run_trace(const Arguments& arguments) {
  const std::string path = arguments.text("--out");
  const bool plain_pipe = path == "-" && !arguments.has("--format");
  const auto format =
      plain_pipe ? TraceFormat::jsonl : static_cast<TraceFormat>(format_of(arguments, {"jsonl", "csv"}));
  std::vector<Value> only;
  for (const std::string& list : arguments.all("--only")) {
    for (const std::string_view field : split(list, ',')) {
      only.push_back(Value::scalar(std::string(trimmed(field)), Place::of_file("--only")));
    }
  }
  const Scenario scenario = scenario_of(arguments);
  OutputFile out(run_files(), add_output(arguments, "--out", format == TraceFormat::csv ? "csv" : "jsonl"));
  {
    ProgressBar progress("frames");
    TraceSink sink(*scenario.loaded->graph, format, only, out);
    bake(run_of(scenario, arguments, progress), sink);
  }
  out.commit();
  if (path != "-") print_status(fmt::format("wrote {} frames to {}", scenario.schedule.frames(), path));
  return done;
}

}  // namespace

Command trace_command() {
  return {
      "trace",
      "Run a graph and write what it did on every frame",
      {"posebake trace hero.yaml sprint.yaml -o sprint.jsonl",
       "posebake trace hero.yaml sprint.yaml -o - --format csv --only speed,body.state,events"},
      Options{
          {"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller", Option::Count::required},
          {"TIMELINE", nullptr, "its inputs over time, YAML or CSV"},
          {"-o,--out", "FILE", "where to write, .jsonl or .csv; - is standard output", Option::Count::required},
          {"--format", "jsonl|csv", "the format, whatever the extension"},
          {"--only", "FIELDS", "just these fields, with commas between; * matches any text", Option::Count::any}} +
          part_options() + scenario_options(),
      on_asked_threads<run_trace>};
}

}  // namespace posebake::cli
