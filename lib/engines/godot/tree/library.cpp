#include "engines/godot/tree/library.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace posebake::godot {
namespace {

// In a graph, `rest` is the rest pose.
std::string graph_name_of(const std::string& clip) { return clip == "rest" ? "rest~" : clip; }

// Godot never calls a key that lies outside its clip.
std::vector<ClipEvent> events_of(const CharacterClip& clip) {
  std::vector<ClipEvent> events = clip.events;
  std::erase_if(events, [&](const ClipEvent& event) { return event.time < 0 || event.time > clip.length + 1e-5; });
  return events;
}

}  // namespace

Library::Library(const Character& character)
    : character_(character), skeleton_(character.whole && character.scene ? &character.scene->skeleton : nullptr) {
  if (skeleton_ == nullptr) {
    // It stands for all that no filter names.
    tracks_.emplace_back();
    return;
  }
  // Two paths to one bone are one track here.
  std::vector<int> joint_tracks(skeleton_->joints.size(), -1), curve_tracks(skeleton_->curves.size(), -1);
  const auto add = [&](const std::string& path, int& known, TreeTrack track) {
    if (known < 0) known = static_cast<int>(tracks_.size());
    if (known == static_cast<int>(tracks_.size())) tracks_.push_back(track);
    track_of_path_[path] = known;
  };
  for (const auto& [path, joint] : character.joint_of_track) add(path, joint_tracks[joint], {joint, -1});
  for (const auto& [path, curve] : character.curve_of_track) add(path, curve_tracks[curve], {-1, curve});
  for (const std::string& path : character.other_tracks) add_track(path);
}

void Library::add_track(const std::string& path) {
  if (track_of_path_.try_emplace(path, static_cast<int>(tracks_.size())).second) tracks_.emplace_back();
}

int Library::track_at(const std::string& path) const {
  const auto found = track_of_path_.find(path);
  return found == track_of_path_.end() ? -1 : found->second;
}

std::optional<std::string> Library::use_clip(const std::string& name) {
  if (name.empty() || (character_.whole && character_.find_clip(name) == nullptr)) return std::nullopt;
  used_.insert(name);
  return graph_name_of(name);
}

std::string Library::hint_for(const std::string& clip) const {
  std::vector<std::string> names;
  names.reserve(character_.clips.size());
  for (const CharacterClip& each : character_.clips) names.push_back(each.name);
  return names.empty() ? "add it to the tree's libraries" : suggestion(clip, names, "clips");
}

// A bone that no clip animates may be ticked, to no effect. One that is gone, or that the clips reach by another path,
// was meant to have some.
std::string Library::stray_bones(std::span<const Variant> paths, const std::set<int>& matched) const {
  std::set<std::string, std::less<>> skeleton_paths;
  std::map<std::string, int, std::less<>> track_of_bone;
  for (const auto& entry : character_.joint_of_track) {
    const size_t colon = entry.first.find(':');
    if (colon == std::string::npos) continue;
    skeleton_paths.insert(entry.first.substr(0, colon));
    track_of_bone[entry.first.substr(colon + 1)] = track_at(entry.first);
  }
  std::vector<std::string> strays;
  for (const Variant& path : paths) {
    const std::string& text = path.text();
    const size_t colon = text.find(':');
    if (colon == std::string::npos || track_at(text) >= 0) continue;
    const std::string bone = text.substr(colon + 1);
    const auto animated = track_of_bone.find(bone);
    if (animated != track_of_bone.end()
            ? !matched.contains(animated->second)
            : skeleton_paths.contains(text.substr(0, colon)) && skeleton_->find_joint(bone) < 0)
      strays.push_back(text);
  }
  return listed(strays, 4);
}

void Library::write_filter(const Resource& node, const std::string& name, MapWriter& out) {
  const Variant* enabled = node.properties.find("filter_enabled");
  if (enabled == nullptr || !enabled->boolean()) return;
  const Variant* written = node.properties.find("filters");
  const std::span<const Variant> paths = written != nullptr ? written->items() : std::span<const Variant>();
  std::set<int> matched;
  for (const Variant& path : paths) {
    if (skeleton_ == nullptr) add_track(path.text());
    if (const int track = track_at(path.text()); track >= 0) matched.insert(track);
  }
  const Place& place = (written != nullptr ? written : enabled)->place();
  out.add("filter", numbers_value(std::vector<double>(matched.begin(), matched.end()), place));
  const std::string strays = skeleton_ != nullptr ? stray_bones(paths, matched) : "";
  if (strays.empty() && !matched.empty()) return;
  const std::string fault =
      strays.empty()
          ? fmt::format("the filter of \"{}\" names nothing that a clip animates, so it lets nothing through", name)
          : fmt::format("the filter of \"{}\" names what no clip's track is called: {}", name, strays);
  out.add("filter_fault", Value::scalar(fault, place));
}

Value Library::facts_of(const CharacterClip& clip) const {
  std::vector<double> event_tracks;
  for (const ClipEvent& event : events_of(clip)) event_tracks.push_back(std::max(track_at(event.track), 0));
  std::vector<double> tracks = event_tracks;
  for (size_t index = 0; index < tracks_.size(); ++index) {
    const auto [joint, curve] = tracks_[index];
    if (joint >= 0 ? clip.channels[joint] != 0 : curve >= 0 && clip.curves[curve])
      tracks.push_back(static_cast<double>(index));
  }
  return MapWriter(clip.place)
      .number("loop", static_cast<double>(clip.loop_mode))
      .add("tracks", numbers_value(tracks, clip.place))
      .add("event_tracks", numbers_value(event_tracks, clip.place))
      .value();
}

void Library::write_mixing(const PlacedNode& tree, MapWriter& out, Warnings& warnings) const {
  const Place& place = tree.place;
  std::vector<Value> tracks;
  for (const auto [joint, curve] : tracks_) {
    MapWriter track(place);
    if (joint >= 0) track.text("joint", skeleton_->joints[joint].name);
    if (curve >= 0) track.text("curve", skeleton_->curves[curve].name);
    tracks.push_back(track.value());
  }
  MapWriter clips(place), pose(place);
  for (const std::string& name : used_) {
    if (const CharacterClip* clip = character_.find_clip(name)) clips.define(graph_name_of(name), facts_of(*clip));
  }
  out.list("tracks", std::move(tracks)).add("clips", clips.value());
  if (skeleton_ == nullptr) return;

  for (int joint = 0; joint < skeleton_->size(); ++joint) {
    const auto& [t, q, s] = character_.pose[joint];
    const Joint& own = skeleton_->joints[joint];
    if (t != own.rest.translation || q != own.rest.rotation || s != own.rest.scale)
      pose.define(own.name, numbers_value({t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z}, place));
  }
  out.add("scene_pose", pose.value()).flag("deterministic", tree.properties.boolean("deterministic", true));
  const Variant* root = tree.properties.find("root_motion_track");
  if (root == nullptr || root->text().empty()) return;
  if (const int track = track_at(root->text()); track >= 0 && tracks_[track].joint >= 0) {
    out.number("root_motion_track", track)
        .flag("root_motion_local", tree.properties.boolean("root_motion_local", false));
    return;
  }
  warnings.push_back({"not-honoured", root->place(),
                      fmt::format("no clip moves a bone by the track \"{}\", so there is no root motion", root->text()),
                      "set root_motion_track to a bone's track"});
}

void Library::write_sources(const std::filesystem::path& file, const Place& place, MapWriter& document,
                            EngineGraph& graph) const {
  const std::string key = file.filename().string();
  MapWriter clips(place);
  std::vector<TakeInfo> takes;
  for (const CharacterClip& clip : character_.clips) {
    std::vector<Value> notifies;
    for (const ClipEvent& event : events_of(clip))
      notifies.push_back(MapWriter(clip.place).text("name", event.name).number("time", event.time).value());
    MapWriter keys(clip.place);
    keys.text("file", key).text("take", clip.name).flag("loop", clip.loop_mode != LoopMode::none);
    clips.define(graph_name_of(clip.name), keys.list("notifies", std::move(notifies)).value());
    takes.push_back({clip.name, clip.length});
  }
  for (const std::string& name : used_) {
    if (character_.find_clip(name) != nullptr) continue;
    clips.define(graph_name_of(name),
                 MapWriter(place).text("file", key).text("take", name).flag("loop", false).value());
    takes.push_back({name, 1});
  }
  graph.scenes[key] = skeleton_ != nullptr ? character_.scene : placeholder_scene(file, takes);
  document.text("skeleton", key).add("clips", clips.value());
}

Value numbers_value(const std::vector<double>& numbers, const Place& place) {
  std::vector<Value> items;
  items.reserve(numbers.size());
  for (const double number : numbers) items.push_back(number_value(number, place));
  return Value::list(std::move(items), place);
}

}  // namespace posebake::godot
