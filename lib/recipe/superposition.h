#pragma once

#include <optional>

#include "recipe/pose_pass.h"

namespace posebake {

// Starts from the rest pose, and adds each input's departure from it in turn, by weights that need not sum to 1.
// Joints and curves fall into groups, and its numbers are a weight for each input and then each group.
class Superposition : public Operation {
 public:
  struct Groups {
    int count = 1;
    std::vector<int> of_joint;
    std::vector<int> of_curve;
  };

  // A joint that no input moves, and why.
  struct Pin {
    int joint;
    Transform transform;
    std::string note;
  };

  Superposition(const Rig& rig, Groups groups, std::optional<Pin> pin = {});

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;

 private:
  Groups groups_;
  std::vector<int32_t> share_groups_;  // for each float of a row of shares
  std::optional<Pin> pin_;
};

}  // namespace posebake
