#include "diagnose/check/anatomy.h"

#include <algorithm>

namespace posebake {

Anatomy::Anatomy(const Rig& of)
    : rig(of),
      rest(to_model_space(of.skeleton, of.skeleton.rest_pose())),
      pass_(of, available_kernels().front()),
      sampled_(of.layout.stride()) {
  Vec3 low = rest[0].position(), high = low;
  for (int joint = 0; joint < joints(); ++joint) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], rest[joint].position()[axis]);
      high[axis] = std::max(high[axis], rest[joint].position()[axis]);
    }
    const int parent = rig.parents[joint];
    units.push_back(parent < 0 ? 1 : length(rest[parent].scale) / std::sqrt(3.0));
  }
  const Vec3 sides = high - low;
  if (const double longest = std::max({sides.x, sides.y, sides.z}); longest > 1e-3) size = longest;
  const double ground = std::min(low.y, 0.0);
  find_feet(ground, high.y - ground);
}

// A root, or an IK target under it, is near the ground too, but nothing higher carries it. A long arm may hang
// low, but from far above the hips and not quite to the ground.
void Anatomy::find_feet(double ground, double height) {
  std::vector<double> highest(joints());  // of a joint and those above it
  std::vector<double> hips(joints());     // the height of the first of those that is well off the ground
  std::vector<bool> carries(joints());
  for (int joint = 0; joint < joints(); ++joint) {
    const int parent = rig.parents[joint];
    const double own = rest[joint].position().y - ground;
    highest[joint] = parent < 0 ? own : std::max(own, highest[parent]);
    hips[joint] = parent >= 0 && hips[parent] > 0.1 * size ? hips[parent] : own;
    const bool is_arm = highest[joint] > 1.5 * hips[joint] && own > 0.05 * height;
    if (own > 0.15 * height || highest[joint] - own <= 0.1 * size || is_arm) continue;
    feet.push_back(joint);
    for (int above = joint; above >= 0 && !carries[above]; above = rig.parents[above]) carries[above] = true;
  }
  for (int joint = 0; joint < joints(); ++joint) {
    if (carries[joint]) legs.push_back(joint);
  }
}

LocalPose Anatomy::pose_of(const GraphClip& clip, double time) const {
  const Recipe nothing_more;
  pass_.evaluate(nothing_more, PoseRef::of(*clip.keys, std::clamp(time, 0.0, clip.duration)), sampled_.data());
  return rig.layout.transforms(sampled_.data());
}

std::vector<LocalPose> Anatomy::poses_of(const GraphClip& clip, int steps) const {
  std::vector<LocalPose> poses{pose_of(clip, 0)};
  for (int step = 1; step <= steps && clip.keys->moves(); ++step)
    poses.push_back(pose_of(clip, clip.duration * step / steps));
  return poses;
}

double scale_change(const Vec3& a, const Vec3& b) { return length(a - b) / std::max({length(a), length(b), 1e-9}); }

}  // namespace posebake
