// Cubic keys, with a joint in each lane. They round as Track::at does. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_SPLINES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_SPLINES_INL_H
#undef POSEBAKE_KERNELS_SPLINES_INL_H
#else
#define POSEBAKE_KERNELS_SPLINES_INL_H
#endif

#include "kernels/geometry-inl.h"
#include "kernels/rotations-inl.h"
#include "rig/key_place.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

POSEBAKE_INLINE void copy_key(const Splines& splines, size_t key, float* HWY_RESTRICT pose) {
  for (const Splines::Unit& unit : splines.units) {
    const float *values = &splines.on_keys[key * splines.key_floats + unit.in_key],
                *keyed = &splines.keyed[unit.in_key];
    float* out = pose + unit.in_pose;
    for (int i = 0; i < (unit.is_rotation ? rotation_floats : group_floats); i += width)
      store(
          unit.is_full ? load(values + i) : hn::IfThenElse(load(keyed + i) == all(0), load(out + i), load(values + i)),
          out + i);
  }
}

POSEBAKE_INLINE void sample_between_keys(const Splines& splines, const KeyPlace& place, float* HWY_RESTRICT pose) {
  const Doubles rise = place.rise(), leaving = place.leaving(), arriving = place.arriving();
  const size_t row = splines.key_floats;
  const float *starts = &splines.controls[(3 * place.key + 1) * row], *outs = starts + row, *ins = outs + row,
              *ends = ins + row;
  for (const Splines::Unit& unit : splines.units) {
    const auto cubic = [&](int i) HWY_ATTR {
      const int at = unit.in_key + i;
      const Doubles start = load_doubles(starts + at);
      return start + (load_doubles(ends + at) - start) * rise + load_doubles(outs + at) * leaving +
             load_doubles(ins + at) * arriving;
    };
    const auto put = [&](const Doubles& values, int i) HWY_ATTR {
      float* out = pose + unit.in_pose + i;
      if (unit.is_full) return store_doubles(values, out);
      store_doubles(choose(load_doubles(&splines.keyed[unit.in_key + i]) == 0, load_doubles(out), values), out);
    };
    for (int i = 0; !unit.is_rotation && i < group_floats; i += double_lanes) put(cubic(i), i);
    for (int i = 0; unit.is_rotation && i < lanes; i += double_lanes) {
      const Quats q = normalized(Quats{cubic(i), cubic(i + lanes), cubic(i + 2 * lanes), cubic(i + 3 * lanes)});
      put(q.x, i);
      put(q.y, i + lanes);
      put(q.z, i + 2 * lanes);
      put(q.w, i + 3 * lanes);
    }
  }
}

inline POSEBAKE_FLATTEN void sample_loose_tracks(const Clip& clip, double time, float* pose) {
  for (const Splines& splines : clip.splines()) {
    const KeyPlace place = KeyPlace::among(splines.times, clip.time_in_take(time));
    if (place.part == 0) {
      copy_key(splines, place.key, pose);
    } else {
      sample_between_keys(splines, place, pose);
    }
  }
  clip.sample_lone_tracks(time, pose);
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
