#include "recipe/rig.h"

#include <algorithm>

namespace posebake {

Rig::Rig(Skeleton source)
    : skeleton(std::move(source)),
      layout(skeleton),
      lane_parents(layout.joints),
      rest(rest_pose(layout, skeleton)),
      no_difference(identity_pose(layout)) {
  std::fill(no_difference.begin() + layout.first_group(), no_difference.end(), 0.0F);
  for (const Joint& joint : skeleton.joints) {
    lane_parents[layout.lane_of[parents.size()]] = joint.parent < 0 ? -1 : layout.lane_of[joint.parent];
    all_joints.push_back(static_cast<int32_t>(parents.size()));
    parents.push_back(joint.parent);
  }
}

ModelJoint Rig::in_model_space(const float* pose, int joint) const {
  thread_local std::vector<int> chain;
  chain.clear();
  for (; joint >= 0; joint = parents[joint]) chain.push_back(joint);
  ModelJoint model;
  for (auto link = chain.rbegin(); link != chain.rend(); ++link) model = model.child(layout.get(pose, *link));
  return model;
}

}  // namespace posebake
