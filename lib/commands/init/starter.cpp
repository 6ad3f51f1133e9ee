#include "commands/init/starter.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/path_text.h"
#include "base/text.h"
#include "base/time.h"
#include "init_templates.h"
#include "text/wording.h"

namespace posebake {
namespace {

// Replaces each <name> of a template. What is put in is not searched again.
std::string filled_template(std::string_view text, const std::map<std::string_view, std::string>& parts) {
  std::string result;
  for (size_t open = text.find('<'); open != std::string_view::npos; open = text.find('<')) {
    const size_t close = text.find('>', open);
    result += text.substr(0, open);
    result += parts.at(text.substr(open + 1, close - open - 1));
    while (result.ends_with('\n')) result.pop_back();
    text.remove_prefix(close + 1);
  }
  return result + std::string(text);
}

// The keys after `file` by which a bake reads it as `init` did.
std::string reading_keys(const ImportOptions& options) {
  std::string keys;
  if (options.space.metres_per_unit) keys += fmt::format(", units: {}", *options.space.metres_per_unit);
  if (options.space.up) keys += options.space.up == SourceUp::y ? ", up: y" : ", up: z";
  if (options.importer == Importer::assimp) keys += ", importer: assimp";
  return keys;
}

std::string clip_entry(const StarterClip& clip, const std::string& file, const Skeleton& skeleton, bool has_markers) {
  std::string keys = fmt::format("file: {}, take: {}", file, yaml_scalar(clip.take.name));
  if (clip.needs_retarget) keys += ", retarget: true";
  if (!clip.motion.loops) keys += ", loop: false";
  if (!reached(0, clip.start)) keys += fmt::format(", range: [{:.7g}, {:.7g}]", clip.start, clip.take.duration);
  if (clip.is_one_pose) keys += ", range: [0, 0]";
  if (clip.motion.carrier >= 0)
    keys += fmt::format(", root_motion: {{joint: {}}}", yaml_scalar(skeleton.joints[clip.motion.carrier].name));
  if (has_markers) keys += ", markers: auto";
  std::vector<std::string> silenced;
  std::string comment = clip.is_one_pose ? "  # one pose: put an idle here" : "";
  if (clip.has_seam) {
    silenced.emplace_back("loop-seam");
    comment += "  # its ends do not meet: see `posebake audit`";
  }
  if (!clip.unbound.empty()) {
    silenced.emplace_back("unbound-channel");
    comment += fmt::format("  # the skeleton lacks {}", printable(listed(clip.unbound, 4)));
  }
  if (!silenced.empty()) keys += fmt::format(", silence: [{}]", listed(silenced));
  return fmt::format("  {}: {{{}}}{}\n", yaml_scalar(clip.name), keys, comment);
}

const char* origin_of_speeds(const StarterClips& clips) {
  if (!clips.measured_speeds) return "Their speeds are guesses: set them to your game's.";
  const auto plays_in_place = [](const StarterClip& gait) {
    return gait.velocity != Vec3{} && gait.motion.carrier < 0;
  };
  return std::ranges::any_of(clips.gaits, plays_in_place) ? "Their speeds are measured from their planted feet."
                                                          : "Their speeds are measured from their travel.";
}

// The parts of both files, which grow together as nodes are added.
struct StarterParts {
  std::string inputs, nodes, curves, output = "rest";
  int tenths = 0;  // of a second, so far

  template <class Printable>
  std::string key(const Printable& value) const {
    return fmt::format("[{}, {}]", tenths / 10.0, value);
  }

  void add_gaits(const StarterClips& clips) {
    std::string samples;
    std::vector<std::string> keys;
    for (const StarterClip& gait : clips.gaits) {
      const auto [x, y, z] = gait.velocity;
      const std::string speed = fmt::format("{}", gait.speed);
      samples += fmt::format("      - {{clip: {}, at: {}}}\n", yaml_scalar(gait.name),
                             clips.has_strafes ? fmt::format("[{}, {}]", x, z) : speed);
      const std::string value = clips.has_strafes ? fmt::format("[{}, {}, {}]", x, y, z) : speed;
      // Lingering between opposite gaits would drag the feet.
      if (!keys.empty()) tenths += clips.has_strafes ? 1 : 5;
      keys.push_back(key(value));
      tenths += 15;
      keys.push_back(key(value));
    }
    const char* input = clips.has_strafes ? "velocity" : "speed";
    inputs += clips.has_strafes ? "  velocity: vector  # metres a second, in the character's own axes\n"
                                : "  speed: float  # metres a second\n";
    nodes += filled_template(
        templates::blend_space_text,
        {{"input", input},
         {"speeds", origin_of_speeds(clips)},
         {"sync", clips.syncs_by_feet ? "markers" : "phase"},
         {"axes", clips.has_strafes ? "{value: velocity.x, smoothing: 0.1}, {value: velocity.z, smoothing: 0.1}"
                                    : "{value: speed, smoothing: 0.1}"},
         {"samples", samples}});
    curves += fmt::format("  {}: [{}]\n", input, listed(keys, keys.size()));
    output = "ground";
  }

  void add_switch(const StarterClips& clips) {
    std::vector<std::string> poses, keys;
    if (!clips.gaits.empty()) {
      poses.push_back(output);
      keys.emplace_back("[0, 0]");
      nodes += '\n';
    }
    for (const StarterClip& clip : clips.others) {
      keys.push_back(key(static_cast<double>(poses.size())));
      poses.push_back(yaml_scalar(clip.name));
      tenths += static_cast<int>(std::ceil(10 * std::clamp(clip.duration(), clip.motion.loops ? 2.0 : 0.5, 60.0)));
    }
    if (poses.empty()) {
      poses.push_back(output);
      keys.push_back(key(0));
      tenths = 10;
    }
    inputs += "  action: int\n";
    nodes += filled_template(templates::switch_text, {{"poses", listed(poses)}});
    curves += fmt::format("  action: [{}]\n", listed(keys));
    output = "body";
  }
};

}  // namespace

Starter::Starter(const Scenes& scenes, const std::vector<StarterFile>& files, Warnings& warnings) {
  const StarterClips clips(scenes, warnings);
  const Scene& character = *scenes[clips.skeleton];
  StarterParts parts;
  if (!clips.gaits.empty()) parts.add_gaits(clips);
  if (!clips.others.empty() || clips.gaits.empty()) parts.add_switch(clips);

  std::string entries;
  std::vector<std::vector<std::string>> rows{
      {"skeleton",
       fmt::format("{}, {}", path_text(character.path), counted(character.skeleton.joints.size(), "joint"))}};
  for (const auto& [label, group] : {std::pair("blend space", &clips.gaits), std::pair("switch", &clips.others)}) {
    std::vector<std::string> names;
    for (const StarterClip& clip : *group) {
      entries += clip_entry(clip, yaml_scalar(files[clip.file].path) + reading_keys(files[clip.file].read_with),
                            character.skeleton, group == &clips.gaits && clips.syncs_by_feet);
      names.push_back(clip.name);
    }
    if (!names.empty()) rows.push_back({label, listed(names)});
  }
  if (entries.empty()) {
    warnings.push_back({"no-motion", Place::of_file(character.path.string()),
                        "no take moves, so the graph holds the rest pose",
                        "name the files with the character's clips too"});
    entries = "  # walk: {file: walk.fbx, take: Walk}";
  }
  if (clips.left_out > 0)
    rows.push_back({"left out", counted(clips.left_out, "take") + "; `posebake inspect` lists all"});
  summary = aligned(rows, "");
  const std::string skeleton = yaml_scalar(files[clips.skeleton].path);
  const std::string reading = reading_keys(files[clips.skeleton].read_with);
  graph = filled_template(templates::graph_text,
                          {{"skeleton", reading.empty() ? skeleton : "{file: " + skeleton + reading + '}'},
                           {"clips", entries},
                           {"inputs", parts.inputs},
                           {"nodes", parts.nodes},
                           {"output", parts.output}});
  timeline = filled_template(templates::timeline_text,
                             {{"duration", fmt::format("{}", parts.tenths / 10.0)}, {"curves", parts.curves}});
}

}  // namespace posebake
