#include <fmt/core.h>

#include <algorithm>

#include "bake/digest.h"
#include "formats/bake_file.h"
#include "formats/csv/writer.h"
#include "platform/depfile.h"
#include "project/scenario.h"
#include "running.h"

namespace posebake::cli {
namespace {

// Whether the option has its second value, not its default, which only some formats allow.
bool asks_for(const Arguments& arguments, const char* option, const std::vector<std::string>& values, bool allowed,
              const char* formats) {
  const bool asked = arguments.has(option) && arguments.value(option).choice(values, "choices") == 1;
  if (asked && !allowed)
    throw Error({}, fmt::format("{} {} is only for {}", option, values[1], formats),
                "remove it, or write another format");
  return asked;
}

ExportOptions export_options_of(const Arguments& arguments, Format format) {
  const bool gltf = format == Format::glb || format == Format::gltf;
  ExportOptions options;
  if (asks_for(arguments, "--units", {"m", "cm"}, !gltf, "csv, fbx and bvh")) options.units_per_metre = 100;
  if (asks_for(arguments, "--up", {"y", "z"}, !gltf, "csv, fbx and bvh")) options.up = UpAxis::z;
  if (arguments.has("--reduce")) {
    if (!gltf && format != Format::fbx)
      throw Error({}, "--reduce is only for glb, gltf and fbx", "this format holds every frame");
    options.reduce = arguments.value("--reduce").number(0);
  }
  return options;
}

void print_export_report(const ExportReport& report) {
  print_warnings(report.warnings);
  if (report.keys_before == 0) return;
  print_message(fmt::format("kept {} of {} keys; the error reached is {:.4g} mm\n", report.keys_after,
                            report.keys_before, report.error_reached * 1000));
}

int run_bake(const Arguments& arguments) {
  const bool writes = arguments.has("--out"), hashes = arguments.has("--hash");
  const std::string path = arguments.text("--out");
  if (!writes && (!hashes || arguments.has("--depfile"))) {
    throw Error({}, "bake needs -o", "name a file, as in -o out.glb, or ask only for --hash");
  }
  if (hashes && path == "-") throw Error({}, "--hash and -o - would both write to standard output", "write to a file");
  const auto format = writes ? static_cast<Format>(format_of(arguments, format_names)) : Format::csv;
  const ExportOptions options = export_options_of(arguments, format);
  const bool in_model_space = asks_for(arguments, "--space", {"local", "model"}, format == Format::csv, "csv");
  const auto depfile_style = static_cast<DepfileStyle>(
      arguments.has("--depfile-for") ? arguments.value("--depfile-for").choice({"make", "ninja"}, "styles") : 0);
  Scenario scenario = scenario_of(arguments);

  std::optional<Model> model;
  Paths missing_textures;
  if (holds_meshes(format) && !arguments.has("--no-mesh")) {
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
  run_files().check_outputs();
  for (const auto& [file, output] : outputs) file->emplace(run_files(), output);
  if (depfile) depfile->write(depfile_text(path, scenario.files, missing_textures, depfile_style));
  DigestSink digest;
  std::optional<CurveCsvSink> curve_rows;
  std::vector<Sink*> sinks;
  if (hashes) sinks.push_back(&digest);
  if (curves) sinks.push_back(&curve_rows.emplace(scenario.loaded->graph->rig, *curves));

  ExportReport report;
  {
    ProgressBar progress("frames");
    Run run = run_of(scenario, arguments, progress);
    run.in_model_space = in_model_space;
    if (out) report = bake_into(*out, format, run, model ? &*model : nullptr, options, sinks);
    if (!out) bake(run, sinks);
  }
  for (const auto& [file, output] : outputs) (*file)->finish();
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
      {"posebake bake hero.yaml sprint.yaml -o sprint.glb",
       "posebake bake hero.yaml --set speed=4 --duration 2 --hash"},
      Options{
          {"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller", Option::Count::required},
          {"TIMELINE", nullptr, "its inputs over time, YAML or CSV"},
          {"-o,--out", "FILE", "where to write; the extension picks the format, and - is standard output"},
          {"--format", "glb|gltf|fbx|bvh|csv", "the format, whatever the extension"},
          {"--hash", nullptr, "print one digest of all the poses"},
          {"--no-mesh", nullptr, "leave out the skeleton file's meshes and materials"},
          {"--space", "local|model", "in csv, transforms relative to the parent (default) or to the model"},
          {"--units", "m|cm", "the unit of length in csv, fbx and bvh (default: m)"},
          {"--up", "y|z", "the up axis in csv, fbx and bvh (default: y)"},
          {"--reduce", "METRES", "drop keys while no joint deviates by more than this"},
          {"--curves", "FILE", "also write morph weights and other named curves as csv"},
          {"--depfile", "FILE", "list the files that were read, in Make's syntax"},
          {"--depfile-for", "make|ninja", "whose escapes it has: Make's (default), or those of Ninja and CMake"}} +
          part_options() + scenario_options(),
      on_asked_threads<run_bake>};
}

}  // namespace posebake::cli
