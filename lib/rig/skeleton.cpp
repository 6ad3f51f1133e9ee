#include "rig/skeleton.h"

#include <algorithm>

namespace posebake {
namespace {

template <class Named>
int index_of_name(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::find_if(items.begin(), items.end(), [&](const Named& item) { return item.name == name; });
  return found == items.end() ? -1 : static_cast<int>(found - items.begin());
}

template <class Named>
std::vector<std::string> names_of_all(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

}  // namespace

int Skeleton::find_joint(std::string_view name) const { return index_of_name(joints, name); }

int Skeleton::find_curve(std::string_view name) const { return index_of_name(curves, name); }

int Skeleton::branch_end(int joint) const {
  int end = joint + 1;
  while (end < size() && joints[end].parent >= joint) ++end;
  return end;
}

std::vector<std::string> Skeleton::joint_names() const { return names_of_all(joints); }

std::vector<std::string> Skeleton::curve_names() const { return names_of_all(curves); }

std::vector<int> Skeleton::depths() const {
  std::vector<int> all;
  all.reserve(joints.size());
  for (const Joint& joint : joints) all.push_back(joint.parent < 0 ? 0 : all[joint.parent] + 1);
  return all;
}

std::vector<Transform> Skeleton::rest_pose() const {
  std::vector<Transform> pose;
  pose.reserve(joints.size());
  for (const Joint& joint : joints) pose.push_back(joint.rest);
  return pose;
}

std::vector<int> sort_joints(std::vector<Joint>& joints) {
  std::vector<std::vector<int>> children(joints.size() + 1);
  for (size_t i = 0; i < joints.size(); ++i) children[joints[i].parent + 1].push_back(static_cast<int>(i));
  for (auto& siblings : children) {
    std::stable_sort(siblings.begin(), siblings.end(), [&](int a, int b) { return joints[a].name < joints[b].name; });
  }
  std::vector<int> new_index(joints.size(), -1);
  std::vector<Joint> sorted;
  std::vector<int> pending(children[0].rbegin(), children[0].rend());
  while (!pending.empty()) {
    const int old = pending.back();
    pending.pop_back();
    new_index[old] = static_cast<int>(sorted.size());
    Joint& joint = sorted.emplace_back(std::move(joints[old]));
    if (joint.parent >= 0) joint.parent = new_index[joint.parent];
    pending.insert(pending.end(), children[old + 1].rbegin(), children[old + 1].rend());
  }
  joints = std::move(sorted);
  return new_index;
}

ModelJoint ModelJoint::child(const Transform& local) const {
  // Under a mirrored parent a turn is seen in the mirror.
  const Vec3 flip{scale.x < 0 ? -1.0 : 1.0, scale.y < 0 ? -1.0 : 1.0, scale.z < 0 ? -1.0 : 1.0};
  const Quat& q = local.rotation;
  const Quat seen{q.x * flip.y * flip.z, q.y * flip.x * flip.z, q.z * flip.x * flip.y, q.w};
  return {matrix * to_affine(local), rotation * seen, scaled(scale, local.scale)};
}

std::vector<ModelJoint> to_model_space(const Skeleton& skeleton, std::span<const Transform> local) {
  std::vector<ModelJoint> model(local.size());
  for (size_t i = 0; i < local.size(); ++i) {
    const int parent = skeleton.joints[i].parent;
    model[i] = (parent < 0 ? ModelJoint{} : model[parent]).child(local[i]);
  }
  return model;
}

}  // namespace posebake
