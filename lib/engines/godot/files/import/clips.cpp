#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "engines/godot/files/import/draft.h"
#include "engines/godot/files/transforms.h"
#include "formats/scene/scene_folder.h"

namespace posebake::godot {
namespace {

constexpr const char* channel_options[] = {"import_tracks/position", "import_tracks/rotation", "import_tracks/scale"};
enum TrackPolicy { if_present, if_present_for_all, never };

using DraftChannel = std::pair<DraftTarget, int>;

double frame_rate_of(const Properties& settings) {
  return std::clamp(settings.number("animation/fps", 30), 1.0, 1000.0);
}

Properties player_options(const Properties& settings) {
  return options_of(settings, "nodes", "PATH:AnimationPlayer").value_or(Properties());
}

int policy_of(const Properties& player, int channel) {
  return player.integer(channel_options[channel], if_present, never, if_present_for_all);
}

// "walk-loop", "walk_cycle2" and "walk$loop" lose the word. Returns whether the name had it.
bool drop_suffix(std::string& name, std::string_view word) {
  const size_t end = name.find_last_not_of("0123456789_ ") + 1;
  const std::string stem = lower_case(name.substr(0, end));
  size_t at = stem.find(fmt::format("${}", word));
  if (stem.ends_with(fmt::format("-{}", word)) || stem.ends_with(fmt::format("_{}", word))) at = end - word.size() - 1;
  if (at != std::string::npos) name.erase(at, word.size() + 1);
  return at != std::string::npos;
}

DraftClip named_clip(const std::string& written, TakenNames& taken, bool use_suffixes) {
  DraftClip clip{claim_name(taken, written, fmt::format("{},[", not_in_node_names))};
  const std::string lower = lower_case(written);
  for (const char* word : {"loop_mode", "loop", "cycle"}) {
    if ((use_suffixes && drop_suffix(clip.name, word)) || lower.starts_with(word) || lower.ends_with(word))
      clip.loop_mode = LoopMode::linear;
  }
  return clip;
}

struct Resampling {
  double start, end, rate;
};

Keys resampled(const Track& track, const Resampling& range) {
  const double step = track.constant() ? range.end - range.start : 1 / range.rate;
  Keys keys;
  for (double time = range.start; time < range.end && !nearly_equal(range.end, time); time += step)
    keys.push_back({time - range.start, track.at(time)});
  keys.push_back({range.end - range.start, track.at(range.end)});
  return keys;
}

Keys own_keys(const Track& track, double start) {
  Keys keys(track.times.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = {track.times[i] - start, track.key(i)};
  return keys;
}

// Godot resamples a glTF's transforms, and ignores the tangents of its rotations.
DraftTrack converted(Track track, AnimationTrack::Kind kind, const Resampling& range, bool is_gltf) {
  if (is_gltf && track.width == 4 && track.interpolation == Interpolation::cubic) {
    std::vector<float> values;
    for (auto key = track.values.begin(); key != track.values.end(); key += 12)
      values.insert(values.end(), key + 4, key + 8);
    track = {4, Interpolation::linear, track.times, std::move(values)};
  }
  DraftTrack result;
  result.kind = kind;
  if (track.interpolation == Interpolation::step) result.interpolation = Interpolation::step;
  const bool resamples = track.interpolation == Interpolation::cubic || (is_gltf && result.moves_joint());
  result.keys = [source = std::make_shared<const Track>(std::move(track)), range, resamples, is_gltf] {
    return resamples ? resampled(*source, range) : own_keys(*source, is_gltf ? 0 : range.start);
  };
  return result;
}

double first_key_of(const Take& take) {
  double first = take.duration;
  const auto see = [&](const Track& track) { first = track.empty() ? first : std::min(first, track.times[0]); };
  for (const auto& [translation, rotation, scale] : take.joints) see(translation), see(rotation), see(scale);
  std::for_each(take.curves.begin(), take.curves.end(), see);
  return first;
}

void add_tracks(DraftClip& clip, Take take, const Draft& draft, const Resampling& range, bool is_gltf) {
  const auto add = [&](Track& track, AnimationTrack::Kind kind, const DraftTarget& target) {
    if (track.empty() || target.node < 0) return;
    DraftTrack& added = clip.tracks.emplace_back(converted(std::move(track), kind, range, is_gltf));
    added.place = draft.place;
    added.target = target;
  };
  for (size_t joint = 0; joint < take.joints.size(); ++joint) {
    add(take.joints[joint].translation, AnimationTrack::position, draft.joints[joint]);
    add(take.joints[joint].rotation, AnimationTrack::rotation, draft.joints[joint]);
    add(take.joints[joint].scale, AnimationTrack::scale, draft.joints[joint]);
  }
  for (int node = 0; node < std::ssize(draft.nodes); ++node) {
    const auto& shapes = draft.nodes[node].blend_shapes;
    for (int shape = 0; shape < std::ssize(shapes); ++shape) {
      Track curve = take.curves[shapes[shape].second];
      add(curve, AnimationTrack::blend_shape, {node, shape});
    }
  }
}

std::set<DraftChannel> channels_of(const DraftClip& clip) {
  std::set<DraftChannel> channels;
  for (const DraftTrack& track : clip.tracks) {
    if (track.moves_joint()) channels.emplace(track.target, track.kind);
  }
  return channels;
}

void add_missing_tracks(const Draft& draft, DraftClip& clip, const std::set<DraftChannel>& wanted) {
  const std::set<DraftChannel> own = channels_of(clip);
  for (const auto& [target, channel] : wanted) {
    if (!own.contains({target, channel}))
      clip.tracks.push_back(still_track(draft, target, channel, draft.pose_of(target)));
  }
}

void add_reset_clip(Draft& draft) {
  std::set<DraftChannel> wanted;
  for (int node = 0; node < std::ssize(draft.nodes); ++node) {
    for (int bone = 0; bone < std::ssize(draft.nodes[node].bones); ++bone)
      wanted.insert({{{node, bone}, AnimationTrack::position}, {{node, bone}, AnimationTrack::rotation}});
  }
  const auto is_reset = [](const DraftClip& clip) { return clip.name == "RESET"; };
  if (std::none_of(draft.clips.begin(), draft.clips.end(), is_reset)) draft.clips.push_back({"RESET"});
  add_missing_tracks(draft, *std::find_if(draft.clips.begin(), draft.clips.end(), is_reset), wanted);
}

bool leaves_rest(const Draft& draft, const DraftTrack& track) {
  const DraftNode& node = draft.nodes[track.target.node];
  Transform rest = take_apart(track.target.part < 0 ? to_affine(node.transform) : node.bones[track.target.part].rest);
  if (track.target.part >= 0) rest.translation = rest.translation / node.motion_scale;
  const Track::Value still = channel_of(rest, track.kind);
  const Keys keys = track.keys();
  return std::any_of(keys.begin(), keys.end(), [&](const Key& key) {
    return !std::equal(key.value.begin(), key.value.end(), still.begin(), nearly_equal);
  });
}

void remove_immutable_tracks(Draft& draft, const Properties& player) {
  std::set<DraftChannel> moving;
  for (DraftClip& clip : draft.clips) {
    std::erase_if(clip.tracks, [&](const DraftTrack& track) {
      if (!track.moves_joint()) return false;
      const bool by_itself = policy_of(player, track.kind) == if_present;
      if (!by_itself && moving.contains({track.target, track.kind})) return false;
      if (!leaves_rest(draft, track)) return by_itself;
      moving.emplace(track.target, track.kind);
      return false;
    });
  }
  for (DraftClip& clip : draft.clips) {
    std::erase_if(clip.tracks, [&](const DraftTrack& track) {
      return track.moves_joint() && !moving.contains({track.target, track.kind});
    });
  }
}

Keys sliced(const AnimationTrack& track, double whole_length, LoopMode loop_mode, double from, double to) {
  const Track whole = sample_track(track, whole_length, loop_mode);
  const Keys all = track.keys();
  Keys keys;
  if (whole.empty()) return keys;
  for (const Key& key : all) {
    const double time = static_cast<float>(key.time);
    if (time < from || time >= to) continue;
    if (keys.empty() && time > from + 0.01 && &key != all.data()) keys.push_back({0, whole.at(from)});
    keys.push_back({time - from, key.value});
  }
  if (keys.empty()) keys.push_back({0, whole.at(from)});
  if (static_cast<float>(all.back().time) >= to) keys.push_back({to - from, whole.at(to)});
  return keys;
}

Variant saved_file(const Properties& options, const std::string& prefix) {
  const Variant* path = options.find(prefix + "save_to_file/path");
  if (!path || !options.boolean(prefix + "save_to_file/enabled", false)) return {};
  const std::string fallback = options.text(prefix + "save_to_file/fallback_path");
  const bool has_both = !fallback.empty() && path->text().starts_with("uid://");
  return Variant::of_link(
      {"Animation", has_both ? fallback : path->text(), has_both ? path->text() : "", path->place()}, path->place());
}

void add_slices(const DraftClip& whole, const Properties& options, double rate, std::vector<DraftClip>& clips) {
  for (int number = 1; number <= options.integer("slices/amount", 0, 256, 0); ++number) {
    const std::string prefix = fmt::format("slice_{}/", number);
    const auto seconds = [&](const char* key) -> double {
      return static_cast<float>(options.integer(prefix + key, -100'000'000, 100'000'000, 0) / rate);
    };
    const double from = seconds("start_frame"), to = seconds("end_frame");
    if (from >= to) continue;
    const auto loop_mode = static_cast<LoopMode>(options.integer(prefix + "loop_mode", 0, 2, 0));
    DraftClip& slice = clips.emplace_back(DraftClip{options.text(prefix + "name"), to - from, loop_mode, whole.tracks,
                                                    whole.warnings, saved_file(options, prefix)});
    for (DraftTrack& track : slice.tracks) {
      track.keys = [source = AnimationTrack(track), length = whole.length, mode = whole.loop_mode, from, to] {
        return sliced(source, length, mode, from, to);
      };
      track.interpolation = Interpolation::linear;
    }
  }
}

void thin_keys(Draft& draft, const Properties& player) {
  KeyThinning thinning{player.number("optimizer/max_velocity_error", 0.01),
                       player.number("optimizer/max_angular_error", 0.01), 1};
  for (int digits = player.integer("optimizer/max_precision_error", 0, 20, 3); digits > 0; --digits)
    thinning.precision /= 10;
  for (DraftClip& clip : draft.clips) {
    for (DraftTrack& track : clip.tracks)
      track.keys = [all = std::move(track.keys), thinning, width = track.width()] { return thinning(all(), width); };
  }
}

}  // namespace

void draft_clips(Draft& draft, const Scene& scene, const Properties& settings) {
  if (!settings.boolean("animation/import", true)) return;
  const bool is_gltf = scene.format.starts_with("glTF");
  TakenNames taken;
  for (size_t i = 0; i < scene.takes.size(); ++i) {
    const bool is_unnamed = is_gltf && scene.takes[i].name == fmt::format("animation_{}", i);
    DraftClip clip = named_clip(is_unnamed ? "Animation" : scene.takes[i].name, taken,
                                settings.boolean("nodes/use_name_suffixes", true));
    Take take = scene.take(i, clip.warnings);
    const bool trims = settings.boolean("animation/trimming", !is_gltf);
    const double trimmed_start = is_gltf ? first_key_of(take) : 0;
    const Resampling range{trims ? trimmed_start : -scene.takes[i].start, take.duration, frame_rate_of(settings)};
    if ((range.end - range.start) * range.rate * static_cast<double>(take.joints.size()) > limits::keys) {
      throw Error(draft.place,
                  fmt::format("\"{}\" would be resampled past the limit of {} keys", clip.name, limits::keys),
                  "lower the FPS in its import settings, or split the animation");
    }
    clip.length = static_cast<float>(std::max(range.end - range.start, shortest_animation));
    add_tracks(clip, std::move(take), draft, range, is_gltf);
    draft.clips.push_back(std::move(clip));
  }
}

void complete_tracks(Draft& draft, const Properties& settings) {
  if (settings.boolean("animation/import_rest_as_RESET", false)) add_reset_clip(draft);
  const Properties player = player_options(settings);
  std::set<DraftChannel> wanted;
  for (DraftClip& clip : draft.clips) {
    std::erase_if(clip.tracks, [&](const DraftTrack& track) {
      return track.moves_joint() && policy_of(player, track.kind) == never;
    });
    wanted.merge(channels_of(clip));
  }
  std::erase_if(wanted, [&](const DraftChannel& channel) { return policy_of(player, channel.second) == if_present; });
  MemoryBudget(draft.place, "its tracks").spend(wanted.size() * draft.clips.size(), 2 * sizeof(DraftTrack));
  for (DraftClip& clip : draft.clips) add_missing_tracks(draft, clip, wanted);
}

void finish_clips(Draft& draft, const Properties& settings, Warnings& warnings) {
  const Properties player = player_options(settings);
  if (settings.boolean("animation/remove_immutable_tracks", true)) remove_immutable_tracks(draft, player);
  if (player.boolean("optimizer/enabled", true)) thin_keys(draft, player);
  if (const Variant* compression = player.find("compression/enabled"); compression && compression->boolean()) {
    warnings.push_back({"not-honoured", compression->place(), "these clips are played as they are before compression",
                        "turn on Save to File for them, and the editor's own compressed keys are read"});
  }
  std::vector<DraftClip> clips;
  for (DraftClip& clip : draft.clips) {
    if (const std::optional<Properties> options = options_of(settings, "animations", clip.name)) {
      if (options->integer("slices/amount", 0, 256, 0) > 0) {
        add_slices(clip, *options, frame_rate_of(settings), clips);
        continue;
      }
      clip.loop_mode = static_cast<LoopMode>(options->integer("settings/loop_mode", 0, 2, 0));
      clip.saved_as = saved_file(*options, "");
    }
    clips.push_back(std::move(clip));
  }
  draft.clips = std::move(clips);
}

}  // namespace posebake::godot
