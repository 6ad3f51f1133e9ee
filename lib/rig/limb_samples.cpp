#include "rig/limb_samples.h"

#include <algorithm>

namespace posebake {
namespace {

constexpr int Limb::*sampled_parts[] = {&Limb::upper, &Limb::middle, &Limb::end, &Limb::tip};

template <class PoseAt>
void add_samples(const HumanoidHints& hints, std::vector<ModelPose>& poses, PoseAt pose_at) {
  const Take* take = hints.motion ? hints.motion() : nullptr;
  if (take == nullptr) return;
  const int count = static_cast<int>(std::clamp(take->duration * 30, 1.0, double{most_pose_samples}));
  poses.reserve(poses.size() + count);
  for (int i = 0; i < count; ++i) poses.push_back(pose_at(*take, take->duration * (i + 0.5) / count));
}

}  // namespace

std::vector<ModelPose> sample_poses(const Skeleton& skeleton, const HumanoidHints& hints) {
  std::vector<ModelPose> poses;
  add_samples(hints, poses,
              [&](const Take& take, double time) { return pose_in_model(skeleton, take.pose_at(time, skeleton)); });
  return poses;
}

LimbSamples::LimbSamples(const Skeleton& skeleton, const Humanoid& whole_body)
    : body{.arms = whole_body.arms, .legs = whole_body.legs}, skeleton_(skeleton), places_(skeleton.joints.size(), -1) {
  const std::array limbs{&body.arms[0], &body.arms[1], &body.legs[0], &body.legs[1]};
  std::vector<bool> needed(places_.size());
  for (const Limb* limb : limbs) {
    for (const auto part : sampled_parts) {
      for (int joint = limb->*part; joint >= 0; joint = skeleton.joints[joint].parent) needed[joint] = true;
    }
  }
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    if (!needed[joint]) continue;
    places_[joint] = static_cast<int>(joints_.size());
    joints_.push_back(joint);
  }
  for (Limb* limb : limbs) {
    Limb renumbered;
    for (const auto part : sampled_parts) renumbered.*part = limb->*part < 0 ? -1 : places_[limb->*part];
    *limb = renumbered;
  }
}

void LimbSamples::add_take(const HumanoidHints& hints) {
  add_samples(hints, poses, [&](const Take& take, double time) {
    const PosedJoint origin;
    ModelPose pose;
    pose.reserve(joints_.size());
    for (const int index : joints_) {
      const Joint& joint = skeleton_.joints[index];
      const PosedJoint& parent = joint.parent < 0 ? origin : pose[places_[joint.parent]];
      pose.push_back(parent.child(take.joints[index].at(time, joint.rest)));
    }
    return pose;
  });
}

void LimbSamples::add(const ModelPose& whole_pose) {
  ModelPose& pose = poses.emplace_back();
  pose.reserve(joints_.size());
  for (const int joint : joints_) pose.push_back(whole_pose[joint]);
}

}  // namespace posebake
