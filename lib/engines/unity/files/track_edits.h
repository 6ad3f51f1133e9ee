#pragma once

#include <functional>

#include "rig/take.h"

namespace posebake::unity {

inline Track::Value value_of(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Track::Value value_of(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

// `just_before` asks for the value ahead of a jump.
using ValueAt = std::function<Track::Value(double time, bool just_before)>;

// A linear track with keys at `start`, at `end` and at those `stops` between, which are in order and are where it may
// jump. With a `rate`, it has keys at least that often too.
Track sampled_track(int width, const std::vector<double>& stops, double start, double end, double rate,
                    const ValueAt& value_at);

// Keys a second, for what is not straight between its own.
constexpr double curve_rate = 240;

// The part from `start` on, with the keys that shape its ends.
Take cut_take(const Take& take, double start, double duration);

// Loop Pose: spreads the difference between the first and the last pose of `measured` over the take. That is the take
// itself, less any root motion.
void spread_loop_gap(Take& take, const Take& measured);

// Moves a joint in model space, all through the take.
void move_in_model(Take& take, const Skeleton& skeleton, int joint, const Quat& turn, const Vec3& shift);

}  // namespace posebake::unity
