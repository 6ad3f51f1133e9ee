// What is done to a finished pose before it is hashed or written. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_FINISH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_FINISH_INL_H
#undef POSEBAKE_KERNELS_FINISH_INL_H
#else
#define POSEBAKE_KERNELS_FINISH_INL_H
#endif

#include "kernels/rotations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// Adding 0 turns -0 into 0.
HWY_INLINE Rotations flipped_where(Choice flip, const Rotations& q) {
  const Floats zero = all(0);
  const Floats sign = hn::IfThenElseZero(flip, hn::SignBit(tag));
  return {hn::Xor(q.x, sign) + zero, hn::Xor(q.y, sign) + zero, hn::Xor(q.z, sign) + zero, hn::Xor(q.w, sign) + zero};
}

// The first of w, x, y and z that is not 0 is made positive.
inline bool settle(const PoseLayout& layout, float* pose) {
  // Times 0, a finite number is 0 and any other is NaN, whose bits survive the ors.
  Floats trouble = all(0);
  float *const groups = pose + layout.first_group(), *const end = pose + layout.active_floats();
  for (float* block = pose; block < groups; block += rotation_floats) {
    Floats sum = all(0);
    for (int lane = 0; lane < lanes; lane += width) {
      const Rotations q = load_rotations(block + lane);
      Floats leading = q.w;
      if (HWY_UNLIKELY(!hn::AllFalse(tag, q.w == all(0)))) {
        leading = hn::IfThenElse(q.y == all(0), q.z, q.y);
        leading = hn::IfThenElse(q.x == all(0), leading, q.x);
        leading = hn::IfThenElse(q.w == all(0), leading, q.w);
      }
      store_rotations(flipped_where(leading < all(0), q), block + lane);
      sum = lane == 0 ? (q.x + q.y) + (q.z + q.w) : sum + ((q.x + q.y) + (q.z + q.w));
    }
    trouble = hn::Or(trouble, sum * all(0));
  }
  for (const float* group = groups; group < end; group += group_floats) {
    for (int lane = 0; lane < lanes; lane += width)
      trouble =
          hn::Or(trouble, (load(group + lane) + load(group + lanes + lane) + load(group + 2 * lanes + lane)) * all(0));
  }
  return hn::AllTrue(tag, trouble == all(0));
}

inline void follow_signs(const PoseLayout& layout, const float* before, float* pose) {
  for (int lane = 0, end = layout.blocks * lanes; lane < end; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations q = load_rotations(pose + at);
    store_rotations(flipped_where(dots(q, load_rotations(before + at)) < all(0), q), pose + at);
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
