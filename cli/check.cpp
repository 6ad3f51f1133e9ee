#include "commands/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/assertions.h"
#include "base/path_text.h"
#include "commands/check/formats.h"
#include "platform/file_system.h"
#include "project/graph_search.h"
#include "running.h"
#include "text/wording.h"

namespace posebake::cli {
namespace {

enum class FindingsFormat { text, json, sarif };

FindingsFormat findings_format_of(const Arguments& arguments) {
  if (arguments.has("--json") && arguments.has("--sarif")) {
    throw Error({}, "--json and --sarif cannot be used together", "remove one of them");
  }
  return arguments.has("--json")    ? FindingsFormat::json
         : arguments.has("--sarif") ? FindingsFormat::sarif
                                    : FindingsFormat::text;
}

struct CheckArguments : Arguments {
  std::shared_ptr<const SourceFile> timeline_text = {};  // if it was read to tell it from a graph
};

// Of the files that were given, the last is the timeline unless it is a graph, a folder, or the only one.
CheckArguments with_timeline_apart(const Arguments& given) {
  CheckArguments arguments{given};
  std::shared_ptr<const SourceFile> text;
  std::vector<std::string>& files = arguments.given["GRAPH"];
  if (files.size() > 1 && !is_folder(files.back()) && !is_graph_file(files.back(), text)) {
    arguments.timeline_text = text;
    arguments.given["TIMELINE"] = {files.back()};
    files.pop_back();
  }
  return arguments;
}

Paths graphs_to_check(const Arguments& arguments, const Importing& importing) {
  Paths graphs;
  for (const std::string& given : arguments.all("GRAPH")) {
    const Paths found = is_folder(given) ? graphs_under(given, importing) : Paths{given};
    if (found.empty()) {
      throw Error(Place::of_file(given), "this folder has no graph",
                  "looked for YAML graphs, Godot scenes with an AnimationTree, and Unity controllers");
    }
    graphs.insert(graphs.end(), found.begin(), found.end());
  }
  return graphs;
}

// Adds to `findings` as it goes, so that those of the graph are kept if the run stops.
void gather_findings(const std::filesystem::path& path, Importing& importing, const CheckArguments& arguments,
                     Findings& findings) {
  const std::shared_ptr<const LoadedGraph> loaded = graph_at(path, importing, arguments, true);
  const Graph& graph = *loaded->graph;
  findings = merged(graph_findings(graph), warning_findings(graph, loaded->warnings));
  findings = merged(findings, warning_findings(graph, loaded->missing));
  // The rest of the graph is left out on purpose.
  if (arguments.has("--output")) std::erase_if(findings, [](const Finding& f) { return f.code == "unused-node"; });
  ScenarioRequest request = request_of(arguments);
  request.timeline_text = arguments.timeline_text;
  const Scenario scenario(loaded, request);
  if (!has_length(arguments)) return;
  findings = merged(findings, warning_findings(graph, scenario.warnings));
  ProgressBar progress("frames");
  const Run run = run_of(scenario, arguments, progress);
  FindingsSink faults(run);
  AssertionsSink assertions(run, {&scenario.timeline.assertions, 1});
  bake(run, std::array<Sink*, 2>{&faults, &assertions});
  findings = merged(merged(findings, faults.findings()), assertions.failures());
}

std::string counted_findings(const Findings& findings, Severity severity) {
  const auto count =
      std::count_if(findings.begin(), findings.end(), [&](const Finding& f) { return f.severity == severity; });
  return counted(count, name_of(severity));
}

void print_findings(const Findings& findings, FindingsFormat format, const std::string& first_graph) {
  if (format != FindingsFormat::text)
    return print(format == FindingsFormat::json ? findings_as_json(findings)
                                                : findings_as_sarif(findings, first_graph));
  std::string text;
  for (const Finding& finding : findings) text += finding.render(name_of(finding.severity));
  print(text);
}

// The findings of several graphs. What two of them share through a file is said once.
class FindingsOfAll {
 public:
  void add(const Findings& of_graph) {
    std::set<std::string> own;
    for (const Finding& finding : of_graph) {
      std::string identity = finding.place.to_string() + finding.headline();
      if (!earlier_.contains(identity)) findings.push_back(finding);
      own.insert(std::move(identity));
    }
    earlier_.merge(own);
  }

  Findings findings;

 private:
  std::set<std::string> earlier_;
};

int run_check(const Arguments& given) {
  const CheckArguments arguments = with_timeline_apart(given);
  const FindingsFormat format = findings_format_of(arguments);
  Importing importing(search_paths_of(arguments), import_options_of(arguments));
  const Paths graphs = graphs_to_check(arguments, importing);
  FindingsOfAll all;
  std::vector<Diagnostic> errors;
  for (const std::filesystem::path& graph : graphs) {
    Findings findings;
    try {
      gather_findings(graph, importing, arguments, findings);
    } catch (const Error& error) {
      if (error.fault() != Fault::input) throw;
      const Diagnostic& cause = errors.emplace_back(error.diagnostic());
      if (format != FindingsFormat::text)
        findings.push_back(make_finding({bad_input_code, cause.place, cause.message, cause.remedy}));
    }
    all.add(findings);
  }
  Findings& findings = all.findings;
  if (arguments.has("--strict")) make_strict(findings);
  print_findings(findings, format, path_text(graphs[0]));
  for (const Diagnostic& error : errors) print_diagnostic(error, "error");
  if (!errors.empty()) {
    if (graphs.size() > 1)
      print_status(fmt::format("{} of {} could not be checked", errors.size(), counted(graphs.size(), "graph")));
    return static_cast<int>(Fault::input);
  }
  print_status(fmt::format("{}, {}, {}{}", counted_findings(findings, Severity::error),
                           counted_findings(findings, Severity::warning), counted_findings(findings, Severity::note),
                           graphs.size() > 1 ? fmt::format(" in {} graphs", graphs.size()) : ""));
  return has_fault(findings) ? found_something : done;
}

}  // namespace

Command check_command() {
  return {"check",
          "Find faults in a graph, and in a run of it",
          {"posebake check hero.yaml", "posebake check hero.yaml sprint.yaml --sarif > findings.sarif",
           "posebake check Assets"},
          Options{{"GRAPH", nullptr,
                   "graphs or folders of them, and then a timeline; with that or --duration, the run is checked too",
                   Option::Count::at_least_one},
                  {"--silence", "CODE", "do not report findings of this code", Option::Count::any},
                  {"--strict", nullptr, "make warnings of the notes that are faults, and of warnings from loading"},
                  {"--json", nullptr, "print the findings as JSON"},
                  {"--sarif", nullptr, "print the findings as SARIF 2.1.0"}} +
              scenario_options(),
          on_asked_threads<run_check>};
}

}  // namespace posebake::cli
