#pragma once

#include <filesystem>
#include <optional>

#include "base/time.h"
#include "expression/input.h"

namespace posebake {

// A list that only grows, and whose copies share its memory until they differ. A long recording then holds its times
// once, and a timeline is cheap to copy. Copies may be read from any thread, once none of them grows.
class SharedNumbers {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  double operator[](size_t index) const { return (*all_)[index]; }
  double back() const { return (*all_)[size_ - 1]; }
  void push_back(double number);

 private:
  std::shared_ptr<std::vector<double>> all_ = std::make_shared<std::vector<double>>();
  size_t size_ = 0;
};

// One number of one input over time. It holds its end values.
struct Curve {
  enum class Shape { step, linear, cubic };

  int slot = 0;
  Shape shape = Shape::linear;
  bool is_angle = false;  // its keys are unwound so that each turns the short way, and it reads as (-180, 180]

  SharedNumbers times;  // never decreasing; two keys at one time make a jump
  SharedNumbers values;
  std::vector<double> slopes;  // at each key of a cubic

  void add_key(double time, double value);

  // Gives a cubic its slopes: flat at the ends and at peaks, so that it never leaves the range of its keys.
  void finish();

  // `key` is where the search starts, and is moved on; times must not go back between calls.
  double at(double time, size_t& key) const {
    while (key + 1 < times.size() && reached(time, times[key + 1])) ++key;
    double value = values[key];
    const double past = time - times[key];
    if (past > time_tolerance) value += shape == Shape::cubic ? cubic_rise(key, past) : slope_after(key) * past;
    if (!is_angle) return value;
    // Unwinding the keys rounds them, which must not carry a key of 180 across the seam.
    value = math::normalize_angle(value);
    return value < -180 + 1e-9 ? 180 : value;
  }

  double slope_after(size_t key) const {
    const double span = shape == Shape::linear && key + 1 < times.size() ? times[key + 1] - times[key] : 0;
    return span > time_tolerance ? (values[key + 1] - values[key]) / span : 0;
  }
  double cubic_rise(size_t key, double past) const;
};

// The moments of a trigger or a request. Of several within one tick, the last counts.
struct Trigger {
  struct Firing {
    double time;
    double value = 1;
  };

  int slot = 0;
  double between = 0;           // its value on all other ticks
  std::vector<Firing> firings;  // in order of time
};

struct Timeline {
  Place place;
  std::optional<double> duration;
  std::optional<FrameRate> frame_rate;
  std::optional<FrameRate> tick_rate;
  std::vector<Curve> curves;
  std::vector<Trigger> triggers;
  Value assertions;                          // as written; they are for the diagnostics to read
  std::vector<std::filesystem::path> files;  // that it names, such as its log

  // The time of the last key or trigger, whether or not it was replaced since.
  double last_moment = 0;

  // Replaces the input's curves by a constant. A trigger that is held fires on every tick, and a request is made once.
  void hold(const Input& input, const Vec3& value);
  void hold_part(const Input& input, int part, double value);
};

// Writes a timeline's values tick by tick.
class TimelinePlayer {
 public:
  explicit TimelinePlayer(const Timeline& timeline);

  void write(double time, Values& values);

 private:
  const Timeline* timeline_;
  std::vector<size_t> keys_;  // for each curve, then each trigger
};

}  // namespace posebake
