#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"
#include "rig/splines.h"

namespace posebake {

// A take laid out for sampling. All channels share one list of key times, so a sample is two neighbouring keys and a
// blend. Blocks that never move are left out of the keys and read from the first pose.
class Clip {
 public:
  // A moving rotation block has a fifth row: the cosine of the arc to the next key, less 1.
  static constexpr int moving_rotation_floats = rotation_floats + lanes;

  struct Position {
    const float* from;
    const float* to;
    float fraction;
  };

  // The part of the take from `start` to `end`, which becomes time 0 to `duration()`.
  Clip(const Take& take, const Skeleton& skeleton, double start, double end);

  double duration() const { return duration_; }
  bool moves() const { return key_floats_ > 0 || has_loose_tracks(); }
  const float* first_pose() const { return first_pose_.data(); }

  // For each rotation block and then each group: where it lies within a key, or -1 if it never moves.
  const int32_t* offsets() const { return offsets_.data(); }

  // A bit for each of the first 64 groups that holds the rest pose throughout, as most translations and scales do.
  uint64_t groups_at_rest() const { return groups_at_rest_; }

  // How many groups, from the first, it takes to cover all that ever leave the rest pose.
  int active_groups() const { return active_groups_; }

  Position locate(double time) const {
    time = std::min(std::max(time, 0.0), duration());
    size_t key = buckets_[static_cast<int64_t>(time * buckets_per_second_)];

    while (reached(time, spans_[key].end)) ++key;
    const float* from = keys_.data() + key * key_floats_;
    const double past = time - spans_[key].start;
    if (past <= time_tolerance) return {from, from, 0};
    return {from, from + key_floats_, static_cast<float>(past * spans_[key].inverse_length)};
  }

  // Laid out as a pose: the range of each float over the keys. Between two keys, a rotation leaves it by under 0.02.
  const float* least() const { return least_.data(); }
  const float* most() const { return most_.data(); }

  // Loose tracks are not in the keys: cubic ones, and those so scattered that shared times would take too much memory.
  // Kernels::sample_loose_tracks writes them all: the splines with vectors, and the lone ones one by one.
  bool has_loose_tracks() const { return !splines_.empty() || !lone_.empty(); }
  double time_in_take(double time) const { return start_ + std::clamp(time, 0.0, duration()); }
  const std::vector<Splines>& splines() const { return splines_; }
  void sample_lone_tracks(double time, float* pose) const;

 private:
  struct Span {
    double start, end, inverse_length;
  };
  struct LoneTrack {
    Track track;
    int offset;
  };

  void place_channels(const std::vector<PosedTrack>& channels, const PoseLayout& layout);
  void find_groups_at_rest(const std::vector<PosedTrack>& moving, const PoseLayout& layout, const Rows& rest);
  int offset_in_key(int pose_offset, const PoseLayout& layout) const;
  void fill_keys(const std::vector<PosedTrack>& channels, const std::vector<double>& times, const PoseLayout& layout);
  void index_times(const std::vector<double>& times);
  void find_ranges(const PoseLayout& layout);

  double start_;
  double duration_ = 0;
  Rows first_pose_;
  std::vector<int32_t> offsets_;
  uint64_t groups_at_rest_ = 0;
  int active_groups_ = 0;
  int key_floats_ = 0;
  Rows keys_;
  std::vector<Span> spans_;        // from each key to the next; one of no length is a jump
  std::vector<uint32_t> buckets_;  // the last key at or before each even step of time
  double buckets_per_second_ = 0;
  Rows least_, most_;
  std::vector<Splines> splines_;
  std::vector<LoneTrack> lone_;
};

}  // namespace posebake
