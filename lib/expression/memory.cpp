#include "expression/memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/time.h"

namespace posebake {
namespace {

double followed(double value, double target, double share, bool is_angle) {
  const double gap = is_angle ? math::normalize_angle(target - value) : target - value;
  const double next = std::abs(gap * (1 - share)) <= landing_distance ? target : value + gap * share;
  return is_angle ? math::normalize_angle(next) : next;
}

}  // namespace

Vec3 Memory::next_value(const Expression& expression, int term, const Values& values, bool first_tick) {
  const Term& call = expression.terms[term];
  const Vec3 target = expression.value(call.arguments[0], values);
  const double speed = expression.number(call.arguments[1], values);
  Vec3 value = first_tick ? target : values.get(call.slot, call.type);
  if (call.op == Op::replicate) {
    const double latency = expression.number(call.arguments[2], values);
    if (speed > 0 && latency >= 0) return replicated(target, value, speed, latency, values.slots[Values::time_slot]);
    throw Error(
        expression.place,
        fmt::format("`replicate` has a rate of {} and a latency of {} on frame {}", speed, latency, values.frame),
        "the rate must be above 0 updates a second, and the latency 0 seconds or more");
  }
  const double share = speed <= 0 ? 1 : std::min(values.slots[Values::dt_slot] * speed, 1.0);
  const bool is_angle = call.op == Op::interp_angle_to || call.type == Type::rotator;
  for (int i = 0; i < slots_of(call.type); ++i) value[i] = followed(value[i], target[i], share, is_angle);
  if (!is_finite(value)) expression.fail_not_finite(term, values);
  return value;
}

Vec3 Memory::replicated(const Vec3& value, const Vec3& seen, double rate, double latency, double time) {
  const double sends = std::floor((time + time_tolerance) * rate);
  if (sends != sends_) in_flight_.push_back({time + latency, value});
  sends_ = sends;
  Vec3 newest = seen;
  while (arrived_ < in_flight_.size() && reached(time, in_flight_[arrived_].due)) newest = in_flight_[arrived_++].value;
  if (2 * arrived_ >= in_flight_.size()) {
    in_flight_.erase(in_flight_.begin(), in_flight_.begin() + static_cast<std::ptrdiff_t>(arrived_));
    arrived_ = 0;
  }
  return newest;
}

}  // namespace posebake
