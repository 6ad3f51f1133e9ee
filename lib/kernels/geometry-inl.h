// The twins of Vec3, Quat, Transform and Affine, with one in each lane. Each operation is written as lib/math writes
// it, and so gives the same bits. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_GEOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_GEOMETRY_INL_H
#undef POSEBAKE_KERNELS_GEOMETRY_INL_H
#else
#define POSEBAKE_KERNELS_GEOMETRY_INL_H
#endif

#include "kernels/doubles-inl.h"
#include "math/transform.h"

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

inline Vec3s in_each_lane(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Quats in_each_lane(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

inline Vec3s operator+(const Vec3s& a, const Vec3s& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3s operator-(const Vec3s& a, const Vec3s& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3s operator*(const Vec3s& v, const Doubles& k) { return {v.x * k, v.y * k, v.z * k}; }
inline Vec3s scaled(const Vec3s& a, const Vec3s& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Doubles dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3s cross(const Vec3s& a, const Vec3s& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Doubles length(const Vec3s& v) { return sqrt(dot(v, v)); }

inline Quats operator*(const Quats& a, const Quats& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
inline Quats operator*(const Quats& q, const Doubles& k) { return {q.x * k, q.y * k, q.z * k, q.w * k}; }
inline Quats operator+(const Quats& a, const Quats& b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline Quats operator-(const Quats& a, const Quats& b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline Doubles dot(const Quats& a, const Quats& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
inline Quats inverse(const Quats& q) { return {-q.x, -q.y, -q.z, q.w}; }
inline Vec3s axis_part(const Quats& q) { return {q.x, q.y, q.z}; }

inline Quats choose(const Flags& first, const Quats& a, const Quats& b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z), choose(first, a.w, b.w)};
}

inline Vec3s rotate(const Quats& q, const Vec3s& v) {
  const Vec3s twice = cross(axis_part(q), v) * 2;
  return v + twice * q.w + cross(axis_part(q), twice);
}

inline Quats normalized(const Quats& q) {
  const Doubles size = sqrt(dot(q, q));
  return choose(size > 0, Quats{q.x / size, q.y / size, q.z / size, q.w / size}, in_each_lane(Quat{}));
}

inline Vec3s direction(const Affines& matrix, const Vec3s& v) {
  return matrix.x * v.x + matrix.y * v.y + matrix.z * v.z;
}
inline Vec3s point(const Affines& matrix, const Vec3s& v) { return direction(matrix, v) + matrix.origin; }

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
