#pragma once

#include "rig/contacts.h"
#include "rig/humanoid.h"

namespace posebake {

// What a skeleton stands on: a humanoid's two feet, a creature's paws, or nothing.
struct Legs {
  struct FootJoint {
    int joint;
    int foot;
    double standing_height;
  };

  std::vector<FootJoint> joints;  // foot by foot, each from its ankle
  std::vector<int> ankles;        // a humanoid's left comes first
  int hips = -1;                  // carries the body; -1 in a scene of loose objects
  std::vector<bool> in_body;      // for each joint: no root, control, camera or light
  std::vector<int> chain;         // the feet's joints, the hips and all above them, parents first
  Stature stature;
  bool is_humanoid = false;
  double floor = 0;  // its height in model space
};

Legs find_legs(const Skeleton& skeleton, const HumanoidHints& hints = {});

Stature stature_of(const Humanoid& body);

}  // namespace posebake
