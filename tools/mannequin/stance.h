#pragma once

#include "body.h"

namespace posebake::mannequin {

// Given in model space, so that a foot that is left alone stays planted while the root moves.
struct Foot {
  Vec3 ground;  // under the ankle when the foot is flat
  double yaw = 0;
  double heel = 0;  // degrees that the heel is raised about the toe joint; negative raises the toes about the heel
};

// How far the chest is turned to the right of the barrel, as a right-handed shooter stands.
constexpr double blade = 30;

// A pose as an animator's controls. The defaults stand still and aim straight ahead.
struct Stance {
  Vec3 root;
  double root_yaw = 0;
  Foot left_foot{{0.13, 0, 0.09}, 0};
  Foot right_foot{{-0.14, 0, -0.1}, 22};

  // In the root's space.
  Vec3 hips{0, -0.03, 0};  // from the rest pose
  Quat hips_turn;
  Quat chest = turn(-6, 0) * turn(0, blade);
  Quat gaze = turn(-4, 0, 8);
  Quat rifle;

  // In the chest's space.
  Vec3 butt{-0.125, 0.125, 0.085};
  Vec3 free_hand;

  Vec3 left_grip = fore_grip;  // in the weapon's space
  double letting_go = 0;       // moves the left hand from `left_grip` at 0 to `free_hand` at 1
};

// Local transforms in the skeleton's order. Throws if a hand or a foot is out of reach.
std::vector<Transform> solve(const Skeleton& skeleton, const Stance& stance);

}  // namespace posebake::mannequin
