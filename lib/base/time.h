#pragma once

#include <cstdint>

namespace posebake {

// Two times this close count as equal, so that rounding never moves a key, a wrap or a fade by a frame.
constexpr double time_tolerance = 1e-5;

constexpr bool reached(double time, double moment) { return time >= moment - time_tolerance; }

// Frames or ticks per second, kept as a fraction so that 30000/1001 does not drift.
struct FrameRate {
  double frames = 30;
  double seconds = 1;

  double per_second() const { return frames / seconds; }
  double time_of(int64_t frame) const { return static_cast<double>(frame) * seconds / frames; }
  bool operator==(const FrameRate& other) const { return frames * other.seconds == other.frames * seconds; }
};

}  // namespace posebake
