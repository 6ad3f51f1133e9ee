#include "engines/godot/files/import/model.h"

#include <fmt/core.h>

#include "engines/godot/files/import/draft.h"
#include "engines/godot/files/transforms.h"

namespace posebake::godot {
namespace {

Affine uniform_scale(double factor) { return to_affine({{}, {}, {factor, factor, factor}}); }

void scale_lengths(Draft& draft, double factor) {
  for (DraftNode& node : draft.nodes) {
    node.transform.translation = node.transform.translation * factor;
    for (DraftBone& bone : node.bones) {
      bone.rest.origin = bone.rest.origin * factor;
      bone.pose.translation = bone.pose.translation * factor;
      bone.offset = uniform_scale(factor);
    }
  }
  for (DraftClip& clip : draft.clips) {
    for (DraftTrack& track : clip.tracks) {
      if (track.kind == AnimationTrack::position)
        map_keys(track, [factor](const Track::Value& value) { return key_value(to_vec3(value) * factor); });
    }
  }
}

// The editor leaves an imported scene in the pose of its RESET clip.
void apply_reset_clip(Draft& draft, const DraftClip& reset) {
  for (const DraftTrack& track : reset.tracks) {
    const Keys keys = track.keys();
    if (!track.moves_joint() || keys.empty()) continue;
    DraftNode& node = draft.nodes[track.target.node];
    const bool is_bone = track.target.part >= 0;
    Track::Value value = keys[0].value;
    if (is_bone && track.kind == AnimationTrack::position) value = key_value(to_vec3(value) * node.motion_scale);
    set_channel(is_bone ? node.bones[track.target.part].pose : node.transform, track.kind, value);
  }
}

void warn_of_unhonoured_settings(const Properties& settings, Warnings& warnings) {
  if (const Variant* script = settings.find("import_script/path"); script && !script->text().empty()) {
    warnings.push_back({"not-honoured", script->place(), "this import script is not run",
                        "if it changes bones or clips, save the imported scene as a .tscn or .scn and instance that"});
  }
  const Variant* all = settings.find("_subresources");
  const Variant* nodes = all ? all->find("nodes") : nullptr;
  for (const auto& [node, options] : nodes ? nodes->entries() : std::span<const Variant::Entry>()) {
    if (const Variant* pose = options.find("rest_pose/load_pose"); pose && pose->boolean()) {
      warnings.push_back({"not-honoured", pose->place(), "the rest pose is the file's own, not this animation's",
                          "save the imported scene as a .tscn or .scn, and instance that"});
    }
  }
}

std::string track_path(const Draft& draft, const DraftTrack& track) {
  std::string path;
  for (int index = track.target.node; index > 0; index = draft.nodes[index].parent) {
    const DraftNode& node = draft.nodes[index];
    path = fmt::format("{}{}{}{}", node.is_unique ? "%" : "", node.name, path.empty() ? "" : "/", path);
    if (node.is_unique) break;
  }
  const auto [node, part] = track.target;
  if (part < 0) return path;
  return fmt::format(
      "{}:{}", path,
      track.moves_joint() ? draft.nodes[node].bones[part].name : draft.nodes[node].blend_shapes[part].first);
}

void write_bones(const DraftNode& node, const Place& place, Properties& properties) {
  properties.set("motion_scale", Variant::of_number(node.motion_scale, place));
  for (size_t i = 0; i < node.bones.size(); ++i) {
    const DraftBone& bone = node.bones[i];
    const auto& [t, q, s] = bone.pose;
    const auto set = [&](const char* key, Variant value) {
      properties.set(fmt::format("bones/{}/{}", i, key), std::move(value));
    };
    set("name", Variant::of_text(bone.name, place));
    set("parent", Variant::of_number(bone.parent, place));
    set("rest", affine_variant(bone.rest, place));
    set("position", Variant::of_numbers({t.x, t.y, t.z}, place));
    set("rotation", Variant::of_numbers({q.x, q.y, q.z, q.w}, place));
    set("scale", Variant::of_numbers({s.x, s.y, s.z}, place));
  }
}

void write_nodes(const Draft& draft, const Scene& scene, ResourceFile& file) {
  const Place& place = draft.place;
  for (const DraftNode& node : draft.nodes) {
    Properties properties;
    properties.set("transform", affine_variant(to_affine(node.transform), place));
    properties.set("unique_name_in_owner", Variant::of_boolean(node.is_unique, place));
    if (node.attached_to >= 0)
      properties.set("bone_name", Variant::of_text(draft.nodes[node.parent].bones[node.attached_to].name, place));
    if (!node.bones.empty()) write_bones(node, place, properties);
    for (const auto& [name, curve] : node.blend_shapes)
      properties.set(fmt::format("blend_shapes/{}", name),
                     Variant::of_number(scene.skeleton.curves[curve].rest, place));
    file.nodes.push_back(
        {{node.type, place, std::move(properties)}, node.name, node.parent < 0 ? "" : draft.path_of(node.parent), {}});
  }
}

void write_library(const Draft& draft, Project& project, ResourceFile& file) {
  const Place& place = draft.place;
  std::vector<Variant::Entry> entries;
  for (const DraftClip& clip : draft.clips) {
    // The editor's own copy has the tracks that were added to it by hand.
    if (!clip.saved_as.is_nil() && project.find(clip.saved_as.link())) {
      entries.push_back({clip.name, clip.saved_as});
      continue;
    }
    auto animation = std::make_shared<Animation>(Animation{place, clip.length, clip.loop_mode, {}, clip.warnings});
    for (const DraftTrack& track : clip.tracks) animation->tracks.emplace_back(track).path = track_path(draft, track);
    const Resource& resource = file.resources.emplace_back(Resource{"Animation", place, {}, std::move(animation)});
    entries.push_back({clip.name, Variant::of_resource(resource, place)});
  }
  Resource& library = file.resources.emplace_back(Resource{"AnimationLibrary", place});
  library.properties.set("_data", Variant::of_dictionary(std::move(entries), place));
  file.main = &library;
  if (draft.clips.empty()) return;
  file.nodes.push_back({{"AnimationPlayer", place}, "AnimationPlayer", ".", {}});
  file.nodes.back().properties.set("libraries",
                                   Variant::of_dictionary({{"", Variant::of_resource(library, place)}}, place));
}

ModelOrigin origin_of(const Draft& draft, const std::shared_ptr<const Scene>& scene, double applied_scale) {
  ModelOrigin origin{scene, {".", "", uniform_scale(applied_scale)}, {}, {}};
  for (const auto [node, part] : draft.joints) {
    ModelOrigin::Home& home = origin.joints.emplace_back(origin.root);
    if (node >= 0) home.node = draft.path_of(node);
    if (part >= 0) home = {home.node, draft.nodes[node].bones[part].name, draft.nodes[node].bones[part].offset};
  }
  origin.curves.resize(scene->skeleton.curves.size());
  for (int node = 0; node < std::ssize(draft.nodes); ++node) {
    for (const auto& [name, curve] : draft.nodes[node].blend_shapes)
      origin.curves[curve] = {draft.path_of(node), name, {}};
  }
  return origin;
}

}  // namespace

std::string Draft::path_of(int node) const {
  if (node == 0) return ".";
  return nodes[node].parent == 0 ? nodes[node].name
                                 : fmt::format("{}/{}", path_of(nodes[node].parent), nodes[node].name);
}

Transform Draft::pose_of(const DraftTarget& target) const {
  const DraftNode& node = nodes[target.node];
  return take_apart(to_affine(target.part < 0 ? node.transform : node.bones[target.part].pose));
}

std::optional<Properties> options_of(const Properties& settings, std::string_view group, std::string_view name) {
  const Variant* options = settings.find("_subresources");
  if (options) options = options->find(group);
  if (options) options = options->find(name);
  if (!options) return std::nullopt;
  Properties result;
  for (const auto& [key, value] : options->entries()) {
    if (!value.is_nil()) result.set(key, value);
  }
  return result;
}

void map_keys(AnimationTrack& track, ValueMap map) {
  track.keys = [source = std::move(track.keys), map = std::move(map)] {
    Keys keys = source();
    for (Key& key : keys) key.value = map(key.value);
    return keys;
  };
}

DraftTrack still_track(const Draft& draft, const DraftTarget& target, int channel, const Transform& value) {
  DraftTrack track{{static_cast<AnimationTrack::Kind>(channel), "", draft.place}, target};
  track.keys = [key = Key{0, channel_of(value, channel)}] { return Keys{key}; };
  return track;
}

std::unique_ptr<const ResourceFile> import_model(Project& project, const std::shared_ptr<const Scene>& scene,
                                                 const Properties& settings) {
  Draft draft = draft_nodes(*scene, settings);
  if (scene->format.starts_with("FBX")) rest_in_bind_pose(draft, *scene);
  draft_clips(draft, *scene, settings);
  const double scale = settings.number("nodes/root_scale", 1);
  const double applied_scale = settings.boolean("nodes/apply_root_scale", true) ? scale : 1;
  if (applied_scale != 1) scale_lengths(draft, applied_scale);
  if (applied_scale != scale) draft.nodes[0].transform.scale = {scale, scale, scale};
  complete_tracks(draft, settings);
  for (int node = 0; node < std::ssize(draft.nodes); ++node) {
    if (draft.nodes[node].bones.empty()) continue;
    if (const auto options = options_of(settings, "nodes", fmt::format("PATH:{}", draft.path_of(node))))
      apply_bone_map(draft, node, *options, project);
  }
  finish_clips(draft, settings, project.warnings);
  for (const DraftClip& clip : draft.clips) {
    if (clip.name == "RESET") apply_reset_clip(draft, clip);
  }
  warn_of_unhonoured_settings(settings, project.warnings);
  project.warnings.insert(project.warnings.end(), scene->import_warnings.begin(), scene->import_warnings.end());

  auto file = std::make_unique<ResourceFile>();
  write_nodes(draft, *scene, *file);
  write_library(draft, project, *file);
  file->origin = std::make_shared<ModelOrigin>(origin_of(draft, scene, applied_scale));
  return file;
}

}  // namespace posebake::godot
