#include "formats/animation_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/path_text.h"
#include "base/text.h"
#include "formats/csv/reader.h"
#include "formats/gltf/reader/document.h"
#include "formats/import.h"
#include "formats/scene/source_space.h"
#include "platform/file_system.h"
#include "platform/system.h"
#include "text/text_file.h"

namespace posebake {
namespace {

size_t choose_animation(const Scene& scene, const std::string& name) {
  const Place place = Place::of_file(scene.path.string());
  if (scene.takes.empty()) throw Error(place, "this file has no animation", "name a baked or an animated file");
  if (name.empty() && scene.takes.size() == 1) return 0;
  std::vector<std::string> names;
  std::vector<size_t> by_ending;
  for (const TakeInfo& take : scene.takes) {
    if (take.name == name) return names.size();
    if (take.name.ends_with('|' + name)) by_ending.push_back(names.size());
    names.push_back(take.name);
  }
  if (name.empty()) throw Error(place, "this file has several takes", "write FILE#TAKE with one of: " + listed(names));
  if (by_ending.size() == 1) return by_ending[0];
  throw Error(place, fmt::format("no take \"{}\"", shortened(name)), suggestion(name, names, "takes"));
}

}  // namespace

Animation animation_of(std::shared_ptr<const Scene> scene, const std::string& take_name) {
  const size_t index = choose_animation(*scene, take_name);
  Animation animation{path_text(scene->path), scene->skeleton};
  if (std::optional<Recording> baked = scene->recording(index)) {
    animation.recording = std::move(*baked);
  } else {
    Warnings ignored;
    animation.take = scene->take(index, ignored);
    animation.has_rate = scene->takes[index].frame_rate > 0;
    if (animation.has_rate) animation.recording.frame_rate = {scene->takes[index].frame_rate, 1};
    animation.has_curves = !scene->skeleton.curves.empty();
    animation.has_joint_axes = !scene->format.starts_with("BVH");
    animation.has_events = false;
  }
  animation.scene = std::move(scene);
  return animation;
}

AnimationFile::AnimationFile(std::string written, const ImportOptions& options) : written_(std::move(written)) {
  const size_t mark = path_exists(written_) ? std::string::npos : written_.rfind('#');
  path_ = written_.substr(0, mark);
  if (mark != std::string::npos) take_ = written_.substr(mark + 1);
  const std::string extension = lower_case(path_.extension().string());
  if (extension == ".csv" || extension == ".tsv") return;
  scene_ = import_as_stated(path_, options);
  // A bake is no source: it is what a source in another unit gets compared with.
  if (options.space != SourceSpace{} && !scene_->recording()) scene_ = in_source_space(scene_, options.space);
}

std::vector<std::string> AnimationFile::takes() const {
  std::vector<std::string> names;
  if (!scene_ || !take_.empty()) return names;
  names.reserve(scene_->takes.size());
  for (const TakeInfo& take : scene_->takes) names.push_back(take.name);
  return names;
}

Animation AnimationFile::read() const {
  if (!scene_) return read_pose_csv(TextStream(path_));
  Animation animation = animation_of(scene_, take_);
  animation.name = written_;
  return animation;
}

Animation AnimationFile::read(const std::string& take) const {
  Animation animation = animation_of(scene_, take);
  animation.name = written_;
  return animation;
}

BakedVersions read_baked_versions(const std::filesystem::path& path) {
  try {
    const gltf::Document document(read_file(path, limits::scene_file_bytes), path, {});
    const gltf::Json notes = document["animations"].item(0)["extras"]["posebake"];
    BakedVersions versions{static_cast<int64_t>(notes["format"].whole(0)),
                           static_cast<int64_t>(notes["hash_version"].whole(0)),
                           !document["meshes"].items().empty() || document["animations"].size() != 1 ||
                               static_cast<bool>(notes["reduced"])};
    for (const gltf::Json& name : notes["corrections"].items()) versions.corrections.emplace_back(name.text());
    return versions;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace posebake
