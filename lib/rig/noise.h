#pragma once

#include "rig/take.h"

namespace posebake {

// Exporters write a channel that does not move with rounding noise in its last bits. One that stays within this of its
// first key is constant, and one that stays this near the rest pose is the rest pose. It is in metres for a
// translation, a part of the value for a scale, and a quaternion's component for a rotation (about a ten-thousandth of
// a degree).
constexpr double export_noise = 1e-6;

void remove_export_noise(Take& take, const Skeleton& skeleton);

}  // namespace posebake
