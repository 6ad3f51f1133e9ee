// How far a channel strays when keys are dropped. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_REDUCTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_REDUCTION_INL_H
#undef POSEBAKE_KERNELS_REDUCTION_INL_H
#else
#define POSEBAKE_KERNELS_REDUCTION_INL_H
#endif

#include "kernels/euler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// `Affine::point` of a point on an axis also adds the other two axes times 0, which changes no finite sum.
POSEBAKE_FLATTEN inline double compare_joint(const Strip<Transform>& exact, const Strip<Transform>& played, double skin,
                                             const ComparedStrip& parent, ComparedStrip& joint) {
  for (int at = 0; at < strip_frames; at += double_lanes) {
    store_frames(frames_of(parent.exact, at) * to_affine(frames_of(exact, at)), joint.exact, at);
    store_frames(frames_of(parent.played, at) * to_affine(frames_of(played, at)), joint.played, at);
  }
  Doubles worst = 0;
  for (int at = 0; at < strip_frames; at += double_lanes) {
    const Vec3s exact_origin = frames_of(joint.exact.origin, at), played_origin = frames_of(joint.played.origin, at);
    worst = max(worst, dot(played_origin - exact_origin, played_origin - exact_origin));
    for (const auto axis : {&Strip<Affine>::x, &Strip<Affine>::y, &Strip<Affine>::z}) {
      const Vec3s miss = (frames_of(joint.played.*axis, at) * skin + played_origin) -
                         (frames_of(joint.exact.*axis, at) * skin + exact_origin);
      worst = max(worst, dot(miss, miss));
    }
  }
  return largest_lane(worst);
}

// The first three terms of sin(t * arc) / sin(arc), as a series in `closeness`, which is cos(arc) - 1. Each later term
// is under a quarter of the one before, and together they are under |closeness|^3 / 32.
inline Doubles rough_slerp_weight(const Doubles& t, double closeness) {
  const Doubles square = t * t;
  return t + t * (square - 1) * (closeness * (1.0 / 3)) * (1 + (square - 4) * (closeness * 0.1));
}

// Two unit rotations that are a chord `c` apart put a point at most 2 * c * sqrt(1 - c * c / 4) apart. With `h` as half
// of what is allowed, a chord up to `h` fits, and one between h * (1 + h * h) and 1.1 does not. The chord that is found
// here is within `doubt` of that of a player, which also rounds by far less than 1e-13 on each step.
POSEBAKE_FLATTEN inline Fit slerp_fits(const RotationTrack& track, const KeySpan& span) {
  const Quat first = track.at(span.from), last = track.at(span.to);
  const int64_t steps = span.to - span.from;
  const double closeness = dot(first, last) - 1, per_step = 1 / static_cast<double>(steps);
  const double doubt = std::abs(closeness * closeness * closeness) / 16 + 1e-13 * static_cast<double>(steps);
  const double h = span.allowed / 2, fitting = h - doubt, failing = h * (1 + h * h) + doubt;
  bool fits = fitting > 0;
  for (int64_t step = 1; step < steps; step += double_lanes) {
    const Doubles lane_steps = counting_from(step), t = lane_steps * per_step;
    const Quats played = in_each_lane(first) * rough_slerp_weight(1 - t, closeness) +
                         in_each_lane(last) * rough_slerp_weight(t, closeness);
    const Quats gap = played - frames_of(track, span.from + step);
    const Doubles chord_squared = choose(lane_steps < static_cast<double>(steps), dot(gap, gap), 0);
    if (any(chord_squared > failing * failing && chord_squared < 1)) return Fit::no;
    fits &= every(chord_squared <= fitting * fitting);
  }
  return fits ? Fit::yes : Fit::too_close_to_tell;
}

POSEBAKE_FLATTEN inline bool angles_fit(const RotationTrack& track, const KeySpan& span, const EulerChannel& channel) {
  const float *from = channel.angles->at(span.from), *to = channel.angles->at(span.to);
  const Vec3s first{from[0], from[1], from[2]}, change = Vec3s{to[0], to[1], to[2]} - first;
  const int64_t steps = span.to - span.from;
  for (int64_t step = 1; step < steps; step += double_lanes) {
    const Doubles share = min(counting_from(step) / static_cast<double>(steps), 1);
    const Quats played = rotations_of(first + change * share, channel);
    const Doubles distance = 2 * length(axis_part(played * inverse(frames_of(track, span.from + step))));
    if (any(share < 1 && !(distance <= span.allowed))) return false;
  }
  return true;
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
