#pragma once

#include "engines/unity/files/clip_source.h"
#include "engines/unity/files/joint_paths.h"
#include "rig/humanoid.h"

namespace posebake::unity {

// The transforms below an Animator, and what they look like.
struct Figure {
  // A model whose meshes it shows.
  struct Part {
    std::shared_ptr<const Scene> model;
    std::vector<int> joints;  // the figure's for each of the model's, or -1
    int top = -1;             // carries what hangs from none of the model's joints
  };

  std::filesystem::path path;
  Skeleton skeleton;
  JointPaths paths;
  std::vector<Part> parts;

  bool is_asset = true;      // if not, as for a glb from outside the project, its paths are not Unity's
  bool is_humanoid = false;  // by its avatar
  bool knows_shapes = true;  // if not, a mesh is not at hand, and it has whatever blend shapes its clips name
  HumanBones bones;

  Model model(Warnings& warnings, Paths& files_read) const;
};

// Of a model or a prefab.
Figure read_figure(Project& project, const std::filesystem::path& path, Warnings& warnings);

// The joints that an avatar names, by our retargeting's roles.
RoleJoints roles_in(const HumanBones& bones, const Skeleton& skeleton);

}  // namespace posebake::unity
