#include "math/quaternion.h"

#include "math/functions.h"

namespace posebake {
namespace {

// sin(t * arc) / sin(arc) as a series in cos(arc) - 1, after Eberly's "A Fast and Accurate Algorithm for Computing
// SLERP". Neighbouring keys are close, and then this is as accurate as the sines and much cheaper.
double narrow_weight(double t, double closeness) {
  double term = t, sum = t;
  for (int i = 1; i <= 9; ++i) sum += term *= (t * t - i * i) * (1.0 / (i * (2 * i + 1))) * closeness;
  return sum;
}

}  // namespace

Quat normalized(const Quat& q) {
  const double size = std::sqrt(dot(q, q));
  return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

Quat axis_angle(const Vec3& unit_axis, double angle) {
  const auto [sin, cos] = math::sin_cos(angle / 2);
  return {unit_axis.x * sin, unit_axis.y * sin, unit_axis.z * sin, cos};
}

Quat rotation_between(const Vec3& from, const Vec3& to) {
  const Vec3 a = normalized(from), b = normalized(to);
  if (a == Vec3{} || b == Vec3{}) return {};
  const Vec3 halfway = a + b;
  if (length(halfway) < 1e-9) return axis_angle(perpendicular(a), 180);
  const Vec3 axis = cross(a, halfway);
  return normalized(Quat{axis.x, axis.y, axis.z, dot(a, halfway)});
}

Quat slerp(const Quat& a, const Quat& b, double t) {
  if (t == 0 || a == b) return a;
  const Quat near = beside(b, a);
  const Quat gap = near + -a;
  const double closeness = -dot(gap, gap) / 2;
  if (closeness > -0.05) return normalized(a * narrow_weight(1 - t, closeness) + near * narrow_weight(t, closeness));
  const double arc = angle_between(a, near) / 2;
  return normalized(a * math::sin((1 - t) * arc) + near * math::sin(t * arc));
}

double angle_between(const Quat& a, const Quat& b) {
  if (a == b || a == -b) return 0;
  const Quat turn = a * inverse(b);
  return 2 * math::atan2(length(turn.axis_part()), std::abs(turn.w));
}

double angle_between(const Vec3& a, const Vec3& b) { return math::atan2(length(cross(a, b)), dot(a, b)); }

}  // namespace posebake
