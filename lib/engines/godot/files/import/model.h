#pragma once

#include "engines/godot/files/project.h"

namespace posebake::godot {

// Where the joints and curves of a glTF or FBX went in Godot's scene of it, so that its meshes can follow.
struct ModelOrigin {
  struct Home {
    std::string node;  // a path from the model's root
    std::string name;  // of a bone or a blend shape there; empty for the node itself
    Affine offset;     // from the space of the file's joint to this one's
  };

  std::shared_ptr<const Scene> scene;
  Home root;
  std::vector<Home> joints;
  std::vector<Home> curves;  // with no node for those that are no blend shapes
};

// The scene that Godot's editor makes of a model, given the `[params]` of its .import.
std::unique_ptr<const ResourceFile> import_model(Project& project, const std::shared_ptr<const Scene>& scene,
                                                 const Properties& settings);

}  // namespace posebake::godot
