#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/document.h"
#include "graph/playback/playback.h"

// Godot's arithmetic on times and weights. Weights are floats, as they are there, since a product of small ones decides
// whether an input plays.
namespace posebake::godot {

constexpr double slack = 1e-5;
constexpr float least_weight = 1e-5F;
constexpr double longest_time = 1e12;  // so that no product of times is infinite

inline bool is_zero(double time) { return std::abs(time) < slack; }
inline bool is_zero(float weight) { return std::abs(weight) < least_weight; }
inline bool about(double a, double b) { return std::abs(a - b) < slack * std::max(1.0, std::abs(a)); }
inline bool below(double a, double b) { return a < b && !about(a, b); }
inline bool above(double a, double b) { return a > b && !about(a, b); }

// A fade keeps both of its sides playing.
inline float audible(float weight) { return is_zero(weight) ? least_weight : weight; }

enum class Loop { none, linear, ping_pong };

// `time` within 0 to `length`.
inline double looped(double time, double length, Loop loop) {
  if (time >= 0 && time < length) return time;
  if (loop == Loop::none || is_zero(length)) return std::clamp(time, 0.0, length);
  const double period = loop == Loop::linear ? length : 2 * length, left = std::fmod(time, period);
  const double within = left < 0 ? left + period : left;
  return within > length ? period - within : within;
}

// What a node tells its parent: the clock of one of the clips in it.
struct Timing {
  double length = 0;
  double position = 0;
  double step = 0;
  bool loops = false;
  bool wraps_next = false;  // one more step takes a loop to its end
  bool endless = false;     // a state machine with no end in sight

  double remaining(bool breaks_loop = false) const {
    if (endless || (loops && !breaks_loop)) return never;
    return (loops && wraps_next) || is_zero(length - position) ? 0 : length - position;
  }
};

// A Curve resource: cubic Béziers whose handles lie at thirds. With no source, it changes nothing.
class Easing {
 public:
  Easing() = default;

  // A list of [x, y, left slope, right slope].
  explicit Easing(const Value& points);

  float operator()(float progress) const;

 private:
  struct Knot {
    double x, y, left, right;
  };

  bool is_given_ = false;
  std::vector<Knot> knots_;
};

}  // namespace posebake::godot
