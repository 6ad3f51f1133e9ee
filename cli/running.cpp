#include "running.h"

#include <fmt/core.h>

#include <utility>

#include "base/map_with.h"
#include "base/text.h"
#include "formats/scene/source_space.h"
#include "platform/machine.h"
#include "project/includes.h"
#include "project/input_survey.h"
#include "project/output_options.h"
#include "text/yaml.h"

namespace posebake::cli {
namespace {

// INPUT=VALUE. A vector or a rotator may be written with or without its brackets.
Value::Entry read_setting(const std::string& text) {
  const size_t equals = text.find('=');
  const Value name = Value::scalar(text.substr(0, equals), Place::of_file("--set"));
  if (equals == std::string::npos) name.fail(fmt::format("\"{}\" has no value", text), "write --set INPUT=VALUE");
  const std::string value(trimmed(std::string_view(text).substr(equals + 1)));
  const bool bare_list = split(value, ',').size() == 3 && value.find_first_of("[{") == std::string::npos;
  return {name, parse_argument("--set", bare_list ? '[' + value + ']' : value)};
}

std::vector<Value::Entry> settings_of(const Arguments& arguments) {
  std::vector<Value::Entry> settings;
  for (const std::string& setting : arguments.all("--set")) settings.push_back(read_setting(setting));
  return settings;
}

}  // namespace

Options reader_options() {
  return {{"--importer", "exact|assimp", "where keys come from: the file's own records (default), or Assimp"},
          {"--allow-outside-files", nullptr, "let a scene use buffers and textures from outside its own folder"}};
}

Options import_options() {
  return reader_options() +
         Options{{"--source-units", "UNIT", "m, cm, mm, in or metres per unit, in place of the file's or a guess"},
                 {"--source-up", "y|z", "the up axis, in place of the file's or a guess"}};
}

Options machine_options() {
  return {{"--threads", "N", "how many threads to use (default: one for each core that the process may use)"},
          {"--simd", "NAME", "auto (default), scalar, or an instruction set such as avx2; all give the same bytes"}};
}

Options graph_file_options() {
  return {{"--skeleton", "FILE", "the character, in place of the graph's or where an engine's graph names none"},
          {"--search-path", "DIR", "a further folder to look for a graph's files in", Option::Count::any}};
}

Options graph_options() {
  return Options{{"--output", "POSE", "run this node or clip alone, in place of the graph's output"}} +
         graph_file_options() + reader_options() + machine_options();
}

Options scenario_options() {
  return Options{{"--fps", "N", "frames a second, such as 30, 29.97 or 30000/1001"},
                 {"--duration", "SECONDS", "how long to run"},
                 {"--tick-rate", "N", "how often the graph advances, a second (default: the frame rate)"},
                 {"--set", "INPUT=VALUE", "hold an input at a value, or override a constant", Option::Count::any}} +
         graph_options();
}

ImportOptions import_options_of(const Arguments& arguments) {
  ImportOptions options{.allow_outside_files = arguments.has("--allow-outside-files")};
  options.importer_was_asked_for = arguments.has("--importer");
  if (options.importer_was_asked_for) options.importer = read_importer(arguments.value("--importer"));
  options.space = read_source_space(arguments.value("--source-units"), arguments.value("--source-up"));
  return options;
}

Paths search_paths_of(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.all("--search-path");
  return {folders.begin(), folders.end()};
}

const Kernels& kernels_of(const Arguments& arguments) {
  return find_kernels(arguments.has("--simd") ? arguments.text("--simd") : "auto");
}

int threads_of(const Arguments& arguments) {
  const int asked = arguments.has("--threads") ? arguments.value("--threads").integer(0, 1024) : 0;
  return asked > 0 ? asked : default_threads();
}

std::shared_ptr<const LoadedGraph> graph_of(const Arguments& arguments, bool logic_will_do) {
  if (arguments.may_write) {
    survey_documents(run_files(), {arguments.text("GRAPH"), arguments.text("TIMELINE")}, search_paths_of(arguments),
                     import_options_of(arguments));
    if (arguments.has("--skeleton"))
      survey_scenes(run_files(), {arguments.text("--skeleton")}, import_options_of(arguments));
  }
  Importing importing(search_paths_of(arguments), import_options_of(arguments));
  return graph_at(arguments.text("GRAPH"), importing, arguments, logic_will_do);
}

GraphChanges graph_changes_of(const Arguments& arguments) {
  GraphChanges changes{{}, arguments.value("--output")};
  for (const char* option : {"--skeleton", "--silence"}) {
    const Place place = Place::of_file(option);
    for (const std::string& text : arguments.all(option))
      changes.keys = laid_over(changes.keys, map_with(option + 2, Value::scalar(text, place)));
  }
  return changes;
}

std::shared_ptr<const LoadedGraph> graph_at(const std::filesystem::path& graph, Importing& importing,
                                            const Arguments& arguments, bool logic_will_do) {
  GraphChanges changes = graph_changes_of(arguments);
  changes.constants = constants_among(settings_of(arguments), graph, importing, changes.keys);
  changes.logic_will_do = logic_will_do;
  return std::make_shared<LoadedGraph>(load_graph(graph, importing, changes));
}

ScenarioRequest request_of(const Arguments& arguments) {
  ScenarioRequest request{arguments.text("TIMELINE"), arguments.value("--fps"), arguments.value("--tick-rate"),
                          arguments.value("--duration")};
  read_pose_options(output_keys_of(arguments), request);
  request.set = settings_of(arguments);
  return request;
}

bool has_length(const Arguments& arguments) {
  return arguments.has("TIMELINE") || arguments.has("--duration") || arguments.has("--cycles");
}

Scenario scenario_of(const Arguments& arguments, bool needs_length) {
  const std::shared_ptr<const LoadedGraph> loaded = graph_of(arguments);
  print_warnings(loaded->warnings);
  Scenario scenario(loaded, request_of(arguments));
  print_warnings(scenario.warnings);
  // A run of the whole graph checks every clip, so a depfile must list them all.
  if (!arguments.has("--output")) {
    const Paths used = std::exchange(scenario.files, loaded->named_files);
    for (const std::filesystem::path& file : used) add_path(scenario.files, file);
  }
  if (needs_length && !has_length(arguments)) {
    print_diagnostic(
        {"single-frame", {}, "with no timeline and no duration, the run is a single frame", "add --duration SECONDS"},
        "warning");
  }
  return scenario;
}

Run run_of(const Scenario& scenario, const Arguments& arguments, ProgressBar& progress) {
  Run run = scenario.run();
  run.kernels = &kernels_of(arguments);
  run.progress = [&progress](int64_t finished, int64_t of) { progress.show(finished, of); };
  return run;
}

size_t format_of(const Arguments& arguments, const std::vector<std::string>& formats) {
  if (arguments.has("--format")) return arguments.value("--format").choice(formats, "formats");
  return format_by_extension(arguments.text("--out"), formats, "add --format with");
}

}  // namespace posebake::cli
