#include "formats/fbx/writer/bind_pose.h"

#include <algorithm>
#include <optional>

namespace posebake::fbx {
namespace {

Affine without_scale(const Affine& matrix) {
  const Transform parts = decompose(matrix);
  return to_affine({parts.translation, parts.rotation});
}

// Blender ties a bone that stands on its parent's y axis to the parent's tip, and then ignores its translation keys.
// This much to the side, in metres, it stays free.
constexpr double off_axis = 2e-5;

void keep_sliding_joints_free(const OutScene& scene, BindPose& pose) {
  std::vector<Affine>& joints = pose.joints;
  for (int joint = 0; joint < std::ssize(joints); ++joint) {
    const int parent = scene.what.skeleton.joints[joint].parent, armature = pose.armatures[joint];
    if (parent < 0 || !scene.is_bone[parent] || !scene.is_bone[joint]) continue;
    const double step = armature < 0 ? off_axis : off_axis / length(joints[armature].x);
    const Vec3 bound = inverse(joints[parent]).point(joints[joint].origin);
    bool slides = false;
    for (const Recording& take : scene.takes) {
      const std::vector<float>& keys = take.joints[joint].translation.values;
      for (size_t i = 0; i < keys.size() && !slides; ++i)
        slides = std::abs(keys[i] - bound[static_cast<int>(i % 3)]) > step / 4;
    }
    if (!slides || std::abs(bound.x) + std::abs(bound.z) > step / 2) continue;
    joints[joint].origin = joints[joint].origin + joints[parent].x * step;
  }
}

std::vector<int> find_armatures(const OutScene& scene) {
  std::vector<int> armatures;
  armatures.reserve(scene.is_bone.size());
  for (const Joint& joint : scene.what.skeleton.joints) {
    const int parent = joint.parent;
    const bool is_topmost_bone = scene.is_bone[armatures.size()] && parent >= 0 && !scene.is_bone[parent];
    armatures.push_back(parent < 0 || is_topmost_bone ? parent : armatures[parent]);
  }
  return armatures;
}

// A null keeps its scale, unless that would flatten all below it.
std::vector<Transform> rest_without_bone_scales(const OutScene& scene) {
  std::vector<Transform> pose = scene.what.skeleton.rest_pose();
  for (size_t joint = 0; joint < pose.size(); ++joint) {
    Transform& local = pose[joint];
    local.rotation = normalized(local.rotation);
    if (scene.is_bone[joint] || local.scale.x * local.scale.y * local.scale.z == 0) local.scale = {1, 1, 1};
  }
  return pose;
}

}  // namespace

BindPose find_bind_pose(const OutScene& scene) {
  const std::vector<Joint>& joints = scene.what.skeleton.joints;
  const std::vector<Transform> locals = rest_without_bone_scales(scene);
  const std::vector<ModelJoint> rest = to_model_space(scene.what.skeleton, locals);

  BindPose pose{.armatures = find_armatures(scene)};
  const auto with_armature_scale = [&](int joint, const Affine& matrix) {
    if (pose.armatures[joint] < 0) return without_scale(matrix);
    const Affine& armature = rest[pose.armatures[joint]].matrix;
    return armature * without_scale(inverse(armature) * matrix);
  };
  std::vector<std::optional<Affine>> bound(joints.size());
  for (const Mesh& mesh : meshes_of(scene.what)) {
    if (mesh.bones.empty()) {
      pose.meshes.push_back(mesh.offset);
      continue;
    }
    // A bone that an earlier mesh has placed ties this one to it.
    auto tie = std::find_if(mesh.bones.begin(), mesh.bones.end(), [&](const Bone& bone) { return bound[bone.joint]; });
    if (tie == mesh.bones.end()) {
      tie = std::min_element(mesh.bones.begin(), mesh.bones.end(),
                             [](const Bone& a, const Bone& b) { return a.joint < b.joint; });
    }
    Affine placement = bound[tie->joint].value_or(rest[tie->joint].matrix) * tie->inverse_bind;
    if (placement.determinant() == 0) placement = {};
    pose.meshes.push_back(placement);
    for (const Bone& bone : mesh.bones) {
      if (!bound[bone.joint])
        bound[bone.joint] = with_armature_scale(bone.joint, placement * inverse(bone.inverse_bind));
    }
  }
  for (size_t i = 0; i < joints.size(); ++i) {
    const Affine above = joints[i].parent < 0 ? Affine{} : pose.joints[joints[i].parent];
    pose.joints.push_back(bound[i].value_or(above * to_affine(locals[i])));
  }
  keep_sliding_joints_free(scene, pose);
  return pose;
}

}  // namespace posebake::fbx
