#include "engines/godot/files/transforms.h"

namespace posebake::godot {

Affine read_affine(const Variant& value) {
  const std::span<const double> m = value.numbers(12);
  return {{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}, {m[9], m[10], m[11]}};
}

Variant affine_variant(const Affine& matrix, const Place& place) {
  const auto& [x, y, z, origin] = matrix;
  return Variant::of_numbers({x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z, origin.x, origin.y, origin.z}, place);
}

Vec3 read_vector(const Variant& value) {
  const std::span<const double> v = value.numbers(3);
  return {v[0], v[1], v[2]};
}

Quat read_rotation(const Variant& value) {
  const std::span<const double> q = value.numbers(4);
  return normalized(Quat{q[0], q[1], q[2], q[3]});
}

Transform take_apart(const Affine& matrix) {
  const double sign = matrix.determinant() < 0 ? -1 : 1;
  const Vec3 x = normalized(matrix.x) * sign, y = normalized(matrix.y - x * dot(x, matrix.y)) * sign;
  const Quat q = decompose({x, y, cross(x, y), {}}).rotation;
  double leading = q.w;
  if (std::abs(q.w) <= 0.5) {
    leading = std::abs(q.x) < std::abs(q.y) ? q.y : q.x;
    if (std::abs(leading) < std::abs(q.z)) leading = q.z;
  }
  return {matrix.origin, leading < 0 ? -q : q, Vec3{length(matrix.x), length(matrix.y), length(matrix.z)} * sign};
}

bool nearly_equal(double a, double b) { return std::abs(a - b) < 1e-5 * std::max(1.0, std::abs(a)); }

}  // namespace posebake::godot
