#include "engines/unity/files/character.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/path_text.h"
#include "base/text.h"
#include "engines/common/document.h"
#include "engines/unity/files/character_scene.h"
#include "engines/unity/files/masks.h"
#include "engines/unity/files/text_curves.h"
#include "formats/scene/hierarchy.h"

namespace posebake::unity {
namespace {

bool has_a_mesh(const Scene& model) {
  Warnings unused;
  Paths textures;
  return !model.model(unused, textures).meshes.empty();
}

// The models that the clips were made on: the one whose avatar each copies, or else its own.
std::set<std::filesystem::path> models_of(Project& project, const Clips& clips) {
  std::set<std::filesystem::path> models;
  for (const AnimationClip& clip : clips.all()) {
    if (!clip.source || !clip.source->model) continue;
    const Property avatar = project.import_settings(clip.source->path)["lastHumanDescriptionAvatarSource"];
    const std::filesystem::path copied = project.find(avatar.reference().guid).value_or(clip.source->path);
    models.insert(is_model(copied) ? copied : clip.source->path);
  }
  return models;
}

std::filesystem::path character_of(Project& project, const Clips& clips) {
  const Paths prefabs = project.prefabs_of_controller();
  if (prefabs.size() == 1) return prefabs[0];
  const std::set<std::filesystem::path> models = models_of(project, clips);
  if (models.size() == 1 && has_a_mesh(*project.model(*models.begin()))) return *models.begin();
  std::vector<std::string> names;
  names.reserve(prefabs.size());
  for (const std::filesystem::path& prefab : prefabs) names.push_back(path_text(prefab));
  throw Error(
      project.main_file().place(),
      prefabs.empty()
          ? "the character is not known: no prefab uses this controller, and its clips are not of one model with a mesh"
          : fmt::format("the character is not known: {} prefabs use this controller", prefabs.size()),
      prefabs.empty() ? "name its model or prefab with --skeleton, or a job's `skeleton`"
                      : "name one with --skeleton, or a job's `skeleton`: " + listed(names, 5));
}

void add_shapes_of(const Clips& clips, Skeleton& skeleton) {
  std::vector<MorphName> shapes;
  std::set<std::pair<std::string, std::string>> seen;
  for (const AnimationClip& clip : clips.all()) {
    for (const TextCurve& curve : curves_of(clip.source ? clip.source->curves : Property())) {
      const std::string mesh = curve.path.substr(curve.path.rfind('/') + 1);
      if (!curve.shape.empty() && seen.emplace(mesh, curve.shape).second) shapes.push_back({mesh, curve.shape});
    }
  }
  for (const std::string& name : morph_curve_names(shapes)) skeleton.curves.push_back({name});
  sort_curves(skeleton.curves);
}

// The one scene goes by the name of each file that it is made from, for messages to show. A model's bare path is left
// to its own takes, which a graph that includes the controller may name.
std::string name_of_file(const std::filesystem::path& path) {
  return is_model(path) ? path_text(path) + " (as imported)" : path_text(path);
}

Value root_motion_value(const RootMotionSource& root, const Skeleton& skeleton, const Place& place) {
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) axes.append(root.axes[axis] ? 1 : 0, "xyz"[axis]);
  return MapWriter(place)
      .text("joint", skeleton.joints[root.joint].name)
      .text("axes", axes.empty() ? "none" : axes)
      .flag("yaw", root.yaw)
      .value();
}

}  // namespace

Character::Character(Project& project, const Clips& clips, const std::filesystem::path& skeleton)
    : project_(project), clips_(clips) {
  Figure figure;
  try {
    figure = read_figure(project, skeleton.empty() ? character_of(project, clips) : skeleton, warnings_);
    if (!figure.knows_shapes) add_shapes_of(clips, figure.skeleton);
  } catch (const Error& error) {
    if (!skeleton.empty() || error.fault() == Fault::system) throw;
    Diagnostic& cause = missing_.emplace_back(error.diagnostic());
    if (cause.code != "damaged-import") cause.code = "missing-skeleton";
    figure = {project.main_file().path(), placeholder_scene({}, {})->skeleton};
  }
  const bool plays_humanoid_clips =
      std::any_of(clips.all().begin(), clips.all().end(), [](const AnimationClip& clip) { return clip.humanoid; });
  scene_ = std::make_shared<CharacterScene>(std::move(figure), missing_.empty(), plays_humanoid_clips);
  for (const AnimationClip& clip : clips.all()) take_of_[clip.name] = scene_->add_clip(clip);
  warn_of_muscle_space();
}

void Character::warn_of_muscle_space() {
  std::vector<std::string> names;
  for (const AnimationClip& clip : clips_.all()) {
    if (clip.humanoid) names.push_back(clip.name);
  }
  if (names.empty() || !is_found()) return;
  warnings_.push_back(
      {"humanoid-approximated", project_.main_file().place(),
       fmt::format("Humanoid clips play through posebake's retargeting, which only approximates Unity's "
                   "muscle space: {}",
                   listed(names, 5)),
       "rely on their timing and weights, and expect Unity's poses to differ"});
}

bool Character::is_found() const { return scene_->is_found(); }

const Skeleton& Character::skeleton() const { return scene_->skeleton; }

std::string Character::additive_reference(const AnimationClip& clip) {
  const size_t take = take_of_.at(clip.name);
  if (!reference_of_.contains(take)) {
    std::string name = clip.name + " (reference pose)";
    while (take_of_.contains(name)) name += '\'';
    take_of_[name] = reference_of_[take] = scene_->add_reference_pose(take, name);
  }
  return scene_->takes[reference_of_[take]].name;
}

std::optional<MaskWeights> Character::mask(const Property& reference) {
  if (reference.reference().is_null()) return std::nullopt;
  const Object* mask = project_.follow(reference);
  if (mask == nullptr) missing_.push_back(project_.not_found(reference, "missing-mask", "this mask"));
  if (mask == nullptr || !is_found()) return std::nullopt;
  return mask_weights(*mask, scene_->figure(), scene_->body());
}

std::string Character::file_of(const AnimationClip& clip) const {
  return name_of_file(clip.source ? clip.source->path : project_.main_file().path());
}

Value Character::entry_of(const AnimationClip& clip, size_t take) const {
  MapWriter entry(clip.place);
  entry.text("file", file_of(clip)).text("take", scene_->takes[take].name);
  if (scene_->body() != nullptr && clip.source && clip.source->mirrored) entry.flag("mirror", true);
  if (take != take_of_.at(clip.name)) return entry.value();
  std::vector<Value> notifies;
  notifies.reserve(clip.events.size());
  for (const AnimationClip::Event& event : clip.events)
    notifies.push_back(MapWriter(clip.place).text("name", event.function).number("time", event.time).value());
  entry.flag("loop", clip.loops).list("notifies", std::move(notifies));
  if (const std::optional<RootMotionSource> root = scene_->root_motion_of(clip))
    entry.add("root_motion", root_motion_value(*root, skeleton(), clip.place));
  return entry.value();
}

void Character::add_to(EngineGraph& graph) {
  const Place place = project_.main_file().place();
  // One model that cannot be read is the cause for all its clips.
  std::set<std::pair<std::string, std::string>> said;
  const auto add_missing = [&](const Diagnostic& fault) {
    if (said.emplace(fault.place.to_string(), fault.message).second) graph.missing.push_back(fault);
  };
  MapWriter entries(place);
  for (const AnimationClip& clip : clips_.all()) {
    const size_t take = take_of_.at(clip.name);
    entries.define(clip.name, entry_of(clip, take));
    if (const auto pose = reference_of_.find(take); pose != reference_of_.end())
      entries.define(scene_->takes[pose->second].name, entry_of(clip, pose->second));
    graph.scenes[file_of(clip)] = scene_;
    if (clip.missing) add_missing(*clip.missing);
  }
  const Value own = MapWriter(place).text("skeleton", name_of_file(scene_->path)).add("clips", entries.value()).value();
  graph.document = graph.document.is_null() ? own : graph.document.overridden_by(own);
  graph.scenes[name_of_file(scene_->path)] = scene_;
  const Paths files = project_.files();
  graph.files.insert(graph.files.end(), files.begin(), files.end());
  graph.absent = project_.absent();
  for (const Diagnostic& fault : missing_) add_missing(fault);
  for (const Warnings* found : {&project_.warnings(), &clips_.warnings(), &std::as_const(warnings_)})
    graph.warnings.insert(graph.warnings.end(), found->begin(), found->end());
}

}  // namespace posebake::unity
