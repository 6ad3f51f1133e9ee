#pragma once

#include "math/functions.h"
#include "math/quaternion.h"

namespace posebake {

constexpr Vec3 up_axis{0, 1, 0};

// A positive yaw turns to the right, whichever way the character faces.
inline Quat yaw_rotation(double yaw) { return axis_angle(up_axis, -yaw); }

// Relates directions to rotators, which are held in a Vec3 as pitch, yaw and roll.
struct Facing {
  Vec3 forward{0, 0, 1};

  Vec3 right() const { return cross(forward, up_axis); }

  Vec3 rotator_of(const Vec3& direction) const {
    const double ahead = dot(direction, forward), aside = dot(direction, right());
    return {math::atan2(direction.y, std::sqrt(ahead * ahead + aside * aside)), math::atan2(aside, ahead), 0};
  }

  Quat rotation_of(const Vec3& rotator) const {
    return yaw_rotation(rotator.y) * axis_angle(right(), rotator.x) * axis_angle(forward, rotator.z);
  }

  Vec3 direction_of(const Vec3& rotator) const { return rotate(rotation_of(rotator), forward); }
};

// A rotation and then a translation: where one space stands in another.
struct Placement {
  Vec3 position;
  Quat rotation;

  Vec3 point(const Vec3& inner) const { return position + rotate(rotation, inner); }
  Placement operator*(const Placement& inner) const { return {point(inner.position), rotation * inner.rotation}; }
  Placement inverted() const { return {-rotate(inverse(rotation), position), inverse(rotation)}; }
  bool operator==(const Placement&) const = default;
};

}  // namespace posebake
