#pragma once

#include "engines/godot/files/variant.h"
#include "math/transform.h"

namespace posebake::godot {

// A SkeletonProfile: the names and the reference pose that a bone map brings a skeleton to.
struct Profile {
  struct Bone {
    std::string name;
    std::string parent;
    Affine pose;  // in model space

    // The bones whose middle it points at. None if it has no direction.
    std::vector<std::string> tail = {};
  };

  std::vector<Bone> bones;  // parents first
  std::string root;
  std::string scale_base;

  const Bone* find(std::string_view name) const;
};

Profile read_profile(const Resource& resource);

}  // namespace posebake::godot
