#pragma once

#include "expression/expression.h"

namespace posebake {

// A smoothed value lands on its target once it is this close, so that a weight really reaches 0.
constexpr double landing_distance = 1e-6;

// What one call of `interp_to`, `interp_angle_to` or `replicate` remembers, beside the value in its slot.
class Memory {
 public:
  Vec3 next_value(const Expression& expression, int term, const Values& values, bool first_tick);

 private:
  struct Packet {
    double due;
    Vec3 value;
  };

  Vec3 replicated(const Vec3& value, const Vec3& seen, double rate, double latency, double time);

  double sends_ = -1;  // the last multiple of the period that was served
  std::vector<Packet> in_flight_;
  size_t arrived_ = 0;
};

}  // namespace posebake
