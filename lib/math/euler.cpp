#include "math/euler.h"

#include "math/functions.h"

namespace posebake {
namespace {

// A rotation fixes the middle angle and the sum and the difference of the outer two. At gimbal lock one of those has no
// effect and is `free`. Working with them, and not with a matrix, keeps full precision next to the lock.
struct EulerParts {
  double middle, sum, difference;
  bool sum_free, difference_free;
  double parity;  // if it is -1, it negates the last angle in the sum and difference
};

EulerParts euler_parts(const Quat& q, const EulerOrder& order) {
  const double parity = parity_of(order);
  const Vec3 v = q.axis_part();
  const double first = v[order[0]], middle = v[order[1]], last = v[order[2]] * parity;
  const double sum_cos = q.w - middle, sum_sin = first + last, gap_cos = q.w + middle, gap_sin = first - last;
  const double sum_size = std::sqrt(sum_cos * sum_cos + sum_sin * sum_sin);
  const double gap_size = std::sqrt(gap_cos * gap_cos + gap_sin * gap_sin);
  return {2 * math::atan2(gap_size, sum_size) - 90,
          2 * math::atan2(sum_sin, sum_cos),
          2 * math::atan2(gap_sin, gap_cos),
          sum_size < gimbal_lock_size,
          gap_size < gimbal_lock_size,
          parity};
}

Vec3 euler_angles(const EulerParts& parts, const EulerOrder& order) {
  Vec3 angles;
  angles[order[0]] = (parts.sum + parts.difference) / 2;
  angles[order[1]] = parts.middle;
  angles[order[2]] = (parts.sum - parts.difference) / 2 * parts.parity;
  return angles;
}

Vec3 unwrapped(Vec3 angles, const Vec3& near) {
  for (int axis = 0; axis < 3; ++axis) angles[axis] += 360 * std::round((near[axis] - angles[axis]) / 360);
  return angles;
}

}  // namespace

Quat from_euler(const Vec3& angles, const EulerOrder& order) {
  Quat q;
  for (const int axis : order) {
    if (angles[axis] == 0) continue;
    Vec3 direction;
    direction[axis] = 1;
    q = axis_angle(direction, angles[axis]) * q;
  }
  return q;
}

Vec3 to_euler(const Quat& q, const EulerOrder& order) {
  EulerParts parts = euler_parts(q, order);
  if (parts.sum_free) parts.sum = parts.difference;
  if (parts.difference_free) parts.difference = parts.sum;
  return unwrapped(euler_angles(parts, order), {});
}

Vec3 to_euler_near(const Quat& q, const EulerOrder& order, const Vec3& near) {
  EulerParts parts = euler_parts(q, order);
  if (parts.sum_free || parts.difference_free) {
    const double first = near[order[0]], last = near[order[2]] * parts.parity;
    if (parts.sum_free) {
      parts.sum = first + last;
      parts.difference = first - last + math::normalize_angle(parts.difference - (first - last));
    } else {
      parts.difference = first - last;
      parts.sum = first + last + math::normalize_angle(parts.sum - (first + last));
    }
  }
  const Vec3 direct = euler_angles(parts, order);
  Vec3 flipped = direct + Vec3{180, 180, 180};
  flipped[order[1]] = 180 - parts.middle;
  const Vec3 a = unwrapped(direct, near), b = unwrapped(flipped, near);
  return dot(b - near, b - near) < dot(a - near, a - near) ? b : a;
}

}  // namespace posebake
