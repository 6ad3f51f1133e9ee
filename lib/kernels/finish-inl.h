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
  for (int lane = 0, end = layout.blocks * lanes; lane < end; lane += width) {
    float* at = pose + PoseLayout::lane_rotation(lane);
    const Rotations q = load_rotations(at);
    Floats leading = q.w;
    if (!hn::AllFalse(tag, q.w == all(0))) {
      leading = hn::IfThenElse(q.y == all(0), q.z, q.y);
      leading = hn::IfThenElse(q.x == all(0), leading, q.x);
      leading = hn::IfThenElse(q.w == all(0), leading, q.w);
    }
    store_rotations(flipped_where(leading < all(0), q), at);
    trouble = hn::Or(trouble, ((q.x + q.y) + (q.z + q.w)) * all(0));
  }
  for (int group = layout.first_group(), end = layout.active_floats(); group < end; group += group_floats) {
    for (const float* x = pose + group; x < pose + group + lanes; x += width) {
      trouble = hn::Or(trouble, (load(x) + load(x + lanes) + load(x + 2 * lanes)) * all(0));
    }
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
