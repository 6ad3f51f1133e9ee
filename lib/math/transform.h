#pragma once

#include "math/quaternion.h"

namespace posebake {

// Scales, then rotates, then translates.
struct Transform {
  Vec3 translation;
  Quat rotation;
  Vec3 scale{1, 1, 1};

  bool operator==(const Transform&) const = default;
};

// A 3x4 matrix by columns. Unlike a Transform it can hold the shear of a rotated child under uneven scale.
struct Affine {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Vec3 origin;

  Vec3 direction(const Vec3& v) const { return x * v.x + y * v.y + z * v.z; }
  Vec3 point(const Vec3& v) const { return direction(v) + origin; }
  double determinant() const { return dot(x, cross(y, z)); }
};

inline Affine operator*(const Affine& a, const Affine& b) {
  return {a.direction(b.x), a.direction(b.y), a.direction(b.z), a.point(b.origin)};
}

Affine to_affine(const Transform& transform);

// A matrix that flattens space has no inverse; the identity is returned.
Affine inverse(const Affine& matrix);

// Shear is dropped, and a reflection becomes a negative x scale.
Transform decompose(const Affine& matrix);

}  // namespace posebake
