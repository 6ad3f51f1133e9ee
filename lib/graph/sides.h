#pragma once

#include "base/document.h"
#include "math/facing.h"
#include "recipe/mirror.h"

namespace posebake {

// What the name would be on the other side, by each usual scheme that fits: LeftArm, arm_l, arm.L, L_arm, lArm, ArmL.
std::vector<std::string> names_on_other_side(const std::string& name);

// The model axis that runs from left to right.
inline int side_axis(const Facing& facing) { return facing.forward.x == 0 ? 0 : 2; }

// Pairs joints and curves by their names. `pairs` is a map that adds to or overrules those.
Mirror make_mirror(const Rig& rig, const Facing& facing, const Value& pairs, const Place& place, Warnings& warnings);

}  // namespace posebake
