#pragma once

#include "formats/fbx/writer/scene.h"

namespace posebake::fbx {

// glTF gives each mesh its own inverse bind matrices. FBX readers want one pose in which the skeleton stood when all
// meshes were bound, and Blender drops any scale that a bone has in it. This finds such a pose, in model space.
struct BindPose {
  std::vector<Affine> joints;  // with no scale but their armature's
  std::vector<Affine> meshes;  // from a mesh's own vertices to that pose; for a rigid mesh, to its joint
  std::vector<int> armatures;  // for each joint, the null that its topmost bone hangs from, or -1
};

BindPose find_bind_pose(const OutScene& scene);

}  // namespace posebake::fbx
