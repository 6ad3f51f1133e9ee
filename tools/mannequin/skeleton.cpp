#include "body.h"

namespace posebake::mannequin {

Placement holding(const Side& side, const Vec3& grip, const Quat& knuckles) {
  // At rest the fingers point outward and the thumb forward.
  const Quat thumb_up = axis_angle({0, 0, 1}, -90 * side.x) * yaw_rotation(90 * side.x);
  return Placement{grip, knuckles * thumb_up} * Placement{-fist_point(side), {}};
}

Skeleton make_skeleton() {
  Skeleton skeleton;
  const auto add = [&](const std::string& name, int parent, const Vec3& offset, const Quat& rotation = {}) {
    skeleton.joints.push_back({name, parent, {offset, rotation}});
    return skeleton.size() - 1;
  };
  const int hips = add("hips", add("root", -1, {}), {0, hips_height, 0});
  const int chest = add("spine3", add("spine2", add("spine1", hips, {0, 0.09, 0}), {0, 0.12, 0}), {0, 0.13, 0});
  add("head", add("neck", chest, {0, 0.18, 0}), {0, 0.08, 0});
  for (const Side& side : {left, right}) {
    int joint = add(side.of("shoulder"), chest, {0.04 * side.x, 0.125, 0});
    joint = add(side.of("upper_arm"), joint, {0.15 * side.x, 0, 0});
    joint = add(side.of("forearm"), joint, {upper_arm_length * side.x, 0, 0});
    joint = add(side.of("hand"), joint, {forearm_length * side.x, 0, 0});
    if (side.x == right.x) {
      const Placement weapon = holding(right, pistol_grip, turn(20, -12)).inverted();
      add("weapon", joint, weapon.position, weapon.rotation);
    }
    joint = add(side.of("thigh"), hips, {0.095 * side.x, -0.05, 0});
    joint = add(side.of("shin"), joint, {0, -thigh_length, 0});
    joint = add(side.of("foot"), joint, {0, -shin_length, 0});
    add(side.of("toe"), joint, toe_point - ankle_point);
  }
  sort_joints(skeleton.joints);
  return skeleton;
}

}  // namespace posebake::mannequin
