#pragma once

#include <array>

#include "engines/unity/files/project.h"

namespace posebake::unity {

// An avatar's map: Unity's name of a human bone, such as LeftUpperArm, to the model's.
using HumanBones = std::map<std::string, std::string>;

HumanBones human_bones_of(Project& project, const Property& import_settings);

// How a clip's travel is taken out of its pose.
struct RootSettings {
  std::string node;  // a Generic clip's root node, by name
  std::array<bool, 3> axes{};
  bool yaw = false;

  // A Humanoid clip that is not "based upon" its original starts over the origin, and facing ahead.
  bool centres = false, faces_ahead = false;

  // The other settings of Based Upon, which are not honoured. Each is absent if it is Original.
  Property height_basis = {}, ground_basis = {}, heading_basis = {};
  bool height_is_of_feet = false;

  bool travels() const { return yaw || axes[0] || axes[1] || axes[2]; }
};

// All that a clip's keys are made from. It outlives the Project.
struct ClipSource {
  std::filesystem::path path;
  std::shared_ptr<const AssetFile> file;  // that the properties are in

  Property curves;  // of a .anim; absent for a model's clip
  std::shared_ptr<const Scene> model;
  size_t take = 0;
  bool has_lone_root = false;  // the model's one top node is its root object
  HumanBones bones;
  Property mask;  // the clip's import settings, if they have a mask

  double start = 0;  // in the take or the curves
  bool loop_pose = false;
  bool mirrored = false;
  RootSettings root;

  // The pose that an additive layer measures against, unless that is the clip's first.
  std::optional<double> reference_time;
  std::shared_ptr<const ClipSource> reference_clip;  // if it is another's
};

inline bool has_humanoid_rig(const Property& import_settings) {
  return import_settings["animationType"].integer() == 3;
}

// Unity makes a model's one top node its root object, and puts several under one of its own.
inline bool has_lone_root(const Scene& model, const Property& import_settings) {
  return model.top_nodes == 1 && !import_settings["meshes"]["preserveHierarchy"].flag();
}

}  // namespace posebake::unity
