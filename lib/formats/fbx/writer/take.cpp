#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "base/text.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/writer/scene.h"
#include "reduction/key_reduction.h"

namespace posebake::fbx {
namespace {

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
int32_t calmest_order(const OutScene& scene, int joint) {
  const ExportKernels& kernels = *scene.what.options.kernels;
  Steepness steepness{};
  Strip<Quat> rotations;
  for (const Recording& take : scene.takes) {
    const Samples& samples = take.joints[joint].rotation;
    for (int64_t first = 0, count = sample_count(samples); first < count; first += strip_frames) {
      kernels.read_rotations(samples, first, scene.turn_of(joint), rotations);
      kernels.raise_steepness(rotations, steepness);
    }
  }
  std::array<double, rotation_orders.size()> steepest{};  // the sine of the middle angle
  for (size_t i = 0; i < steepest.size(); ++i) steepest[i] = steepness[rotation_orders[i][0]][rotation_orders[i][2]];
  return steepest[0] < 0.866
             ? 0
             : static_cast<int32_t>(std::min_element(steepest.begin(), steepest.end()) - steepest.begin());
}

Reduction reduce_take(const OutScene& scene, const Recording& recording, const std::vector<EulerKeys>& rotations) {
  // A player interpolates the angles, not the rotations, so the error is measured on that.
  std::vector<EulerChannel> as_angles(rotations.size());
  for (int joint = 0; joint < std::ssize(rotations); ++joint) {
    as_angles[joint] = {&rotations[joint].angles, rotation_orders[rotations[joint].order],
                        inverse(scene.in_file_space(joint, {}).rotation)};
  }
  const ExportOptions& options = scene.what.options;
  return reduce_keys({scene.what.skeleton, recording, *options.kernels, as_angles}, options.reduce);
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
  template <class ValueAt>
  void animate(const OutObject& target, std::string_view property, std::string_view name,
               std::span<const std::string> channels, KeyFrames keys, const ValueAt& value_at) {
    const LateArray<int64_t> times = times_of(keys);
    const OutObject node = scene_.add_object("AnimationCurveNode", "AnimCurveNode", name, "");
    OutRecord& defaults = node.add("Properties70");
    scene_.connect(node, layer_);
    scene_.connect(node, target, property);
    for (int i = 0; i < std::ssize(channels); ++i) {
      const auto fill = [keys, value_at, i](size_t first, std::span<float> part) {
        for (size_t key = 0; key < part.size(); ++key)
          part[key] = static_cast<float>(value_at(keys.frame(first + key))[i]);
      };
      const double first_value = static_cast<float>(value_at(0)[i]);
      defaults.property(channels[i], "Number", "", "A", first_value);
      scene_.connect(add_curve(times, {keys.count, fill}, first_value), node, channels[i]);
    }
  }

 private:
  // Every curve repeats its times, so those of the frames are worked out once.
  LateArray<int64_t> times_of(KeyFrames keys) {
    ticks_->reserve(keys.frame(keys.count - 1) + 1);
    while (std::ssize(*ticks_) <= keys.frame(keys.count - 1))
      ticks_->push_back(OutScene::ticks_of(recording_, std::ssize(*ticks_)));
    return {keys.count, [keys, ticks = ticks_](size_t first, std::span<int64_t> part) {
              if (keys.kept == nullptr) return void(std::copy_n(&(*ticks)[first], part.size(), part.begin()));
              for (size_t key = 0; key < part.size(); ++key) part[key] = (*ticks)[keys.frame(first + key)];
            }};
  }

  OutObject add_curve(const LateArray<int64_t>& times, const LateArray<float>& values, double first_value) {
    constexpr int32_t linear = 0x104;
    constexpr uint32_t plain_weights = 3333U << 16 | 3333U;
    const OutObject curve = scene_.add_object("AnimationCurve", "AnimCurve", "", "");
    curve.add("Default", first_value);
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
  std::shared_ptr<std::vector<int64_t>> ticks_ = std::make_shared<std::vector<int64_t>>();  // by frame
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
  const ExportKernels& kernels = *scene.what.options.kernels;
  std::vector<EulerKeys> keys(scene.takes.size(), {calmest_order(scene, joint)});
  Strip<Quat> rotations;
  Strip<Vec3> angles;
  for (size_t take = 0; take < keys.size(); ++take) {
    const Samples& samples = scene.takes[take].joints[joint].rotation;
    const int64_t count = sample_count(samples);
    keys[take].angles.values.resize(3 * count);
    float* out = keys[take].angles.values.data();
    Vec3 before;
    for (int64_t first = 0; first < count; first += strip_frames) {
      kernels.read_rotations(samples, first, scene.turn_of(joint), rotations);
      kernels.follow_angles(rotations, rotation_orders[keys[take].order], before, angles);
      for (int frame = 0; frame < std::min<int64_t>(strip_frames, count - first); ++frame) {
        for (int axis = 0; axis < 3; ++axis) *out++ = static_cast<float>(angles.at(frame)[axis]);
      }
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
