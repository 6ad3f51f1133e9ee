#pragma once

#include "base/time.h"
#include "graph/playback/graph_clip.h"

namespace posebake {

// The part of a clip that one tick plays, in the clip's own seconds.
struct Stride {
  double from = 0;
  double to = 0;
  double loop_count = 0;     // how often it wrapped on the way; negative when going backwards
  bool starts = false;       // so a notify at `from` fires too
  bool stops_short = false;  // so a notify at `to` does not

  bool backwards() const { return loop_count < 0 || (loop_count == 0 && to < from); }
};

// Plays on by `seconds`. A loop wraps into [0, duration); anything else holds its ends.
inline Stride play_on(double from, double seconds, double duration, bool loops) {
  const double to = from + seconds;
  if (to >= 0 && to < duration - time_tolerance) return {from, to};
  if (duration <= 0) return {};
  if (!loops) return {from, reached(to, duration) ? duration : 0};
  const double loop_count = math::floor((to + time_tolerance) / duration), left = to - loop_count * duration;
  // Landing on 0 keeps the error of a duration stored as a float from adding up over the loops.
  return {from, (loop_count != 0 && left <= time_tolerance) || left >= duration ? 0 : left, loop_count};
}

// What `time_remaining` reads when a player stands still or never ends.
constexpr double never = 1e9;

// Real seconds until a stride's clip ends or wraps, at `speed` of its own seconds a second; 0 if it just wrapped.
inline double seconds_left(const Stride& stride, double duration, double speed) {
  const double left = speed < 0 ? stride.to : duration - stride.to;
  if (stride.loop_count != 0 || left <= 0) return 0;
  return left < never * std::abs(speed) ? left / std::abs(speed) : never;
}

// How far through its clip a player is, in the direction that it plays. A loop is never at 1.
inline double share_played(double time, double duration, bool backwards, bool loops) {
  if (duration <= 0) return 1;
  const double share = (backwards ? duration - time : time) / duration;
  return loops && share >= 1 ? 0 : share;
}

inline Travel travel_over(const GraphClip& clip, const Stride& stride) {
  if (!clip.root_motion || (stride.from == stride.to && stride.loop_count == 0)) return {};
  return clip.root_motion->between(stride.from, stride.to, stride.loop_count);
}

}  // namespace posebake
