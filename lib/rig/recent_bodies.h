#pragma once

#include "rig/humanoid.h"

// Searching for which joint is which takes longer than converting a clip, and every take and file of a character asks
// for it again. So the last few answers are kept, for all threads. They have no neutral pose yet.
namespace posebake {

std::optional<HumanoidReading> recent_body(const Skeleton& skeleton, const RoleJoints& given);

// The reading must follow from the skeleton's joints and the given roles alone.
void remember_body(const Skeleton& skeleton, const RoleJoints& given, const HumanoidReading& reading);

}  // namespace posebake
