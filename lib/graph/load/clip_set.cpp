#include "graph/load/clip_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "graph/load/auto_markers.h"
#include "rig/loop_closing.h"
#include "rig/motion.h"
#include "rig/noise.h"

namespace posebake {
namespace {

void note_channels(const Take& take, const Skeleton& skeleton, GraphClip& clip) {
  for (int joint = skeleton.size() - 1; joint >= 0; --joint) {
    const JointTracks& tracks = take.joints[joint];
    const Transform& rest = skeleton.joints[joint].rest;
    if ((tracks.translation.empty() && rest.translation != Vec3{}) ||
        (tracks.rotation.empty() && rest.rotation != Quat{}) || (tracks.scale.empty() && rest.scale != Vec3{1, 1, 1})) {
      clip.first_resting_joint = joint;
    }
  }
  clip.keyed.reserve(take.joints.size());
  for (const JointTracks& tracks : take.joints)
    clip.keyed.push_back({!tracks.translation.empty(), !tracks.rotation.empty(), !tracks.scale.empty()});
  for (size_t curve = 0; curve < take.curves.size(); ++curve) {
    if (!take.curves[curve].empty()) clip.animated_curves.push_back(static_cast<int>(curve));
  }
}

}  // namespace

ClipSet::ClipSet(const Fields& graph, const Facing& facing, Assets& assets, Warnings& warnings) : warnings_(warnings) {
  const Renames renames = with_renames({}, graph["rename"]);
  std::vector<Value> sources{source_of(graph["skeleton"])};
  for (const Value& library : graph["libraries"].one_or_more()) sources.push_back(source_of(library));
  const size_t first_clip = sources.size();
  std::vector<Fields> clips;
  for (const Value::Entry& entry : graph["clips"].entries()) {
    const Fields& clip = clips.emplace_back(long_form(entry.value), clip_keys);
    if (clip.find("file") == nullptr) clip.map().fail("a clip needs `file`", "name it, or list it under `libraries`");
    sources.push_back(clip.map());
  }
  const std::vector<std::shared_ptr<const TakeFile>> files = assets.open(sources);
  skeleton_ = {files[0]->skeleton().joints, assets.curves()};
  if (skeleton_.joints.empty()) {
    const Value& path = *sources[0].find("file");
    path.fail(path.text() + " has no joints", "name a file with a skinned mesh, bones or animated nodes");
  }
  fitter_ = ClipFitter(graph, facing, files[0]);
  fitter_.add_aliases(files, skeleton_);
  for (size_t i = 1; i < first_clip; ++i)
    add_library(*sources[i].find("file"), files[i], renames, library_names(files[i]->takes()));
  const std::vector<std::string> take_names = names();
  for (size_t i = 1; i < first_clip; ++i) {
    const Value& path = *sources[i].find("file");
    if (files[i]->takes().size() == 1 && !std::ranges::binary_search(take_names, stem_of(path)))
      add_library(path, files[i], renames, {{stem_of(path), 0}});
  }
  for (size_t i = 0; i < clips.size(); ++i) {
    const Value& name = graph["clips"].entries()[i].key;
    entries_[name.text()] = {read_clip(name, clips[i], files[first_clip + i], skeleton_, renames), true};
  }
  for (const Value& code : graph["silence"].one_or_more()) {
    if (code.text() != "unbound-channel") continue;
    for (auto& entry : entries_) entry.second.clip->silenced.push_back(code.text());
  }
}

void ClipSet::add_library(const Value& path, const std::shared_ptr<const TakeFile>& file, const Renames& renames,
                          const std::vector<std::pair<std::string, size_t>>& names) {
  const std::vector<TakeFile::Entry> takes = file->takes();
  for (const auto& [name, take] : names) {
    Entry& entry = entries_[name];
    if (entry.clip) {
      if (entry.file != file) entry.also_in = path.text();
      continue;
    }
    const GraphClip whole{name, path.place(), path.text(), takes[take].name, takes[take].duration};
    entry = {{std::make_unique<GraphClip>(whole), file, take, 0, whole.duration, renames}};
  }
}

std::vector<std::string> ClipSet::names() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& entry : entries_) all.push_back(entry.first);
  return all;
}

const GraphClip& ClipSet::use(const Value& name, const Rig& rig, const std::function<const Mirror&()>& mirror) {
  if (!has(name.text())) {
    name.fail(fmt::format("no clip \"{}\"", shortened(name.text())),
              entries_.empty() ? "declare it under `clips`" : suggestion(name.text(), names(), "clips"));
  }
  Entry& entry = entries_.at(name.text());
  GraphClip& clip = *entry.clip;
  if (clip.keys) return clip;
  if (!entry.also_in.empty()) {
    name.fail(fmt::format("both {} and {} have a take \"{}\"", clip.file, entry.also_in, clip.name),
              fmt::format("choose one under `clips`, as in {}: {}#{}", clip.name, clip.file, clip.take));
  }
  make_keys(entry, rig, mirror);
  if (!clip.unbound.empty() && std::count(clip.silenced.begin(), clip.silenced.end(), "unbound-channel") == 0)
    warnings_.push_back(unbound_channels_of(clip));
  return clip;
}

void ClipSet::make_keys(const ClipRecipe& recipe, const Rig& rig, const std::function<const Mirror&()>& mirror) {
  GraphClip& clip = *recipe.clip;
  // The one place where a take is brought onto the skeleton. All that follows works on the skeleton's joints.
  Take take = fitter_.fit(recipe, skeleton_, warnings_);
  if (recipe.mirrored) take = mirror().of_take(take, rig);
  note_channels(take, skeleton_, clip);
  clip.in_take = {recipe.start, recipe.end, first_key_time(take)};
  if (recipe.finds_markers) clip.markers = markers_from_contacts(clip, take, skeleton_, recipe.start, recipe.end);
  remove_export_noise(take, skeleton_);
  if (recipe.root_motion) {
    clip.root_motion = RootMotion::extract(take, skeleton_, *recipe.root_motion, recipe.start, recipe.end);
    if (clip.root_motion->steadied()) clip.corrections.insert(Correction::heading_in_rolls);
    if (recipe.closing_frame > 0) clip.root_motion->carry_on(recipe.closing_frame);
  }
  if (recipe.closing_frame > 0) close_loop(take, recipe.start, recipe.end, recipe.closing_frame);
  clip.keys.emplace(take, skeleton_, recipe.start, recipe.end + recipe.closing_frame);
}

Diagnostic unbound_channels_of(const GraphClip& clip) {
  const bool frozen = clip.duration > 0 && !clip.keys->moves() && !clip.root_motion;
  return {"unbound-channel", clip.place,
          fmt::format("\"{}\" animates what the skeleton lacks{}: {}", clip.name,
                      frozen ? ", and so does not move at all" : "", listed(clip.unbound)),
          "map the names with `rename`, or accept it with `silence: unbound-channel`"};
}

std::vector<std::unique_ptr<const GraphClip>> ClipSet::release_used() {
  std::vector<std::unique_ptr<const GraphClip>> used;
  for (auto& [name, entry] : entries_) {
    if (entry.clip->keys) used.push_back(std::move(entry.clip));
  }
  entries_.clear();
  return used;
}

}  // namespace posebake
