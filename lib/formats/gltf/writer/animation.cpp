#include <fmt/core.h>

#include <limits>
#include <map>
#include <memory>

#include "formats/gltf/writer/document.h"
#include "reduction/key_reduction.h"

namespace posebake::gltf_out {
namespace {

constexpr int extras_format = 1;

// The frames that have a key. Every frame from 0 up to `count` needs no list, which is most of a long bake.
struct Keys {
  size_t count = 0;
  std::shared_ptr<const KeptFrames> list;

  static Keys listed(KeptFrames frames) {
    const size_t size = frames.size();
    if (frames.back() + 1 == size) return {size, nullptr};
    return {size, std::make_shared<const KeptFrames>(std::move(frames))};
  }
  int64_t frame(size_t key) const { return list ? (*list)[key] : static_cast<int64_t>(key); }
};

bool holds(const Samples& samples, const std::array<double, 4>& rest) {
  if (!samples.constant()) return false;
  std::array<float, 4> rounded{};
  std::transform(rest.begin(), rest.end(), rounded.begin(), [](double part) { return static_cast<float>(part); });
  return bytes_of<float>(samples.values) == bytes_of<float>({rounded.data(), samples.values.size()});
}

class AnimationWriter {
 public:
  AnimationWriter(Document& document, const Recording& recording, const ExportOptions& options)
      : document_(document), skeleton_(document.skeleton), recording_(recording) {
    check_times();
    if (options.reduce <= 0) return;
    reduction_ = reduce_keys({skeleton_, recording, *options.kernels}, options.reduce);
    document.report.keys_before += reduction_.keys_before;
    document.report.keys_after += reduction_.keys_after;
    document.report.error_reached = std::max(document.report.error_reached, reduction_.error_reached);
  }

  JsonObject json() {
    for (int joint = 0; joint < skeleton_.size(); ++joint) add_joint(joint);
    for (const MorphedNode& morphed : document_.morphed) add_weights(morphed);
    JsonObject json{{"name", recording_.name}}, extra;
    extra.add("posebake", extras());
    json.add("channels", std::move(channels_)).add("samplers", std::move(samplers_)).add("extras", std::move(extra));
    return json;
  }

 private:
  float time_of(int64_t frame) const { return static_cast<float>(recording_.frame_rate.time_of(frame)); }

  void check_times() const {
    const float end = time_of(recording_.frames - 1);
    if (std::nextafter(end, std::numeric_limits<float>::max()) - end < recording_.frame_rate.time_of(1)) return;
    throw Error(document_.place,
                fmt::format("{} frames are too many for glTF, whose 32-bit times cannot tell the last ones apart",
                            recording_.frames),
                "bake a shorter duration or a lower frame rate, or write csv");
  }

  Keys keys_of(const Samples& samples, const KeptFrames* kept) const {
    if (kept != nullptr) return Keys::listed(*kept);
    return {samples.constant() ? 1 : static_cast<size_t>(recording_.frames), nullptr};
  }
  Keys curve_keys(int curve) const {
    return keys_of(recording_.curves[curve], reduction_.curves.empty() ? nullptr : &reduction_.curves[curve]);
  }

  int add_times(const Keys& keys) {
    if (const auto shared = dense_times_.find(keys.count); !keys.list && shared != dense_times_.end()) {
      return shared->second;
    }
    const auto time = [keys, rate = recording_.frame_rate](size_t key) { return rate.time_of(keys.frame(key)); };
    const int accessor = document_.buffer.add_accessor(Use::keys, 1, generated<float>(keys.count, time), {0},
                                                       {double{time_of(keys.frame(keys.count - 1))}});
    if (!keys.list) dense_times_[keys.count] = accessor;
    return accessor;
  }

  int add_values(const Samples& samples, const Keys& keys) {
    const size_t width = samples.width;
    const auto value = [&samples, keys, width](size_t i) { return samples.at(keys.frame(i / width))[i % width]; };
    const bool whole = keys.count * width == samples.values.size();
    return document_.buffer.add_accessor(
        Use::keys, samples.width, whole ? borrowed(samples.values) : generated<float>(keys.count * width, value));
  }

  void add_channel(int node, std::string_view path, const Keys& keys, int values) {
    const int sampler = append(samplers_, JsonObject{{"input", add_times(keys)}, {"output", values}});
    append(channels_, JsonObject{{"sampler", sampler}, {"target", JsonObject{{"node", node}, {"path", path}}}});
  }

  bool no_joint_moves() const {
    return std::all_of(recording_.joints.begin(), recording_.joints.end(), [](const JointSamples& joint) {
      return joint.translation.constant() && joint.rotation.constant() && joint.scale.constant();
    });
  }

  void add_joint(int joint) {
    const JointSamples& samples = recording_.joints[joint];
    const auto add = [&](std::string_view path, const Samples& channel, KeptFrames KeptJointFrames::*kept,
                         const std::array<double, 4>& rest) {
      if (holds(channel, rest)) return;
      const Keys keys = keys_of(channel, reduction_.joints.empty() ? nullptr : &(reduction_.joints[joint].*kept));
      add_channel(joint, path, keys, add_values(channel, keys));
    };
    const auto [t, q, s] = written_rest(skeleton_.joints[joint]);
    if (joint == 0 && no_joint_moves()) {
      // An animation needs a channel, and lasts until its last key.
      const auto last = static_cast<uint32_t>(recording_.frames - 1);
      const Keys ends = Keys::listed(last == 0 ? KeptFrames{0} : KeptFrames{0, last});
      add_channel(joint, "translation", ends, add_values(samples.translation, ends));
    } else {
      add("translation", samples.translation, &KeptJointFrames::translation, {t.x, t.y, t.z});
    }
    add("rotation", samples.rotation, &KeptJointFrames::rotation, {q.x, q.y, q.z, q.w});
    add("scale", samples.scale, &KeptJointFrames::scale, {s.x, s.y, s.z});
  }

  // A mesh's targets share their key times. Each curve keeps its own line between its own keys, since true values on
  // the others' frames could carry it past the tolerance.
  void add_weights(const MorphedNode& morphed) {
    std::vector<std::pair<const Samples*, Keys>> targets;
    Keys keys{1, nullptr};
    KeptFrames listed{0};
    bool at_rest = true;
    for (const int curve : morphed.curves) {
      if (curve < 0) {
        targets.emplace_back(nullptr, Keys{});
        continue;
      }
      on_mesh_.insert(curve);
      const Keys& own = targets.emplace_back(&recording_.curves[curve], curve_keys(curve)).second;
      at_rest = at_rest && holds(recording_.curves[curve], {skeleton_.curves[curve].rest + 0.0});
      if (own.list) listed.insert(listed.end(), own.list->begin(), own.list->end());
      if (!own.list) keys.count = std::max(keys.count, own.count);
    }
    if (at_rest) return;
    if (keys.count == 1) {
      std::sort(listed.begin(), listed.end());
      listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
      keys = Keys::listed(std::move(listed));
    }
    const auto weight = [targets, keys](size_t i) {
      const auto& [samples, own] = targets[i % targets.size()];
      return samples == nullptr ? 0 : played(*samples, own, keys.frame(i / targets.size()));
    };
    const Payload weights = generated<float>(keys.count * targets.size(), weight);
    add_channel(morphed.node, "weights", keys, document_.buffer.add_accessor(Use::keys, 1, weights));
  }

  static float played(const Samples& curve, const Keys& keys, int64_t frame) {
    if (!keys.list) return *curve.at(frame);
    const auto next = std::lower_bound(keys.list->begin(), keys.list->end(), frame);
    if (*next == frame) return *curve.at(frame);
    const int64_t from = next[-1], to = *next;
    const double start = *curve.at(from), share = static_cast<double>(frame - from) / static_cast<double>(to - from);
    return static_cast<float>(start + (*curve.at(to) - start) * share);
  }

  JsonObject extras() {
    JsonList curves;
    for (int curve = 0; curve < static_cast<int>(skeleton_.curves.size()); ++curve) {
      if (on_mesh_.contains(curve)) continue;
      const Keys keys = curve_keys(curve);
      const int input = add_times(keys), output = add_values(recording_.curves[curve], keys);
      append(curves, JsonObject{{"name", skeleton_.curves[curve].name},
                                {"rest", skeleton_.curves[curve].rest + 0.0},
                                {"input", input},
                                {"output", output}});
    }
    JsonObject json{{"format", extras_format},
                    {"hash_version", hash_version},
                    {"fps", JsonList{recording_.frame_rate.frames, recording_.frame_rate.seconds}},
                    {"tick_rate", JsonList{recording_.tick_rate.frames, recording_.tick_rate.seconds}},
                    {"first_frame", recording_.first_frame},
                    {"frames", recording_.frames}};
    json.add(
        "events", json_list(recording_.events, [](const RecordedEvent& event) {
          return JsonObject{{"frame", event.frame}, {"type", event.type}, {"node", event.node}, {"name", event.name}};
        }));
    if (reduction_.keys_after < reduction_.keys_before) json.add("reduced", true);
    add_if_any(json, "corrections", json_list(document_.corrections));
    add_if_any(json, "curves", std::move(curves));
    return json;
  }

  Document& document_;
  const Skeleton& skeleton_;
  const Recording& recording_;
  Reduction reduction_;  // empty unless keys are reduced
  JsonList channels_;
  JsonList samplers_;
  std::map<size_t, int> dense_times_;  // accessors by their number of keys
  std::set<int> on_mesh_;
};

}  // namespace

void add_animation(Document& document, const Recording& recording, const ExportOptions& options) {
  append(document.animations, AnimationWriter(document, recording, options).json());
}

}  // namespace posebake::gltf_out
