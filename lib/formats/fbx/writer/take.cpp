#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/writer/scene.h"
#include "rig/key_reduction.h"

namespace posebake::fbx {
namespace {

int64_t sample_count(const Samples& samples) { return std::ssize(samples.values) / samples.width; }

Vec3 vector_at(const Samples& samples, int64_t frame) {
  const float* v = samples.at(frame);
  return {v[0], v[1], v[2]};
}

// The frames on which a channel has a key: those that a reduction kept, or else all of its samples.
struct KeyFrames {
  size_t count = 0;
  const KeptFrames* kept = nullptr;

  KeyFrames(const Samples& samples, const KeptFrames* reduced)
      : count(reduced ? reduced->size() : sample_count(samples)), kept(reduced) {}
  int64_t frame(size_t key) const { return kept ? (*kept)[key] : static_cast<int64_t>(key); }
};

// XYZ, which every program handles best, unless its middle angle passes 60 degrees and another order's stays smaller.
int32_t calmest_order(const std::vector<Quat>& rotations) {
  std::array<double, rotation_orders.size()> steepest{};  // the sine of the middle angle
  for (const Quat& rotation : rotations) {
    const Affine matrix = to_affine({{}, rotation});
    const std::array<Vec3, 3> columns{matrix.x, matrix.y, matrix.z};
    for (size_t i = 0; i < steepest.size(); ++i) {
      steepest[i] = std::max(steepest[i], std::abs(columns[rotation_orders[i][0]][rotation_orders[i][2]]));
    }
  }
  return steepest[0] < 0.866
             ? 0
             : static_cast<int32_t>(std::min_element(steepest.begin(), steepest.end()) - steepest.begin());
}

Reduction reduce_take(const OutScene& scene, const Recording& recording, const std::vector<EulerKeys>& rotations) {
  // A player interpolates the angles, not the rotations, so the error is measured on that.
  const auto between = [&](int joint, int64_t from, int64_t to, int64_t frame) {
    const EulerKeys& keys = rotations[joint];
    const double share = static_cast<double>(frame - from) / static_cast<double>(to - from);
    const Vec3 angles = lerp(vector_at(keys.angles, from), vector_at(keys.angles, to), share);
    return inverse(scene.in_file_space(joint, {}).rotation) * from_euler(angles, rotation_orders[keys.order]);
  };
  return reduce_keys_in_parallel(scene.what.skeleton, recording, scene.what.options.reduce, between);
}

class TakeWriter {
 public:
  TakeWriter(OutScene& scene, const Recording& recording) : scene_(scene), recording_(recording) {
    const OutObject stack = scene.add_object("AnimationStack", "AnimStack", recording.name, "");
    OutRecord& properties = stack.add("Properties70");
    for (const std::string span : {"Local", "Reference"}) {
      properties.property(span + "Start", "KTime", "Time", "", int64_t{0});
      properties.property(span + "Stop", "KTime", "Time", "", OutScene::ticks_of(recording, recording.frames - 1));
    }
    layer_ = scene.add_object("AnimationLayer", "AnimLayer", "BaseLayer", "");
    scene.connect(layer_, stack);
  }

  // `value_at` gives a frame's Vec3, of which each of `channels` takes a component. It is called as the file is
  // written.
  void animate(const OutObject& target, std::string_view property, std::string_view name,
               std::span<const std::string> channels, KeyFrames keys, const std::function<Vec3(int64_t)>& value_at) {
    const LateArray<int64_t> times{
        keys.count, [keys, &take = recording_](size_t key) { return OutScene::ticks_of(take, keys.frame(key)); }};
    const OutObject node = scene_.add_object("AnimationCurveNode", "AnimCurveNode", name, "");
    OutRecord& defaults = node.add("Properties70");
    scene_.connect(node, layer_);
    scene_.connect(node, target, property);
    for (int i = 0; i < std::ssize(channels); ++i) {
      const LateArray<float> values{
          keys.count, [keys, value_at, i](size_t key) { return static_cast<float>(value_at(keys.frame(key))[i]); }};
      defaults.property(channels[i], "Number", "", "A", double{values.number_at(0)});
      scene_.connect(add_curve(times, values), node, channels[i]);
    }
  }

 private:
  OutObject add_curve(const LateArray<int64_t>& times, const LateArray<float>& values) {
    constexpr int32_t linear = 0x104;
    constexpr uint32_t plain_weights = 3333U << 16 | 3333U;
    const OutObject curve = scene_.add_object("AnimationCurve", "AnimCurve", "", "");
    curve.add("Default", double{values.number_at(0)});
    curve.add("KeyVer", 4008);
    curve.add("KeyTime", times);
    curve.add("KeyValueFloat", values);
    curve.add("KeyAttrFlags", std::vector{linear});
    curve.add("KeyAttrDataFloat", std::vector<float>{0, 0, std::bit_cast<float>(plain_weights), 0});
    curve.add("KeyAttrRefCount", std::vector{static_cast<int32_t>(times.count)});
    return curve;
  }

  OutScene& scene_;
  const Recording& recording_;
  OutObject layer_;
};

// Unwrapped angles grow with every turn, and the file holds them as floats.
void warn_of_many_turns(OutScene& scene, const std::vector<EulerKeys>& rotations) {
  constexpr float coarse_angle = 32768;
  std::vector<std::string> names;
  for (size_t joint = 0; joint < rotations.size(); ++joint) {
    const std::vector<float>& angles = rotations[joint].angles.values;
    if (std::none_of(angles.begin(), angles.end(), [](float angle) { return std::abs(angle) > coarse_angle; }))
      continue;
    names.push_back(printable(scene.what.skeleton.joints[joint].name));
  }
  if (names.empty()) return;
  scene.report.warnings.push_back(
      {"lost-in-format",
       {},
       fmt::format("after more than 90 whole turns, FBX holds the angles of {} no closer than 0.002 degrees",
                   listed(names, 5)),
       "bake a shorter range, or write glb"});
}

}  // namespace

std::vector<EulerKeys> euler_keys(const OutScene& scene, int joint) {
  std::vector<Quat> rotations;
  for (const Recording& take : scene.takes) {
    const JointSamples& samples = take.joints[joint];
    for (int64_t frame = 0; frame < sample_count(samples.rotation); ++frame) {
      rotations.push_back(normalized(scene.in_file_space(joint, samples.at(frame)).rotation));
    }
  }
  std::vector<EulerKeys> keys(scene.takes.size(), {calmest_order(rotations)});
  auto rotation = rotations.begin();
  for (size_t take = 0; take < keys.size(); ++take) {
    const int64_t count = sample_count(scene.takes[take].joints[joint].rotation);
    keys[take].angles.values.reserve(3 * count);
    Vec3 angles;
    for (int64_t frame = 0; frame < count; ++frame) {
      angles = to_euler_near(*rotation++, rotation_orders[keys[take].order], angles);
      for (int axis = 0; axis < 3; ++axis) keys[take].angles.values.push_back(static_cast<float>(angles[axis]));
    }
  }
  return keys;
}

uint64_t key_bytes(std::span<const Recording> takes) {
  uint64_t keys = 0;
  for (const Recording& take : takes) {
    for (const auto& [translation, rotation, scale] : take.joints)
      keys += 3 * (sample_count(translation) + sample_count(rotation) + sample_count(scale));
    for (const Samples& curve : take.curves) keys += sample_count(curve);
  }
  return keys * (sizeof(int64_t) + sizeof(float));
}

void add_take(OutScene& scene, const Recording& recording, const std::vector<EulerKeys>& rotations) {
  const Reduction* kept = nullptr;
  if (scene.what.options.reduce > 0) {
    kept = &scene.reductions.emplace_back(reduce_take(scene, recording, rotations));
    scene.report.keys_before += kept->keys_before;
    scene.report.keys_after += kept->keys_after;
    scene.report.error_reached = std::max(scene.report.error_reached, kept->error_reached);
  }
  warn_of_many_turns(scene, rotations);

  TakeWriter take(scene, recording);
  const std::array<std::string, 3> xyz{"d|X", "d|Y", "d|Z"};
  for (int joint = 0; joint < std::ssize(scene.joints); ++joint) {
    const OutObject& model = scene.joints[joint];
    const JointSamples& samples = recording.joints[joint];
    const Samples& angles = rotations[joint].angles;
    const KeptJointFrames* frames = kept ? &kept->joints[joint] : nullptr;
    take.animate(model, "Lcl Translation", "T", xyz, {samples.translation, frames ? &frames->translation : nullptr},
                 [&scene, &samples, joint](int64_t frame) {
                   return scene.in_file_space(joint, {vector_at(samples.translation, frame)}).translation;
                 });
    take.animate(model, "Lcl Rotation", "R", xyz, {angles, frames ? &frames->rotation : nullptr},
                 [&angles](int64_t frame) { return vector_at(angles, frame); });
    take.animate(model, "Lcl Scaling", "S", xyz, {samples.scale, frames ? &frames->scale : nullptr},
                 [&samples](int64_t frame) { return vector_at(samples.scale, frame); });
  }
  for (size_t i = 0; i < recording.curves.size(); ++i) {
    const Samples& curve = recording.curves[i];
    for (const CurveTarget& target : scene.curve_targets[i]) {
      take.animate(target.object, target.property, target.property, std::array{"d|" + target.property},
                   {curve, kept ? &kept->curves[i] : nullptr},
                   [&curve, factor = target.factor](int64_t frame) { return Vec3{*curve.at(frame) * factor}; });
    }
  }
}

}  // namespace posebake::fbx
