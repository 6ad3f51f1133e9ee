#include <fmt/core.h>

#include "commands/report/diagram.h"
#include "commands/report/run_page.h"
#include "running.h"

namespace posebake::cli {
namespace {

enum class ReportFormat { html, dot, mmd };

void write_diagram(const Arguments& arguments, ReportFormat format) {
  const std::shared_ptr<const LoadedGraph> loaded = graph_of(arguments, true);
  print_warnings(loaded->warnings);
  print_warnings(loaded->missing);
  const Graph& graph = *loaded->graph;
  const bool dot = format == ReportFormat::dot;
  Warnings warnings;
  write_file(run_files(), add_output(arguments, "--out", dot ? "dot" : "mmd"),
             dot ? graphviz_of(graph) : mermaid_of(graph, warnings));
  print_warnings(warnings);
}

void write_page(const Arguments& arguments) {
  Scenario scenario = scenario_of(arguments);
  Warnings warnings;
  const Model model = arguments.has("--no-mesh") ? Model{} : scenario.loaded->skeleton->model(warnings, scenario.files);
  const auto file_name = [&](const char* name) {
    return std::filesystem::path(arguments.text(name)).filename().string();
  };
  OutputFile out(run_files(), add_output(arguments, "--out", "html"));
  {
    ProgressBar progress("frames");
    write_run_page(run_of(scenario, arguments, progress), {file_name("GRAPH"), file_name("TIMELINE"), &model}, out,
                   warnings);
  }
  out.commit();
  print_warnings(warnings);
}

int run_report(const Arguments& arguments) {
  const std::string path = arguments.text("--out");
  const auto format = static_cast<ReportFormat>(format_of(arguments, {"html", "dot", "mmd"}));
  if (format == ReportFormat::html) {
    write_page(arguments);
  } else {
    write_diagram(arguments, format);
  }
  if (path != "-") print_status("wrote " + path);
  return done;
}

}  // namespace

Command report_command() {
  return {
      "report",
      "Write a run as one HTML page to play and scrub, or a graph as a diagram",
      {"posebake report hero.yaml sprint.yaml -o sprint.html", "posebake report hero.yaml -o hero.dot"},
      Options{
          {"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller", Option::Count::required},
          {"TIMELINE", nullptr, "its inputs over time, YAML or CSV; a diagram needs none"},
          {"-o,--out", "FILE", "where to write: .html, .dot for Graphviz or .mmd for Mermaid; - is standard output",
           Option::Count::required},
          {"--format", "html|dot|mmd", "the format, whatever the extension"},
          {"--no-mesh", nullptr, "show the skeleton only"},
          {"--from", "SECONDS", "show only from this time, or from a frame, as in 120f"},
          {"--to", "SECONDS", "show only up to this time or frame"}} +
          scenario_options(),
      on_asked_threads<run_report>};
}

}  // namespace posebake::cli
