#include "commands/explore/explore.h"

#include <fmt/core.h>

#include <algorithm>

#include "engines/engines.h"
#include "folders.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"
#include "platform/system.h"
#include "project/manifest.h"
#include "running.h"
#include "text/wording.h"

namespace posebake::cli {
namespace {

bool is_explored_file(const std::filesystem::path& path) {
  return path.extension() == ".yaml" &&
         start_of_file(path).starts_with(Exploration::mark.substr(0, Exploration::mark.size() - 1));
}

// The stems of the YAML files that are the user's.
std::set<std::string> users_files(const std::filesystem::path& folder) {
  std::set<std::string> stems;
  for (const std::filesystem::path name : list_folder_if_readable(folder).files) {
    if (name.extension() == ".yaml" && !is_explored_file(folder / name)) stems.insert(name.stem().string());
  }
  return stems;
}

// The jobs of the earlier manifest whose timelines the user has since taken over.
std::vector<std::string> kept_jobs(const std::filesystem::path& manifest, const std::set<std::string>& users) {
  std::vector<std::string> kept;
  if (users.empty() || !is_explored_file(manifest)) return kept;
  const ReadingOutput reading(manifest);
  const Manifest earlier(manifest, {});
  for (const Job& job : earlier.jobs()) {
    if (users.contains(job.name)) kept.push_back(job.name);
  }
  return kept;
}

// Only files of an earlier exploration are replaced or removed.
void replace_explored_files(const std::filesystem::path& folder,
                            const std::map<std::filesystem::path, std::string>& files) {
  for (const auto& [path, text] : files) {
    if (!path_exists(path) || is_explored_file(path)) continue;
    throw Error(Place::of_file(path.string()), "this file is in the way, and `explore` did not write it",
                "move it, or choose another folder");
  }
  const auto output = [](const std::filesystem::path& path) { return Output{path, "a file of `explore`", "yaml"}; };
  for (const auto& [path, text] : files) run_files().add_output(output(path));
  run_files().check_outputs();
  for (const auto& [path, text] : files) write_file(run_files(), output(path), text);
  for (const std::string& name : list_folder(folder).files) {
    if (!files.contains(folder / name) && is_explored_file(folder / name)) run_files().remove(folder / name);
  }
}

Constants overridden_constants(const Scenario& scenario, const Arguments& arguments) {
  const Constants& all = scenario.loaded->graph->program.constants();
  Constants overridden;
  const ScenarioRequest request = request_of(arguments);
  for (const Value::Entry& setting : request.set) {
    if (const auto constant = all.find(setting.name()); constant != all.end()) overridden.insert(*constant);
  }
  return overridden;
}

int run_explore(const Arguments& arguments) {
  const std::filesystem::path folder = folder_of(arguments), manifest = folder / "manifest.yaml";
  ExploreOptions options{.kernels = &kernels_of(arguments), .taken_names = users_files(folder)};
  if (arguments.has("--seed")) options.seed = arguments.value("--seed").integer(0, INT32_MAX);
  if (arguments.has("--effort")) options.effort = arguments.value("--effort").integer(1, 1000);
  const Scenario scenario(graph_of(arguments, true), request_of(arguments));
  print_warnings(scenario.loaded->warnings);
  print_warnings(scenario.loaded->missing);
  const Exploration exploration(scenario, options);

  std::map<std::filesystem::path, std::string> files;
  const GraphAddress graph(arguments.text("GRAPH"));
  const std::string skeleton = arguments.has("--skeleton") ? path_from(folder, arguments.text("--skeleton")) : "";
  files[manifest] =
      exploration.manifest(graph.in(path_from(folder, graph.file)), skeleton, arguments.text("--output"),
                           kept_jobs(manifest, options.taken_names), overridden_constants(scenario, arguments));
  std::vector<std::vector<std::string>> rows;
  std::string problems;
  for (const FoundTimeline& found : exploration.timelines) {
    const std::filesystem::path path = folder / (found.name + ".yaml");
    files[path] = found.yaml;
    rows.push_back({found.name + ".yaml", found.purpose + (found.bakes ? "" : "; not in the manifest")});
    if (!found.fault) continue;
    Diagnostic fault = *found.fault;
    fault.remedy += fmt::format("\n{} shows it", shell_word(path));
    problems += fault.render("warning");
  }
  for (const Diagnostic& part : exploration.unreached) problems += part.render("warning");
  replace_explored_files(folder, files);

  std::string next = "posebake verify " + shell_word(manifest) + " --update";
  for (const std::filesystem::path& path : search_paths_of(arguments)) next += " --search-path " + shell_word(path);
  const std::string summary = exploration.coverage.summary();
  print(fmt::format("{}{}{} in {}:\n{}\nCoverage: {}\n{} their poses as goldens with:\n  {}\n", problems,
                    problems.empty() ? "" : "\n", counted(rows.size(), "timeline"), shell_word(folder),
                    aligned(rows, "  "), summary.empty() ? "the graph has no states, samples or montages" : summary,
                    scenario.loaded->missing.empty() ? "Keep" : "Only the logic ran. Once nothing is missing, keep",
                    next));
  return problems.empty() ? done : found_something;
}

}  // namespace

Command explore_command() {
  return {"explore",
          "Search for timelines that cover a graph, and for ones that break it",
          {"posebake explore hero.yaml -o suite", "posebake explore hero.yaml -o suite --seed 7 --effort 10"},
          Options{{"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller",
                   Option::Count::required},
                  {"-o,--out", "DIR", "the folder for the timelines and manifest.yaml", Option::Count::required},
                  {"--seed", "N", "the same seed gives the same files (default: 1)"},
                  {"--effort", "N", "try N times as long before giving up (default: 1)"}} +
              scenario_options(),
          on_asked_threads<run_explore>};
}

}  // namespace posebake::cli
