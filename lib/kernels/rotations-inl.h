// Quaternion arithmetic on a vector of joints. Included once for each instruction set, as Highway requires.
#if defined(POSEBAKE_KERNELS_ROTATIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_ROTATIONS_INL_H
#undef POSEBAKE_KERNELS_ROTATIONS_INL_H
#else
#define POSEBAKE_KERNELS_ROTATIONS_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/kernels.h"
#include "rig/noise.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, lanes>;
using Floats = hn::Vec<Tag>;
using Choice = hn::Mask<Tag>;
constexpr Tag tag;
constexpr int width = static_cast<int>(hn::MaxLanes(tag));

struct Rotations {
  Floats x, y, z, w;
};

HWY_INLINE Floats all(float value) { return hn::Set(tag, value); }
HWY_INLINE Floats load(const float* row) { return hn::Load(tag, row); }
HWY_INLINE void store(Floats values, float* row) { hn::Store(values, tag, row); }

// Exact when the two are equal.
HWY_INLINE Floats toward(Floats from, Floats to, Floats share) { return from + (to - from) * share; }

HWY_INLINE Rotations no_rotations() { return {all(0), all(0), all(0), all(1)}; }

HWY_INLINE Rotations load_rotations(const float* x) {
  return {load(x), load(x + lanes), load(x + 2 * lanes), load(x + 3 * lanes)};
}

HWY_INLINE void store_rotations(const Rotations& q, float* x) {
  store(q.x, x);
  store(q.y, x + lanes);
  store(q.z, x + 2 * lanes);
  store(q.w, x + 3 * lanes);
}

HWY_INLINE Rotations times(const Rotations& q, Floats k) { return {q.x * k, q.y * k, q.z * k, q.w * k}; }
HWY_INLINE Rotations plus(const Rotations& a, const Rotations& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
HWY_INLINE Floats dots(const Rotations& a, const Rotations& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}
HWY_INLINE Rotations inverses(const Rotations& q) { return {hn::Neg(q.x), hn::Neg(q.y), hn::Neg(q.z), q.w}; }
HWY_INLINE Rotations unit(const Rotations& q) { return times(q, all(1) / hn::Sqrt(dots(q, q))); }

// For a product of unit quaternions, whose length is off only by rounding: one Newton step, with no root or division.
HWY_INLINE Rotations unit_again(const Rotations& q) { return times(q, all(1.5F) - dots(q, q) * all(0.5F)); }

HWY_INLINE Rotations product(const Rotations& a, const Rotations& b) {
  return {(a.x * b.w + a.w * b.x) + (a.y * b.z - a.z * b.y), (a.y * b.w + a.z * b.x) + (a.w * b.y - a.x * b.z),
          (a.z * b.w - a.y * b.x) + (a.x * b.y + a.w * b.z), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

HWY_INLINE Rotations choose(Choice first, const Rotations& a, const Rotations& b) {
  return {hn::IfThenElse(first, a.x, b.x), hn::IfThenElse(first, a.y, b.y), hn::IfThenElse(first, a.z, b.z),
          hn::IfThenElse(first, a.w, b.w)};
}

// `weight`, negated where the two are on opposite sides. Adding 0 keeps a product of -0 from counting as negative.
HWY_INLINE Floats signed_weight(const Rotations& a, const Rotations& b, Floats weight) {
  return hn::Xor(weight, hn::And(dots(a, b) + all(0), hn::SignBit(tag)));
}

HWY_INLINE Choice equal(const Rotations& a, const Rotations& b) {
  return hn::And(hn::And(a.x == b.x, a.y == b.y), hn::And(a.z == b.z, a.w == b.w));
}

HWY_INLINE Floats or_differing_bits(Floats bits, const Rotations& a, const Rotations& b) {
  return hn::Or(hn::Or(hn::Or(hn::Or(bits, hn::Xor(a.x, b.x)), hn::Xor(a.y, b.y)), hn::Xor(a.z, b.z)),
                hn::Xor(a.w, b.w));
}

HWY_INLINE Choice has_no_bits(Floats bits) {
  const hn::RebindToSigned<Tag> integers;
  return hn::RebindMask(tag, hn::BitCast(integers, bits) == hn::Zero(integers));
}

// But for an exporter's noise, which may be in each of the four components of both.
HWY_INLINE Choice same_turn(const Rotations& a, const Rotations& b) {
  const Rotations gap = plus(a, times(b, signed_weight(a, b, all(-1))));
  return dots(gap, gap) <= all(static_cast<float>(4 * (2 * export_noise) * (2 * export_noise)));
}

HWY_INLINE Rotations between(const Rotations& a, const Rotations& b, Floats share) {
  return plus(times(a, all(1) - share), times(b, signed_weight(a, b, share)));
}

HWY_INLINE Rotations blend(const Rotations& a, const Rotations& b, Floats share) { return unit(between(a, b, share)); }

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
