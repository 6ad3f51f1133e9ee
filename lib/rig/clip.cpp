#include "rig/clip.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "rig/key_times.h"

namespace posebake {
namespace {

void store_value(float* x, const Track::Value& value, int width) {
  for (int i = 0; i < width; ++i) x[i * lanes] = static_cast<float>(value[i]);
}

}  // namespace

Clip::Clip(const Take& take, const Skeleton& skeleton, double start, double end) : start_(start) {
  const PoseLayout layout(skeleton);
  const Rows rest = first_pose_ = rest_pose(layout, skeleton);
  std::vector<PosedTrack> moving;
  const auto add = [&](const Track& track, int offset) {
    if (track.empty()) return;
    store_value(&first_pose_[offset], track.at(start), track.width);
    if (end > start && !track.constant()) moving.push_back({&track, offset});
  };
  for (int joint = 0; joint < static_cast<int>(take.joints.size()); ++joint) {
    add(take.joints[joint].translation, layout.translation(joint));
    add(take.joints[joint].rotation, layout.rotation(joint));
    add(take.joints[joint].scale, layout.scale(joint));
  }
  for (int i = 0; i < static_cast<int>(take.curves.size()); ++i) add(take.curves[i], layout.curve(i));

  std::vector<const Track*> tracks;
  tracks.reserve(moving.size());
  for (const PosedTrack& channel : moving) tracks.push_back(channel.track);
  const SharedTimes shared = share_key_times(tracks, start, end, layout.pose_floats());
  std::vector<PosedTrack> dense, loose;
  for (size_t i = 0; i < moving.size(); ++i) (shared.covers[i] ? dense : loose).push_back(moving[i]);
  splines_ = extract_splines(loose, layout);
  for (const auto& [track, offset] : loose) lone_.push_back({*track, offset});
  place_channels(dense, layout);
  find_groups_at_rest(moving, layout, rest);
  fill_keys(dense, shared.times, layout);
  index_times(shared.times);
  find_ranges(layout);
}

void Clip::place_channels(const std::vector<PosedTrack>& channels, const PoseLayout& layout) {
  offsets_.assign(layout.blocks + layout.groups, -1);
  for (const PosedTrack& channel : channels) offsets_[layout.unit_of(channel.offset)] = 0;
  for (int unit = 0; unit < static_cast<int>(offsets_.size()); ++unit) {
    if (offsets_[unit] < 0) continue;
    offsets_[unit] = key_floats_;
    key_floats_ += unit < layout.blocks ? moving_rotation_floats : group_floats;
  }
  // With an odd number of rows, the same joint of neighbouring keys does not compete for one place in the cache.
  if (key_floats_ > 0) key_floats_ |= lanes;
}

void Clip::find_groups_at_rest(const std::vector<PosedTrack>& moving, const PoseLayout& layout, const Rows& rest) {
  std::vector<bool> moves(layout.blocks + layout.groups);
  for (const PosedTrack& channel : moving) moves[layout.unit_of(channel.offset)] = true;
  const auto same_bits = [](float a, float b) { return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b); };
  for (int group = 0; group < layout.groups; ++group) {
    const int unit = layout.blocks + group, first = layout.unit_start(unit);
    if (moves[unit] || !std::equal(&rest[first], &rest[first] + group_floats, &first_pose_[first], same_bits)) {
      active_groups_ = group + 1;
    } else if (group < 64) {
      groups_at_rest_ |= uint64_t{1} << group;
    }
  }
}

int Clip::offset_in_key(int pose_offset, const PoseLayout& layout) const {
  const int unit = layout.unit_of(pose_offset);
  return offsets_[unit] + pose_offset - layout.unit_start(unit);
}

void Clip::fill_keys(const std::vector<PosedTrack>& channels, const std::vector<double>& times,
                     const PoseLayout& layout) {
  keys_.resize(times.size() * key_floats_);
  for (size_t key = 0; key < times.size() && key_floats_ > 0; ++key) {
    float* row = &keys_[key * key_floats_];
    for (int unit = 0; unit < static_cast<int>(offsets_.size()); ++unit) {
      if (offsets_[unit] < 0) continue;
      std::copy_n(&first_pose_[layout.unit_start(unit)], layout.unit_floats(unit), row + offsets_[unit]);
    }
    const bool before_jump = key + 1 < times.size() && times[key + 1] == times[key];
    for (const auto& [track, pose_offset] : channels) {
      float* x = row + offset_in_key(pose_offset, layout);
      const double time = start_ + times[key];
      store_value(x, before_jump ? track->just_before(time) : track->at(time), track->width);
      if (track->width != 4 || key == 0) continue;
      float* earlier = x - key_floats_;
      const Quat from = load_rotation(earlier), to = beside(load_rotation(x), from), gap = to + -from;
      store_rotation(x, to);
      earlier[rotation_floats] = static_cast<float>(-dot(gap, gap) / 2);
    }
  }
}

void Clip::index_times(const std::vector<double>& times) {
  duration_ = times.back();
  for (size_t key = 0; key < times.size(); ++key) {
    const double end = key + 1 < times.size() ? times[key + 1] : std::numeric_limits<double>::infinity();
    spans_.push_back({times[key], end, end > times[key] ? 1 / (end - times[key]) : 0});
  }
  buckets_.resize(16 * times.size());
  buckets_per_second_ = duration() > 0 ? static_cast<double>(buckets_.size() - 1) / duration() : 0;
  uint32_t key = 0;
  for (size_t bucket = 1; bucket < buckets_.size(); ++bucket) {
    while (key + 1 < times.size() && times[key + 1] * buckets_per_second_ < static_cast<double>(bucket)) ++key;
    buckets_[bucket] = key;
  }
}

void Clip::find_ranges(const PoseLayout& layout) {
  constexpr float widest_arc = -0.06F;  // as a closeness; a little over what key times are split for
  least_ = most_ = first_pose_;
  for (int unit = 0; unit < layout.blocks + layout.groups; ++unit) {
    float *least = &least_[layout.unit_start(unit)], *most = &most_[layout.unit_start(unit)];
    for (size_t key = 0; offsets_[unit] >= 0 && key < spans_.size(); ++key) {
      const float* row = &keys_[key * key_floats_ + offsets_[unit]];
      for (int i = 0, end = layout.unit_floats(unit); i < end; ++i) {
        const bool leaps = unit < layout.blocks && row[rotation_floats + i % lanes] < widest_arc;
        // Sampling may turn -0 into 0, which is a change to a digest.
        const bool wavers = row[i] == 0 && std::signbit(row[i]);
        least[i] = std::min(least[i], leaps ? -1 : wavers ? -std::numeric_limits<float>::min() : row[i]);
        most[i] = std::max(most[i], leaps ? 1 : row[i]);
      }
    }
  }
}

void Clip::sample_lone_tracks(double time, float* pose) const {
  for (const auto& [track, offset] : lone_) store_value(pose + offset, track.at(time_in_take(time)), track.width);
}

}  // namespace posebake
