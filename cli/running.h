#pragma once

#include "command.h"
#include "console.h"
#include "outputs.h"
#include "platform/output_path.h"
#include "project/scenario.h"

// The options that several commands share, and what they mean.
namespace posebake::cli {

Options reader_options();      // --importer, --allow-outside-files
Options import_options();      // those, --source-units and --source-up: for commands that take a scene
Options machine_options();     // --threads, --simd
Options graph_file_options();  // --skeleton, --search-path
Options graph_options();       // those, the reader's, the machine's and --output
Options scenario_options();    // all of those, --fps, --duration, --tick-rate and --set

ImportOptions import_options_of(const Arguments& arguments);
Paths search_paths_of(const Arguments& arguments);
const Kernels& kernels_of(const Arguments& arguments);

// --threads, or what a container's quota allows. 0 is one for each core.
int threads_of(const Arguments& arguments);

// Runs a command on that many threads.
template <int (*run)(const Arguments&)>
int on_asked_threads(const Arguments& arguments) {
  int status = done;
  on_threads(threads_of(arguments), [&] { status = run(arguments); });
  return status;
}

// All but the constants, which only the graph can tell from inputs.
GraphChanges graph_changes_of(const Arguments& arguments);

// These read GRAPH and TIMELINE. They leave the warnings to the caller.
std::shared_ptr<const LoadedGraph> graph_of(const Arguments& arguments, bool logic_will_do = false);
std::shared_ptr<const LoadedGraph> graph_at(const std::filesystem::path& graph, Importing& importing,
                                            const Arguments& arguments, bool logic_will_do);
ScenarioRequest request_of(const Arguments& arguments);

// Both, with their warnings printed.
Scenario scenario_of(const Arguments& arguments, bool needs_length = true);

// Whether a timeline, --duration or --cycles says how long the run is.
bool has_length(const Arguments& arguments);

Run run_of(const Scenario& scenario, const Arguments& arguments, ProgressBar& progress);

// The index among `formats` of --format, or else of the extension of -o.
size_t format_of(const Arguments& arguments, const std::vector<std::string>& formats);

}  // namespace posebake::cli
