#include "rig/pose.h"

#include <algorithm>
#include <numeric>

namespace posebake {

PoseLayout::PoseLayout(const Skeleton& skeleton)
    : joints(skeleton.size()),
      curves(static_cast<int>(skeleton.curves.size())),
      blocks((joints + lanes - 1) / lanes),
      groups(2 * blocks + (curves + group_floats - 1) / group_floats),
      mark_groups((blocks + 2) / 3),
      lane_of(joints),
      active_groups(groups) {
  const std::vector<int> depths = skeleton.depths();
  std::vector<int> by_depth(joints);
  std::iota(by_depth.begin(), by_depth.end(), 0);
  std::stable_sort(by_depth.begin(), by_depth.end(), [&](int a, int b) { return depths[a] < depths[b]; });
  for (int lane = 0; lane < joints; ++lane) lane_of[by_depth[lane]] = lane;
}

Transform PoseLayout::get(const float* pose, int joint) const {
  return {load_vector(pose + translation(joint)), load_rotation(pose + rotation(joint)),
          load_vector(pose + scale(joint))};
}

void PoseLayout::set(float* pose, int joint, const Transform& transform) const {
  store_vector(pose + translation(joint), transform.translation);
  store_rotation(pose + rotation(joint), transform.rotation);
  store_vector(pose + scale(joint), transform.scale);
}

std::vector<Transform> PoseLayout::transforms(const float* pose) const {
  std::vector<Transform> all(joints);
  for (int joint = 0; joint < joints; ++joint) all[joint] = get(pose, joint);
  return all;
}

Rows identity_pose(const PoseLayout& layout) {
  Rows pose(layout.stride());
  for (int lane = 0; lane < layout.blocks * lanes; ++lane) {
    store_rotation(&pose[PoseLayout::lane_rotation(lane)], {});
    store_vector(&pose[layout.lane_scale(lane)], {1, 1, 1});
  }
  return pose;
}

Rows rest_pose(const PoseLayout& layout, const Skeleton& skeleton) {
  Rows pose = identity_pose(layout);
  for (int joint = 0; joint < layout.joints; ++joint) layout.set(pose.data(), joint, skeleton.joints[joint].rest);
  for (int i = 0; i < layout.curves; ++i) pose[layout.curve(i)] = static_cast<float>(skeleton.curves[i].rest);
  // Blending turns -0 into 0. Without any, a group at rest has the same bits whether it is blended or left alone.
  for (int i = layout.first_group(); i < layout.pose_floats(); ++i) pose[i] += 0.0F;
  return pose;
}

}  // namespace posebake
