#pragma once

#include <vector>

#include "rig/take.h"

namespace posebake {

// Times, counted from the start of a clip, between which every covered track is one lerp or one narrow slerp.
struct SharedTimes {
  std::vector<double> times;  // a time given twice is a jump
  std::vector<bool> covers;   // for each track
};

// `floats_per_key` is the most that one key of all tracks can cost; it decides when sharing takes too much memory.
SharedTimes share_key_times(const std::vector<const Track*>& tracks, double start, double end, int floats_per_key);

}  // namespace posebake
