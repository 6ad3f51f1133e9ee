#pragma once

#include <cmath>
#include <memory>

#include "formats/fbx/reader/stored_keys.h"

namespace posebake::fbx {

// Key times in seconds, never decreasing. The curves of a baked take share a few such lists.
class KeyTimes {
 public:
  explicit KeyTimes(std::vector<double> seconds);

  const std::vector<double>& seconds() const { return seconds_; }

  // Whether no two keys are so close that a moment could be on both.
  bool distinct() const { return distinct_; }

  // Where a moment lies. What is near the tolerance's edge, or outside the keys, is `unsure`.
  struct Spot {
    enum class Kind { on_key, before_key, unsure };

    Kind kind = Kind::unsure;
    size_t key = 0;
    double share = 0;  // of the way from the key before
  };

  // It is quick for the same time again, and for the next frame's.
  const Spot& spot_of(double time) {
    if (time != asked_) move_to(time);
    return spot_;
  }

 private:
  void move_to(double time);

  std::vector<double> seconds_;
  bool distinct_ = true;
  double asked_ = HUGE_VAL;
  Spot spot_;
};

// Gives a Curve's values. Most samples lie on a key or between linear ones, so tangents are worked out only when one is
// first needed.
class StoredCurve {
 public:
  // There is a time and a finite value for each key, and the runs cover them all.
  StoredCurve(std::shared_ptr<KeyTimes> times, std::vector<double> values, std::vector<KeyAttributes> runs,
              Extrapolation before, Extrapolation after);

  size_t keys() const { return values_.size(); }
  bool constant() const { return keys() == 1; }

  double at(double time, Side side) { return constant() ? values_[0] : varying_at(time, side); }

  // As Curve's.
  bool add_jumps(double start, double end, size_t most, std::vector<Jump>& jumps);

 private:
  double varying_at(double time, Side side);
  const Curve& shaped();
  bool is_flat();

  std::shared_ptr<KeyTimes> times_;
  std::vector<double> values_;
  std::vector<KeyAttributes> runs_;
  bool straight_;  // every key is linear
  Curve shaped_;   // has no keys until they are needed
};

}  // namespace posebake::fbx
