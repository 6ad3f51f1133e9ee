#include "project/output_options.h"

#include <fmt/core.h>

#include "base/text.h"

namespace posebake {
namespace {

using Shapes = OutputOption::Shapes;

constexpr OutputOption output_table[] = {
    {"--format",
     "glb|gltf|fbx|bvh|csv|exr",
     {"format", "'glb'|'gltf'|'fbx'|'bvh'|'csv'|'exr'", "the format (default: the file's extension; in a folder, glb)"},
     Shapes::file},
    {"--take",
     "NAME",
     {"take", "text", "the take's name in the file (default: baked); in a batch, {name} is the job's"},
     Shapes::take},
    {"--no-mesh", nullptr, {"no_mesh", "bool", "leave out the skeleton file's meshes and materials"}, Shapes::file},
    {"--space",
     "local|model",
     {"space", "'local'|'model'", "in csv, transforms relative to the parent (default) or to the model"},
     Shapes::take},
    {"--units", "m|cm", {"units", "'m'|'cm'", "the unit of length in csv, fbx and bvh (default: m)"}, Shapes::file},
    {"--up", "y|z", {"up", "'y'|'z'", "the up axis in csv, fbx and bvh (default: y)"}, Shapes::file},
    {"--reduce",
     "METRES",
     {"reduce", "number", "drop keys while no joint deviates by more than this many metres"},
     Shapes::file},
    {"--events", nullptr, {"events", "bool", "in fbx, write the events as a property of the root bone"}, Shapes::file},
    {"--crowd",
     "matrices|vertices",
     {"crowd", "'matrices'|'vertices'", "in exr, skinning matrices (default), or skinned positions and normals"},
     Shapes::file},
    {"--curves", "FILE", {"curves", "text", "also write morph weights and other named curves as csv"}, Shapes::take},
    {"--depfile", "FILE", {"depfile", "text", "list the files that were read, in Make's syntax"}, Shapes::file},
    {"--depfile-for",
     "make|ninja",
     {"depfile_for", "'make'|'ninja'", "whose escapes it has: Make's (default), or those of Ninja and CMake"},
     Shapes::file},
    {"--cycles",
     "N",
     {"cycles", "integer", "in place of a duration, this many cycles of the heaviest player; a loop closes on a frame"},
     Shapes::poses},
    {"--from",
     "SECONDS",
     {"from", "number|text", "write only from this time, or from a frame, as in 120f"},
     Shapes::poses},
    {"--to", "SECONDS", {"to", "number|text", "write only up to this time or frame"}, Shapes::poses},
    {"--in-place", nullptr, {"in_place", "bool", "leave the root motion out of the pose"}, Shapes::poses},
    {"--in-world", nullptr, {"in_world", "bool", "also move the pose by the graph's actor"}, Shapes::poses},
    {"--root",
     "JOINT",
     {"root", "text", "the joint that carries the root motion, in place of the top one"},
     Shapes::poses}};

Keys keys_of_output_table() {
  Keys keys{"an output", {}};
  keys.own.reserve(std::size(output_table));
  for (const OutputOption& option : output_table) keys.own.push_back(option.key);
  return keys;
}

// As the user wrote it.
std::string option_name(const Value& value, const char* key) {
  return is_from_command_line(value) ? value.place().file_name() : fmt::format("`{}`", key);
}

[[noreturn]] void refuse_option(const Value& value, std::string message, std::string remedy) {
  throw Error(is_from_command_line(value) ? Place{} : value.place(), std::move(message), std::move(remedy));
}

void refuse_both(const Value& one, const char* its_key, const Value& other, const char* other_key) {
  if (one.is_null() || other.is_null()) return;
  refuse_option(
      other, fmt::format("{} and {} cannot be used together", option_name(one, its_key), option_name(other, other_key)),
      "remove one of them");
}

// Whether the option has its second value, not its default, which only some formats allow.
bool asks_for_second(const Fields& keys, const char* key, const std::vector<std::string>& values, bool allowed,
                     const char* formats) {
  const bool asked = keys.find(key) != nullptr && keys[key].choice(values, "choices") == 1;
  if (asked && !allowed) {
    refuse_option(keys[key], fmt::format("{} {} is only for {}", option_name(keys[key], key), values[1], formats),
                  "remove it, or write another format");
  }
  return asked;
}

}  // namespace

std::span<const OutputOption> output_options() { return output_table; }

const Keys output_keys = keys_of_output_table();

void read_pose_options(const Fields& keys, ScenarioRequest& request) {
  const auto if_true = [&](const char* key) { return keys.flag(key, false) ? keys[key] : Value(); };
  request.from = keys["from"];
  request.to = keys["to"];
  request.cycles = keys["cycles"];
  request.root = keys["root"];
  request.in_place = if_true("in_place");
  request.in_world = if_true("in_world");
  refuse_both(request.in_place, "in_place", request.in_world, "in_world");
  if (is_from_command_line(request.duration)) refuse_both(request.duration, "duration", request.cycles, "cycles");
}

OutputSettings::OutputSettings(const Fields& keys, Format its_format)
    : format(its_format), with_mesh(holds_meshes(format) && !keys.flag("no_mesh", false)) {
  const bool gltf = format == Format::glb || format == Format::gltf;
  const bool any_space = !gltf && format != Format::exr;
  if (asks_for_second(keys, "units", {"m", "cm"}, any_space, "csv, fbx and bvh")) writing.units_per_metre = 100;
  if (asks_for_second(keys, "up", {"y", "z"}, any_space, "csv, fbx and bvh")) writing.up = UpAxis::z;
  in_model_space = asks_for_second(keys, "space", {"local", "model"}, format == Format::csv, "csv");
  if (asks_for_second(keys, "crowd", {"matrices", "vertices"}, format == Format::exr, "exr"))
    writing.crowd = CrowdTexture::vertices;
  writing.events = keys.flag("events", false);
  if (writing.events && !holds_takes(format)) {
    refuse_option(keys["events"], option_name(keys["events"], "events") + " is not for csv and bvh, which hold none",
                  "write another format, or a trace beside it");
  }
  if (const Value* reduce = keys.find("reduce")) {
    if (!gltf && format != Format::fbx) {
      refuse_option(*reduce, option_name(*reduce, "reduce") + " is only for glb, gltf and fbx",
                    "this format holds every frame");
    }
    writing.reduce = reduce->number(0);
  }
  if (const Value* name = keys.find("take")) {
    take = valid_utf8(name->text());
    if (take.empty() || printable(take) != take)
      name->fail("a take's name is empty or has a control character", "is a variable of the script unset?");
  }
  if (const Value* style = keys.find("depfile_for"))
    depfile_style = static_cast<DepfileStyle>(style->choice({"make", "ninja"}, "styles"));
}

ExportOptions OutputSettings::writing_for(const Scenario& scenario) const {
  ExportOptions options = writing;
  options.source = scenario.loaded->skeleton->notes;
  return options;
}

Run OutputSettings::applied_to(Run run) const {
  run.in_model_space = in_model_space;
  if (!take.empty()) run.take = take;
  return run;
}

}  // namespace posebake
