// Many doubles that are worked on as one. Each lane gets the very bits that the same expression gives for one double,
// so code over these reads, and rounds, as lib/math does. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_DOUBLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_DOUBLES_INL_H
#undef POSEBAKE_KERNELS_DOUBLES_INL_H
#else
#define POSEBAKE_KERNELS_DOUBLES_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>

#include "math/functions.h"
#include "math/series.h"

// Forcing so much code inline would take a debug or sanitizer build many minutes.
#ifndef POSEBAKE_INLINE
#if HWY_IS_DEBUG_BUILD
#define POSEBAKE_INLINE inline
#define POSEBAKE_FLATTEN
#else
#define POSEBAKE_INLINE HWY_INLINE
#define POSEBAKE_FLATTEN HWY_FLATTEN
#endif
#endif

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, 8>;
constexpr DoubleTag double_tag;
constexpr hn::Rebind<float, DoubleTag> narrow_tag;
constexpr int part_lanes = static_cast<int>(hn::MaxLanes(double_tag));

// Most of the work in doubles is one long chain of roots and divisions. Two vectors side by side fill its waits.
#if HWY_TARGET == HWY_SCALAR
constexpr int parts = 1;
#else
constexpr int parts = 2;
#endif
constexpr int double_lanes = parts * part_lanes;  // divides 16

struct alignas(part_lanes * sizeof(double)) Doubles {
  hn::Vec<DoubleTag> part[parts];

  Doubles() = default;
  POSEBAKE_INLINE Doubles(double value) {
    for (int i = 0; i < parts; ++i) part[i] = hn::Set(double_tag, value);
  }
};

// A bool for each lane.
struct Flags {
  hn::Mask<DoubleTag> part[parts];
};

#define POSEBAKE_RETURN_EACH(Type, expression)                   \
  Type result;                                                   \
  for (int i = 0; i < parts; ++i) result.part[i] = (expression); \
  return result

POSEBAKE_INLINE Doubles operator+(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Doubles, a.part[i] + b.part[i]);
}
POSEBAKE_INLINE Doubles operator-(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Doubles, a.part[i] - b.part[i]);
}
POSEBAKE_INLINE Doubles operator*(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Doubles, a.part[i] * b.part[i]);
}
POSEBAKE_INLINE Doubles operator/(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Doubles, a.part[i] / b.part[i]);
}
POSEBAKE_INLINE Doubles operator-(const Doubles& a) { POSEBAKE_RETURN_EACH(Doubles, hn::Neg(a.part[i])); }
POSEBAKE_INLINE Doubles sqrt(const Doubles& a) { POSEBAKE_RETURN_EACH(Doubles, hn::Sqrt(a.part[i])); }
POSEBAKE_INLINE Doubles abs(const Doubles& a) { POSEBAKE_RETURN_EACH(Doubles, hn::Abs(a.part[i])); }

POSEBAKE_INLINE Flags operator==(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Flags, a.part[i] == b.part[i]);
}
POSEBAKE_INLINE Flags operator<(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Flags, a.part[i] < b.part[i]);
}
POSEBAKE_INLINE Flags operator<=(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Flags, a.part[i] <= b.part[i]);
}
POSEBAKE_INLINE Flags operator>(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Flags, a.part[i] > b.part[i]);
}
POSEBAKE_INLINE Flags operator>=(const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Flags, a.part[i] >= b.part[i]);
}
POSEBAKE_INLINE Flags operator&&(const Flags& a, const Flags& b) {
  POSEBAKE_RETURN_EACH(Flags, hn::And(a.part[i], b.part[i]));
}
POSEBAKE_INLINE Flags operator||(const Flags& a, const Flags& b) {
  POSEBAKE_RETURN_EACH(Flags, hn::Or(a.part[i], b.part[i]));
}
POSEBAKE_INLINE Flags operator!(const Flags& a) { POSEBAKE_RETURN_EACH(Flags, hn::Not(a.part[i])); }

// `first ? a : b`
POSEBAKE_INLINE Doubles choose(const Flags& first, const Doubles& a, const Doubles& b) {
  POSEBAKE_RETURN_EACH(Doubles, hn::IfThenElse(first.part[i], a.part[i], b.part[i]));
}

// These take `double_lanes` numbers, at any alignment.
POSEBAKE_INLINE Doubles load_doubles(const double* row) {
  POSEBAKE_RETURN_EACH(Doubles, hn::LoadU(double_tag, row + i * part_lanes));
}
POSEBAKE_INLINE Doubles load_doubles(const float* row) {
  POSEBAKE_RETURN_EACH(Doubles, hn::PromoteTo(double_tag, hn::LoadU(narrow_tag, row + i * part_lanes)));
}
POSEBAKE_INLINE void store_doubles(const Doubles& values, double* row) {
  for (int i = 0; i < parts; ++i) hn::StoreU(values.part[i], double_tag, row + i * part_lanes);
}

POSEBAKE_INLINE hn::Vec<decltype(narrow_tag)> narrowed(hn::Vec<DoubleTag> values) {
#if HWY_TARGET == HWY_SCALAR
  // Highway's own would turn an overflow into the largest float, where the other targets give infinity.
  return hn::Set(narrow_tag, static_cast<float>(hn::GetLane(values)));
#else
  return hn::DemoteTo(narrow_tag, values);
#endif
}
POSEBAKE_INLINE void store_doubles(const Doubles& values, float* row) {
  for (int i = 0; i < parts; ++i) hn::StoreU(narrowed(values.part[i]), narrow_tag, row + i * part_lanes);
}

// What a float keeps of each.
POSEBAKE_INLINE Doubles as_floats(const Doubles& a) {
  POSEBAKE_RETURN_EACH(Doubles, hn::PromoteTo(double_tag, narrowed(a.part[i])));
}

// As std::floor, but that the sign of a zero may differ.
POSEBAKE_INLINE Doubles floor(const Doubles& a) { POSEBAKE_RETURN_EACH(Doubles, hn::Floor(a.part[i])); }

#undef POSEBAKE_RETURN_EACH

POSEBAKE_INLINE bool any(const Flags& flags) {
  hn::Mask<DoubleTag> some = flags.part[0];
  for (int i = 1; i < parts; ++i) some = hn::Or(some, flags.part[i]);
  return !hn::AllFalse(double_tag, some);
}
POSEBAKE_INLINE bool every(const Flags& flags) { return !any(!flags); }

// As std::min, std::max and std::clamp, also for a zero's sign and for NaN.
POSEBAKE_INLINE Doubles min(const Doubles& a, const Doubles& b) { return choose(b < a, b, a); }
POSEBAKE_INLINE Doubles max(const Doubles& a, const Doubles& b) { return choose(a < b, b, a); }
POSEBAKE_INLINE Doubles clamp(const Doubles& a, const Doubles& low, const Doubles& high) {
  return choose(a < low, low, choose(high < a, high, a));
}

// The rest are the twins of math/functions.h. Angles are in degrees.

template <size_t count>
POSEBAKE_INLINE Doubles polynomial(const std::array<double, count>& terms, const Doubles& x) {
  Doubles sum = terms[count - 1];
  for (size_t i = count - 1; i-- > 0;) sum = sum * x + terms[i];
  return sum;
}

inline Doubles normalize_angle(const Doubles& angle) {
  if (every(angle > -180 && angle <= 180)) return angle;
  double angles[double_lanes];
  store_doubles(angle, angles);
  for (double& one : angles) one = math::normalize_angle(one);
  return load_doubles(angles);
}

struct SinsCoses {
  Doubles sin, cos;
};

inline SinsCoses sin_cos(const Doubles& any_angle) {
  const Doubles angle = normalize_angle(any_angle);
  const Doubles quarter = floor(angle / 90 + 0.5) + 0;
  const Doubles x = (angle - 90 * quarter) * (math::pi / 180);
  const Doubles s = x * polynomial(math::sine_terms, -x * x), c = polynomial(math::cosine_terms, -x * x);
  const Flags none = quarter == 0, up = quarter == 1, down = quarter == -1;
  return {choose(none, s, choose(up, c, choose(down, -c, 0 - s))),
          choose(none, c, choose(up, 0 - s, choose(down, s, -c)))};
}

inline Doubles atan2(const Doubles& y, const Doubles& x) {
  const Doubles rise = abs(y), run = abs(x);
  const Flags shallow = rise <= run;
  const Doubles whole_slope = choose(shallow, rise, run) / choose(shallow, run, rise);
  Doubles slope = whole_slope;
  for (int halving = 0; halving < 2; ++halving) slope = slope / (1 + sqrt(1 + slope * slope));
  Doubles angle = 4 * slope * polynomial(math::inverse_odds, -slope * slope) * (180 / math::pi);
  angle = choose(whole_slope == 1, 45, angle);
  angle = choose(shallow, angle, 90 - angle);
  angle = choose(x < 0, 180 - angle, angle);
  return choose(rise == 0 && run == 0, 0, choose(y < 0, -angle, angle));
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
