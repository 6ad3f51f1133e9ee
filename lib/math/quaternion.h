#pragma once

#include "math/vector.h"

namespace posebake {

// a * b turns by b first. Angles are in degrees.
struct Quat {
  double x = 0, y = 0, z = 0, w = 1;

  Vec3 axis_part() const { return {x, y, z}; }
  bool operator==(const Quat&) const = default;
};

inline Quat operator*(const Quat& a, const Quat& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
inline Quat operator*(const Quat& q, double k) { return {q.x * k, q.y * k, q.z * k, q.w * k}; }
inline Quat operator+(const Quat& a, const Quat& b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline Quat operator-(const Quat& q) { return {-q.x, -q.y, -q.z, -q.w}; }
inline double dot(const Quat& a, const Quat& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
inline Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }

// `q` or `-q`, whichever is nearer to `other`.
inline Quat beside(const Quat& q, const Quat& other) { return dot(q, other) < 0 ? -q : q; }

inline Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 twice = cross(q.axis_part(), v) * 2;
  return v + twice * q.w + cross(q.axis_part(), twice);
}

// The zero quaternion becomes the identity.
Quat normalized(const Quat& q);
Quat axis_angle(const Vec3& unit_axis, double angle);

// The shortest turn that takes one direction to another.
Quat rotation_between(const Vec3& from, const Vec3& to);

// Along the shorter arc.
Quat slerp(const Quat& a, const Quat& b, double t);

// In [0, 180].
double angle_between(const Quat& a, const Quat& b);
double angle_between(const Vec3& a, const Vec3& b);

}  // namespace posebake
