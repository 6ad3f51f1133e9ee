#pragma once

#include <array>

#include "kernels/mirror.h"
#include "recipe/pose_pass.h"
#include "rig/mirror_fit.h"

namespace posebake {

// Reflects a pose from left to right. What is reflected is each joint's change from the rest pose, so it does not
// matter how the rig's joint axes point.
class Mirror : public Operation {
 public:
  // `side` is the model axis that changes sign. A twin of -1 leaves that joint's local transform as it is. A fit
  // stands in for a rest pose that is not symmetric.
  Mirror(const Rig& rig, int side, const std::vector<int>& joint_twins, std::vector<int> curve_twins,
         const std::optional<MirrorFit>& fit = {});

  int twin_of(int joint) const { return joints_[joint].twin; }

  Take of_take(const Take& take, const Rig& rig) const;

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;

 private:
  struct Pairing {
    int twin = -1;
    Quat correction;  // from the twin's reflected axes to this joint's own
    std::array<int, 3> scale_axes{0, 1, 2};
    bool reflects_whole_translation = false;
  };

  void fill_tables(const Rig& rig);
  Quat reflected(const Quat& q) const;
  Quat into_parent(const Rig& rig, int joint) const;

  // A joint's local transform, from its twin's. The kernel does the same for whole poses.
  Transform from_twin(const Rig& rig, int joint, const Transform& twin) const;

  std::vector<Pairing> joints_;
  MirrorTables tables_;
};

}  // namespace posebake
