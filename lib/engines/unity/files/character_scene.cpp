#include "engines/unity/files/character_scene.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "engines/unity/files/based_upon.h"
#include "engines/unity/files/binding.h"
#include "engines/unity/files/masks.h"
#include "engines/unity/files/track_edits.h"
#include "formats/scene/anatomy_hints.h"
#include "retarget/fitted_take.h"

namespace posebake::unity {
namespace {

// To the left, between the hips and between the shoulders.
Vec3 across_body(const Humanoid& body, const ModelPose& pose) {
  Vec3 across;
  for (const std::array<Limb, 2>* limbs : {&body.legs, &body.arms})
    across = across + pose[(*limbs)[0].upper].position() - pose[(*limbs)[1].upper].position();
  return across;
}

// A Humanoid clip has every muscle of the body, so a bone that it leaves at rest still hides the layers below.
void key_whole_body(Take& take, const Humanoid& body, const Skeleton& skeleton) {
  std::vector<int> bones{body.hips, body.chest, body.head};
  for (const std::vector<int>* chain : {&body.spine, &body.neck})
    bones.insert(bones.end(), chain->begin(), chain->end());
  for (const Limb* limb : {&body.arms[0], &body.arms[1], &body.legs[0], &body.legs[1]})
    bones.insert(bones.end(), {limb->girdle, limb->upper, limb->middle, limb->end, limb->tip});
  const auto hold = [](Track& track, const Track::Value& rest) {
    if (track.empty())
      track = sampled_track(track.width, {}, 0, 0, 0, [&](double /*time*/, bool /*just_before*/) { return rest; });
  };
  for (const int bone : bones) {
    if (bone >= 0) hold(take.joints[bone].rotation, value_of(skeleton.joints[bone].rest.rotation));
  }
  hold(take.joints[body.hips].translation, value_of(skeleton.joints[body.hips].rest.translation));
}

}  // namespace

CharacterScene::CharacterScene(Figure figure, bool is_found, bool plays_humanoid_clips)
    : figure_(std::move(figure)), is_found_(is_found) {
  path = figure_.path;
  format = "Unity character";
  skeleton = figure_.skeleton;
  if (is_model(path) && is_found) {
    const Scene& own = *figure_.parts[0].model;
    skeleton_corrections = own.skeleton_corrections;
    stated_roles = own.stated_roles;
  }
  if (!figure_.bones.empty()) stated_roles = roles_in(figure_.bones, skeleton);
  hints_ = anatomy_hints_of(*this);
  if (is_found && (plays_humanoid_clips || figure_.is_humanoid)) body_ = read_humanoid(skeleton, hints_);
}

size_t CharacterScene::add_clip(const AnimationClip& clip) {
  entries_.push_back({clip});
  takes.push_back({clip.name, clip.duration});
  if (clip.source && clip.source->model)
    takes.back().frame_rate = clip.source->model->takes[clip.source->take].frame_rate;
  return takes.size() - 1;
}

size_t CharacterScene::add_reference_pose(size_t clip, std::string name) {
  entries_.push_back({{}, clip});
  takes.push_back({std::move(name)});
  return takes.size() - 1;
}

const Take& CharacterScene::converted(size_t index) const {
  const std::lock_guard lock(mutex_);
  const Entry& entry = entries_.at(index);
  if (entry.take) return *entry.take;
  Take made = entry.reference_of ? convert_reference_pose(*entry.reference_of)
                                 : convert_clip(entry.clip, entry.warnings, entry.unbound);
  made.name = takes[index].name;
  return entry.take.emplace(std::move(made));
}

Take CharacterScene::take(size_t index, Warnings& warnings) const {
  const Take& made = converted(index);
  warnings.insert(warnings.end(), entries_[index].warnings.begin(), entries_[index].warnings.end());
  if (const Unbound& unbound = entries_[index].unbound; !unbound.names.empty() || !unbound.why_all.empty())
    warnings.insert(warnings.end(), unbound_warnings().begin(), unbound_warnings().end());
  return made;
}

// Of all the clips together, since those that were made for another rig all have the same fault.
const Warnings& CharacterScene::unbound_warnings() const {
  const std::lock_guard lock(mutex_);
  if (unbound_warnings_) return *unbound_warnings_;
  struct Group {
    Place place;
    std::vector<std::string> clips = {};
  };
  std::map<std::string, Group> groups;  // by why they play nothing
  std::set<std::string> lacking;
  for (size_t index = 0; index < entries_.size(); ++index) {
    converted(index);
    const Entry& entry = entries_[index];
    if (entry.unbound.names.empty() && entry.unbound.why_all.empty()) continue;
    lacking.insert(entry.unbound.names.begin(), entry.unbound.names.end());
    Group& group = groups.try_emplace(entry.unbound.why_all, Group{entry.clip.place}).first->second;
    group.clips.push_back(fmt::format("\"{}\"", entry.clip.name));
  }
  Warnings& all = unbound_warnings_.emplace();
  for (const auto& [why, group] : groups) {
    const std::string clips = listed(group.clips, 3);
    const char* ending = group.clips.size() == 1 ? "s" : "";
    if (why.empty()) {
      all.push_back({"unbound-channel", group.place,
                     fmt::format("{} animate{} what {} lacks: {}", clips, ending, path.filename().string(),
                                 listed({lacking.begin(), lacking.end()}, 5)),
                     "a Generic clip binds by the whole path from the Animator's object; name the prefab or model "
                     "that has those paths with --skeleton"});
    } else {
      all.push_back({"unbound-channel", group.place, fmt::format("{} play{} nothing: {}", clips, ending, why),
                     "name the character that it is meant for with --skeleton"});
    }
  }
  return all;
}

// -1 if it has none.
int CharacterScene::root_joint_of(const AnimationClip& clip) const {
  // A retargeted body's travel is its hips', whichever node had it.
  if (clip.humanoid) return body() != nullptr ? body()->hips : -1;
  if (clip.source->root.node == "<Root Transform>") return clip.source->has_lone_root ? 0 : -1;
  return skeleton.find_joint(clip.source->root.node);
}

std::optional<RootMotionSource> CharacterScene::root_motion_of(const AnimationClip& clip) const {
  if (!is_found_ || !clip.source || !clip.source->root.travels()) return std::nullopt;
  const RootSettings& root = clip.source->root;
  const int joint = root_joint_of(clip);
  return joint < 0 ? std::nullopt : std::optional(RootMotionSource{joint, root.axes, root.yaw});
}

Take CharacterScene::retargeted(const Take& take, const AnimationClip& clip, const ClipSource& source) const {
  const Scene& model = *source.model;
  if (body() == nullptr)
    throw Error(clip.place, fmt::format("it is Humanoid, and {} is not: {}", path.filename().string(), body_.why_not));
  HumanoidHints theirs = anatomy_hints_of(model);
  if (!source.bones.empty()) theirs.roles = roles_in(source.bones, model.skeleton);
  std::optional<RetargetedTake> fitted =
      fit_take(take, {model.skeleton, theirs}, {skeleton, hints_}, {{}, clip.place, true});
  Take moved = fitted ? std::move(fitted->take) : bind_take(take, model.skeleton, skeleton, {}, clip.place).take;
  key_whole_body(moved, *body(), skeleton);
  return moved;
}

Take CharacterScene::on_figure(const AnimationClip& clip, const ClipSource& source, double start, double duration,
                               Warnings& warnings, Unbound& unbound) const {
  Take take;
  if (source.model) {
    if (const std::pair wanted(source.model.get(), source.take); wanted != last_source_) {
      last_take_ = source.model->take(source.take, warnings);
      last_source_ = wanted;
    }
    take = cut_take(last_take_, start, duration);
    try {
      take = clip.humanoid ? retargeted(take, clip, source)
                           : bind_model_take(take, source, figure_, clip.place, unbound.names);
    } catch (const Error& error) {
      if (error.fault() == Fault::system) throw;
      unbound.why_all = error.diagnostic().message;
      return still_take(skeleton, duration);
    }
  } else {
    take = cut_take(bind_text_curves(source.curves, figure_, unbound.names), start, duration);
  }
  if (!source.mask) return take;
  const MaskWeights kept = mask_weights(source.mask, figure_, clip.humanoid ? body() : nullptr);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    if (kept.joints[joint] == 0) take.joints[joint] = {};
  }
  return take;
}

// Turns and moves the take by what brings the first pose of `first` over the origin, facing as the character rests.
void CharacterScene::place_body(Take& take, const RootSettings& root, const Take& first) const {
  if (body() == nullptr || (!root.centres && !root.faces_ahead) || take.joints[body()->hips].rotation.empty()) return;
  const ModelPose rest = pose_in_model(skeleton, skeleton.rest_pose());
  const ModelPose posed = pose_in_model(skeleton, first.pose_at(0, skeleton));
  const auto yaw_of = [&](const ModelPose& pose) { return Facing{}.rotator_of(across_body(*body(), pose)).y; };
  const Quat turn = root.faces_ahead ? yaw_rotation(yaw_of(rest) - yaw_of(posed)) : Quat{};
  const Vec3 hips = posed[body()->hips].position();
  Vec3 shift = (root.centres ? rest[body()->hips].position() : hips) - rotate(turn, hips);
  shift.y = 0;
  move_in_model(take, skeleton, body()->hips, turn, shift);
}

Take CharacterScene::convert_clip(const AnimationClip& clip, Warnings& warnings, Unbound& unbound) const {
  if (!is_found_ || !clip.source) return still_take(skeleton, clip.duration);
  const ClipSource& source = *clip.source;
  Take take = on_figure(clip, source, source.start, clip.duration, warnings, unbound);
  take.name = clip.name;
  place_body(take, source.root, take);
  if (const int root = root_joint_of(clip); root >= 0)
    warn_of_based_upon(source.root, take, figure_, root, clip.humanoid ? body() : nullptr, warnings);
  if (source.loop_pose) {
    Take in_place = take;
    if (const std::optional<RootMotionSource> root = root_motion_of(clip))
      RootMotion::extract(in_place, skeleton, *root, 0, take.duration);
    spread_loop_gap(take, in_place);
  }
  return take;
}

Take CharacterScene::convert_reference_pose(size_t index) const {
  const AnimationClip& clip = entries_[index].clip;
  if (!is_found_ || !clip.source || !clip.source->reference_time) return cut_take(converted(index), 0, 0);
  const ClipSource &own = *clip.source, &posed = own.reference_clip ? *own.reference_clip : own;
  Warnings said_of_the_clip;
  Unbound unbound;
  Take pose = on_figure(clip, posed, own.reference_time.value_or(0) + (own.reference_clip ? posed.start : 0), 0,
                        said_of_the_clip, unbound);
  if (clip.humanoid) place_body(pose, own.root, on_figure(clip, own, own.start, 0, said_of_the_clip, unbound));
  return pose;
}

}  // namespace posebake::unity
