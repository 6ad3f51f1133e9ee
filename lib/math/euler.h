#pragma once

#include <array>

#include "math/quaternion.h"

// Euler angles, in degrees. Component i of a Vec3 is always the angle about axis i, whatever the order.
namespace posebake {

// The axes in the order in which they turn, each about the parent's fixed axes: {0, 1, 2} is Rz * Ry * Rx.
using EulerOrder = std::array<int, 3>;

constexpr EulerOrder xyz_order{0, 1, 2};

// -1 if the order is an odd permutation.
constexpr double parity_of(const EulerOrder& order) { return (order[0] + 1) % 3 == order[1] ? 1 : -1; }

// A quaternion's part that is smaller than this is a float's noise, and fixes no angle.
constexpr double gimbal_lock_size = 2e-7;

Quat from_euler(const Vec3& angles, const EulerOrder& order);

// The middle angle is in [-90, 90] and the others in [-180, 180].
Vec3 to_euler(const Quat& q, const EulerOrder& order);

// Of all the angles that give `q`, those nearest to `near`: no wrap at 180 degrees, and no flip at gimbal lock.
Vec3 to_euler_near(const Quat& q, const EulerOrder& order, const Vec3& near);

}  // namespace posebake
