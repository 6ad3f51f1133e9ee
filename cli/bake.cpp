#include <fmt/core.h>

#include <algorithm>

#include "bake/digest.h"
#include "formats/bake_file.h"
#include "formats/csv/writer.h"
#include "platform/depfile.h"
#include "project/output_options.h"
#include "running.h"

namespace posebake::cli {
namespace {

int run_bake(const Arguments& arguments) {
  const bool writes = arguments.has("--out"), hashes = arguments.has("--hash");
  const std::string path = arguments.text("--out");
  if (!writes && (!hashes || arguments.has("--depfile"))) {
    throw Error({}, "bake needs -o", "name a file, as in -o out.glb, or ask only for --hash");
  }
  if (hashes && path == "-") throw Error({}, "--hash and -o - would both write to standard output", "write to a file");
  const auto format = writes ? static_cast<Format>(format_of(arguments, format_names)) : Format::csv;
  const OutputSettings settings(output_keys_of(arguments), format);
  Scenario scenario = scenario_of(arguments);

  std::optional<Model> model;
  Paths missing_textures;
  if (settings.with_mesh) {
    Warnings warnings;
    model = scenario.loaded->skeleton->model(warnings, scenario.files);
    print_warnings(warnings);
    if (std::ranges::count(warnings, std::string_view("texture-left-out"), &Diagnostic::code) > 0)
      missing_textures = run_files().missing_inputs();
  }
  // Every file is opened before the work, and none replaces an old one until all are whole.
  std::optional<OutputFile> out, curves, depfile;
  std::vector<std::pair<std::optional<OutputFile>*, Output>> outputs;
  const auto add = [&](std::optional<OutputFile>& file, const char* option, const std::string& extension) {
    if (arguments.has(option)) outputs.emplace_back(&file, add_output(arguments, option, extension));
  };
  add(depfile, "--depfile", "d");
  add(curves, "--curves", "csv");
  add(out, "--out", format_names[static_cast<size_t>(format)]);
  const std::vector<Output> companions = writes ? companions_of(format, outputs.back().second) : std::vector<Output>();
  for (const Output& companion : companions) run_files().add_output(companion);
  run_files().check_outputs();
  for (const auto& [file, output] : outputs) file->emplace(run_files(), output);
  if (depfile) {
    for (const std::filesystem::path& folder : run_files().folders_of_globs()) add_path(scenario.files, folder);
    depfile->write(depfile_text(path, scenario.files, missing_textures, settings.depfile_style));
  }
  DigestSink digest;
  std::optional<CurveCsvSink> curve_rows;
  std::vector<Sink*> sinks;
  if (hashes) sinks.push_back(&digest);
  if (curves) sinks.push_back(&curve_rows.emplace(scenario.loaded->graph->rig, *curves));

  ExportReport report;
  {
    ProgressBar progress("frames");
    const Run run = settings.applied_to(run_of(scenario, arguments, progress));
    if (out) report = bake_into(*out, format, run, model ? &*model : nullptr, settings.writing_for(scenario), sinks);
    if (!out) bake(run, sinks);
  }
  for (const auto& [file, output] : outputs) (*file)->finish();
  write_companions(run_files(), companions, report);
  for (const auto& [file, output] : outputs) (*file)->commit();
  print_export_report(report);
  if (hashes) print(digest_text(digest.digest()) + '\n');
  if (writes && path != "-") print_status(fmt::format("wrote {} frames to {}", scenario.schedule.frames(), path));
  return done;
}

}  // namespace

Command bake_command() {
  return {
      "bake",
      "Run a graph and write the animation",
      {"posebake bake hero.yaml sprint.yaml -o sprint.glb", "posebake bake hero.yaml --set speed=4 --duration 2 --hash",
       "posebake bake hero.yaml --set speed=2.5 --cycles 1 --take Jog --units cm -o jog.fbx"},
      Options{
          {"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller", Option::Count::required},
          {"TIMELINE", nullptr, "its inputs over time, YAML or CSV"},
          {"-o,--out", "FILE", "where to write; the extension picks the format, and - is standard output"},
          {"--hash", nullptr, "print one digest of all the poses"}} +
          file_options() + part_options() + scenario_options(),
      on_asked_threads<run_bake>};
}

}  // namespace posebake::cli
