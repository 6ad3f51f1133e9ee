#include "math/transform.h"

namespace posebake {
namespace {

// From orthonormal columns, dividing by the largest component for accuracy.
Quat rotation_of(const Vec3& x, const Vec3& y, const Vec3& z) {
  const double trace = x.x + y.y + z.z;
  if (trace > 0) return normalized(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace});
  if (x.x >= y.y && x.x >= z.z) return normalized(Quat{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
  if (y.y >= z.z) return normalized(Quat{x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z});
  return normalized(Quat{z.x + x.z, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x});
}

}  // namespace

Affine to_affine(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  return {Vec3{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)} * transform.scale.x,
          Vec3{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)} * transform.scale.y,
          Vec3{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)} * transform.scale.z,
          transform.translation};
}

Affine inverse(const Affine& matrix) {
  const double determinant = matrix.determinant();
  if (determinant == 0) return {};
  const Vec3 a = cross(matrix.y, matrix.z) / determinant;
  const Vec3 b = cross(matrix.z, matrix.x) / determinant;
  const Vec3 c = cross(matrix.x, matrix.y) / determinant;
  Affine result{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {}};
  result.origin = -result.direction(matrix.origin);
  return result;
}

Transform decompose(const Affine& matrix) {
  const double handedness = matrix.determinant() < 0 ? -1 : 1;
  const Vec3 scale{length(matrix.x) * handedness, length(matrix.y), length(matrix.z)};
  Vec3 x = normalized(matrix.x) * handedness;
  if (x == Vec3{}) x = normalized(cross(matrix.y, matrix.z));
  if (x == Vec3{}) x = {1, 0, 0};
  Vec3 y = normalized(matrix.y - x * dot(x, matrix.y));
  if (y == Vec3{}) y = normalized(cross(matrix.z, x));
  if (y == Vec3{}) y = cross(x, perpendicular(x)) * -1;
  return {matrix.origin, rotation_of(x, y, cross(x, y)), scale};
}

}  // namespace posebake
