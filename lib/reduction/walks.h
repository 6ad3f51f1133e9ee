#pragma once

#include "rig/recording.h"

// A walk defines what a player shows on each frame after a key, up to the next key.
namespace posebake {

inline Vec3 sampled_vector(const Samples& samples, int64_t frame) {
  const float* value = samples.at(frame);
  return samples.width == 1 ? Vec3{value[0], 0, 0} : Vec3{value[0], value[1], value[2]};
}

inline Quat sampled_rotation(const Samples& samples, int64_t frame) {
  const float* value = samples.at(frame);
  return normalized(Quat{value[0], value[1], value[2], value[3]});
}

class LinearWalk {
 public:
  LinearWalk() = default;
  LinearWalk(const Samples& samples, int64_t from, int64_t to)
      : value_(sampled_vector(samples, from)),
        step_((sampled_vector(samples, to) - value_) / static_cast<double>(to - from)) {}

  Vec3 next() { return value_ = value_ + step_; }

 private:
  Vec3 value_;
  Vec3 step_;
};

class SlerpWalk {
 public:
  SlerpWalk() = default;
  SlerpWalk(const Samples& samples, int64_t from, int64_t to)
      : value_(sampled_rotation(samples, from)),
        step_(normalized(slerp(value_, sampled_rotation(samples, to), 1 / static_cast<double>(to - from)) *
                         inverse(value_))) {}

  Quat next() { return value_ = step_ * value_; }

 private:
  Quat value_;
  Quat step_;
};

// Over the angles of an EulerChannel.
class AngleWalk {
 public:
  AngleWalk() = default;
  AngleWalk(const Samples& angles, int64_t from, int64_t to)
      : first_(sampled_vector(angles, from)), last_(sampled_vector(angles, to)), steps_(to - from) {}

  Vec3 next() { return lerp(first_, last_, static_cast<double>(++step_) / static_cast<double>(steps_)); }

 private:
  Vec3 first_;
  Vec3 last_;
  int64_t steps_ = 1;
  int64_t step_ = 0;
};

}  // namespace posebake
