#pragma once

#include "engines/unity/files/project.h"

namespace posebake::unity {

// The transforms of a model or a prefab, with all that is nested in it unfolded and changed as the prefab says.
struct Hierarchy {
  struct Node {
    Joint joint;              // `parent` is a node
    std::string plain_name;   // without the number that an importer gave it
    std::string folded_name;  // of a model's one top node, which has become this root object
    bool is_removed = false;
  };

  struct Animator {
    int node = 0;
    std::string controller;        // a GUID
    std::filesystem::path avatar;  // the model that it comes from
  };

  struct Instance {
    std::shared_ptr<const Scene> model;
    int root = 0;
    std::vector<int> nodes;  // for each of its joints, or -1
  };

  std::vector<Node> nodes;
  int root = 0;
  std::vector<Animator> animators;
  std::vector<Instance> models;
  bool lacks_a_mesh = false;

  // By the ids of transforms and game objects, and by those of Animators.
  std::map<int64_t, int> node_of, animator_of;
};

Hierarchy read_hierarchy(Project& project, const std::filesystem::path& path, Warnings& warnings);

}  // namespace posebake::unity
