// The twins of math/vector.h, quaternion.h and transform.h over Doubles, with the same steps in the same order.
// Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_GEOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_GEOMETRY_INL_H
#undef POSEBAKE_KERNELS_GEOMETRY_INL_H
#else
#define POSEBAKE_KERNELS_GEOMETRY_INL_H
#endif

#include "kernels/doubles-inl.h"
#include "rig/pose.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

struct Vec3s {
  Doubles x, y, z;
};

struct Quats {
  Doubles x, y, z, w;
};

struct Transforms {
  Vec3s translation;
  Quats rotation;
  Vec3s scale;
};

struct Affines {
  Vec3s x, y, z, origin;
};

POSEBAKE_INLINE Vec3s in_each_lane(const Vec3& v) { return {v.x, v.y, v.z}; }
POSEBAKE_INLINE Quats in_each_lane(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
POSEBAKE_INLINE Quats identities() { return {0, 0, 0, 1}; }

// From and to rows that lie `lanes` apart, as a pose's do.
template <class Number>
POSEBAKE_INLINE Vec3s load_vectors(const Number* x) {
  return {load_doubles(x), load_doubles(x + lanes), load_doubles(x + 2 * lanes)};
}
template <class Number>
POSEBAKE_INLINE Quats load_quats(const Number* x) {
  return {load_doubles(x), load_doubles(x + lanes), load_doubles(x + 2 * lanes), load_doubles(x + 3 * lanes)};
}
POSEBAKE_INLINE void store_vectors(const Vec3s& v, float* x) {
  store_doubles(v.x, x);
  store_doubles(v.y, x + lanes);
  store_doubles(v.z, x + 2 * lanes);
}
POSEBAKE_INLINE void store_quats(const Quats& q, float* x) {
  store_vectors({q.x, q.y, q.z}, x);
  store_doubles(q.w, x + 3 * lanes);
}

POSEBAKE_INLINE Vec3s operator+(const Vec3s& a, const Vec3s& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
POSEBAKE_INLINE Vec3s operator-(const Vec3s& a, const Vec3s& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
POSEBAKE_INLINE Vec3s operator*(const Vec3s& v, const Doubles& k) { return {v.x * k, v.y * k, v.z * k}; }
POSEBAKE_INLINE Vec3s scaled(const Vec3s& a, const Vec3s& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
POSEBAKE_INLINE Flags equal(const Vec3s& a, const Vec3s& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
POSEBAKE_INLINE Flags is_zero(const Vec3s& v) { return equal(v, {0, 0, 0}); }
POSEBAKE_INLINE Doubles dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
POSEBAKE_INLINE Doubles length(const Vec3s& v) { return sqrt(dot(v, v)); }
POSEBAKE_INLINE Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
POSEBAKE_INLINE Vec3s choose(const Flags& first, const Vec3s& a, const Vec3s& b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z)};
}

inline Vec3s normalized(const Vec3s& v) {
  const Doubles size = length(v);
  return choose(size > 0, Vec3s{v.x / size, v.y / size, v.z / size}, Vec3s{0, 0, 0});
}

inline Vec3s perpendicular(const Vec3s& v) {
  return normalized(cross(v, choose(abs(v.y) < 0.9 * length(v), Vec3s{0, 1, 0}, Vec3s{1, 0, 0})));
}

POSEBAKE_INLINE Vec3s axis_part(const Quats& q) { return {q.x, q.y, q.z}; }
POSEBAKE_INLINE Quats operator+(const Quats& a, const Quats& b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
POSEBAKE_INLINE Quats operator-(const Quats& a, const Quats& b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
POSEBAKE_INLINE Quats operator-(const Quats& q) { return {-q.x, -q.y, -q.z, -q.w}; }
POSEBAKE_INLINE Quats operator*(const Quats& q, const Doubles& k) { return {q.x * k, q.y * k, q.z * k, q.w * k}; }
POSEBAKE_INLINE Quats inverse(const Quats& q) { return {-q.x, -q.y, -q.z, q.w}; }
POSEBAKE_INLINE Flags equal(const Quats& a, const Quats& b) { return equal(axis_part(a), axis_part(b)) && a.w == b.w; }
POSEBAKE_INLINE Doubles dot(const Quats& a, const Quats& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
POSEBAKE_INLINE Quats choose(const Flags& first, const Quats& a, const Quats& b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z), choose(first, a.w, b.w)};
}

inline Quats operator*(const Quats& a, const Quats& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

inline Vec3s rotate(const Quats& q, const Vec3s& v) {
  const Vec3s twice = cross(axis_part(q), v) * 2;
  return v + twice * q.w + cross(axis_part(q), twice);
}

inline Quats normalized(const Quats& q) {
  const Doubles size = sqrt(dot(q, q));
  return choose(size > 0, Quats{q.x / size, q.y / size, q.z / size, q.w / size}, identities());
}

inline Quats axis_angle(const Vec3s& unit_axis, const Doubles& angle) {
  const SinsCoses half = sin_cos(angle * 0.5);
  return {unit_axis.x * half.sin, unit_axis.y * half.sin, unit_axis.z * half.sin, half.cos};
}

inline Quats rotation_between(const Vec3s& from, const Vec3s& to) {
  const Vec3s a = normalized(from), b = normalized(to), halfway = a + b, axis = cross(a, halfway);
  Quats turn = normalized(Quats{axis.x, axis.y, axis.z, dot(a, halfway)});
  // The root is taken only where it could be that small.
  if (any(dot(halfway, halfway) < 1e-17))
    turn = choose(length(halfway) < 1e-9, axis_angle(perpendicular(a), 180), turn);
  return choose(is_zero(a) || is_zero(b), identities(), turn);
}

inline Doubles angle_between(const Quats& a, const Quats& b) {
  const Quats turn = a * inverse(b);
  return choose(equal(a, b) || equal(a, -b), 0, 2 * atan2(length(axis_part(turn)), abs(turn.w)));
}

inline Doubles angle_between(const Vec3s& a, const Vec3s& b) { return atan2(length(cross(a, b)), dot(a, b)); }

POSEBAKE_INLINE Doubles narrow_weight(const Doubles& t, const Doubles& closeness) {
  Doubles term = t, sum = t;
  for (int i = 1; i <= 9; ++i) {
    term = term * ((t * t - i * i) * (1.0 / (i * (2 * i + 1))) * closeness);
    sum = sum + term;
  }
  return sum;
}

inline Quats slerp(const Quats& a, const Quats& b, const Doubles& t) {
  const Quats near = choose(dot(a, b) < 0, -b, b), gap = near - a;
  const Doubles closeness = -dot(gap, gap) * 0.5;
  const Flags stays = t == 0 || equal(a, b), is_narrow = closeness > -0.05;
  Doubles leaving = narrow_weight(1 - t, closeness), arriving = narrow_weight(t, closeness);
  if (!every(stays || is_narrow)) {
    const Doubles arc = angle_between(a, near) * 0.5;
    leaving = choose(is_narrow, leaving, sin_cos((1 - t) * arc).sin);
    arriving = choose(is_narrow, arriving, sin_cos(t * arc).sin);
  }
  return choose(stays, a, normalized(a * leaving + near * arriving));
}

POSEBAKE_INLINE Vec3s direction(const Affines& matrix, const Vec3s& v) {
  return matrix.x * v.x + matrix.y * v.y + matrix.z * v.z;
}
POSEBAKE_INLINE Vec3s point(const Affines& matrix, const Vec3s& v) { return direction(matrix, v) + matrix.origin; }

inline Affines operator*(const Affines& a, const Affines& b) {
  return {direction(a, b.x), direction(a, b.y), direction(a, b.z), point(a, b.origin)};
}

inline Affines to_affine(const Transforms& transform) {
  const auto& [x, y, z, w] = transform.rotation;
  return {Vec3s{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)} * transform.scale.x,
          Vec3s{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)} * transform.scale.y,
          Vec3s{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)} * transform.scale.z,
          transform.translation};
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
