#include "engines/unity/files/binding.h"

#include <fmt/core.h>

#include <set>

#include "base/limits.h"
#include "engines/unity/files/text_curves.h"
#include "formats/scene/hierarchy.h"
#include "retarget/binding.h"

namespace posebake::unity {
namespace {

// Our curve has the name of its mesh too if several meshes have that shape. Unity keeps the deformer's name before it.
int curve_of(const TextCurve& curve, const Skeleton& skeleton) {
  const std::string mesh = curve.path.substr(curve.path.rfind('/') + 1);
  for (const std::string& shape : {curve.shape, curve.shape.substr(curve.shape.find('.') + 1)}) {
    for (const std::string& name : {fmt::format("{}.{}", mesh, shape), shape}) {
      if (const int index = sorted_curve_index(skeleton.curves, name); index >= 0) return index;
    }
  }
  return -1;
}

Track* track_of(const TextCurve& curve, const Figure& figure, Take& take) {
  using Kind = TextCurve::Kind;
  if (curve.kind == Kind::blend_shape) {
    const int index = curve_of(curve, figure.skeleton);
    return index < 0 ? nullptr : &take.curves[index];
  }
  const int joint = figure.paths.find(curve.path).value_or(-1);
  if (joint < 0) return nullptr;
  JointTracks& tracks = take.joints[joint];
  return curve.kind == Kind::position ? &tracks.translation
         : curve.kind == Kind::scale  ? &tracks.scale
                                      : &tracks.rotation;
}

// For each joint of the model, the figure's with the same path, or -1.
std::vector<int> joints_by_path(const ClipSource& source, const JointPaths& paths) {
  const Skeleton& skeleton = source.model->skeleton;
  const std::vector<std::string> plain_names = unnumbered_names(skeleton);
  std::vector<std::optional<int>> found;
  std::vector<int> joints;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const Joint& own = skeleton.joints[joint];
    const std::optional<int> parent = own.parent < 0 ? paths.root() : found[own.parent];
    std::optional<int> target = parent ? paths.child(*parent, own.name) : std::nullopt;
    if (!target && parent) target = paths.child(*parent, plain_names[joint]);
    if (!target && own.parent < 0 && source.has_lone_root) target = paths.root();
    found.push_back(target);
    joints.push_back(target.value_or(-1));
  }
  return joints;
}

}  // namespace

Take still_take(const Skeleton& skeleton, double duration) {
  return {{},
          duration,
          std::vector<JointTracks>(skeleton.joints.size()),
          std::vector<Track>(skeleton.curves.size(), Track{1})};
}

Take bind_text_curves(const Property& clip, const Figure& figure, std::vector<std::string>& unbound) {
  Take take = still_take(figure.skeleton, 0);
  std::set<std::string> lacking;
  size_t keys = 0;
  for (const TextCurve& curve : curves_of(clip)) {
    Track* track = track_of(curve, figure, take);
    if (track == nullptr) {
      lacking.insert(!curve.shape.empty() ? curve.shape : curve.path.empty() ? "its root object" : curve.path);
      continue;
    }
    *track = curve.track();
    keys += track->times.size();
    if (keys > limits::keys)
      clip.fail(fmt::format("this clip is over the limit of {} keys", limits::keys), "shorten it");
  }
  unbound.assign(lacking.begin(), lacking.end());
  return take;
}

Take bind_model_take(Take take, const ClipSource& source, const Figure& figure, const Place& place,
                     std::vector<std::string>& unbound) {
  const Skeleton& skeleton = source.model->skeleton;
  if (!figure.is_asset) {
    BoundTake bound = bind_take(std::move(take), skeleton, figure.skeleton, {}, place);
    unbound = std::move(bound.unbound);
    return std::move(bound.take);
  }
  Take bound = still_take(figure.skeleton, take.duration);
  const std::vector<int> joints = joints_by_path(source, figure.paths);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    JointTracks& own = take.joints[joint];
    if (joints[joint] >= 0) {
      bound.joints[joints[joint]] = std::move(own);
    } else if (!own.translation.constant() || !own.rotation.constant() || !own.scale.constant()) {
      unbound.push_back(skeleton.joints[joint].name);
    }
  }
  for (size_t curve = 0; curve < take.curves.size(); ++curve) {
    const int index = sorted_curve_index(figure.skeleton.curves, skeleton.curves[curve].name);
    if (index >= 0) {
      bound.curves[index] = std::move(take.curves[curve]);
    } else if (!take.curves[curve].constant()) {
      unbound.push_back(skeleton.curves[curve].name);
    }
  }
  return bound;
}

}  // namespace posebake::unity
