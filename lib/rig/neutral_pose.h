#pragma once

#include "rig/humanoid.h"

// The part of `read_humanoid` that stands a rig up, once its joints are known.
namespace posebake {

// The coordinate axis, of either sign, that is nearest to a direction.
Vec3 nearest_model_axis(const Vec3& direction);

// The turn that takes `primary` to `to_primary`, and `secondary` as near to `to_secondary` as that allows.
Quat turn_onto(const Vec3& primary, const Vec3& secondary, const Vec3& to_primary, const Vec3& to_secondary);

// Turns a joint about itself, with all that it carries.
void turn_branch(ModelPose& pose, const std::vector<int>& carriers, int joint, const Quat& turn);

Vec3 between_hips(const Humanoid& body, const ModelPose& pose);
Vec3 between_shoulders(const Humanoid& body, const ModelPose& pose);

// Whether the limbs of each side are where the other side's would be in a mirror.
bool is_symmetric(const Humanoid& body, const ModelPose& pose);

// Symmetric and upright along some model axis, with limbs that are nearly straight: a T pose, an A pose or the like.
bool is_standing(const Humanoid& body, const ModelPose& pose);

// Sets `up`, `forward`, `neutral`, `neutral_from`, `ankle_height` and `height`.
void find_neutral_pose(Humanoid& body, const Skeleton& skeleton, const ModelPose& rest, const HumanoidHints& hints);

}  // namespace posebake
