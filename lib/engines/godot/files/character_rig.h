#pragma once

#include <set>

#include "engines/godot/files/scene_tree.h"
#include "formats/scene/hierarchy.h"

namespace posebake::godot {

// A node and, if not empty, the name of one of its bones or blend shapes.
using NodePart = std::pair<const PlacedNode*, std::string>;

// The meshes of a model, and how they go onto a character's skeleton.
struct MeshBinding {
  std::shared_ptr<const Scene> source;
  Attachment root;
  std::vector<Attachment> joints;
  std::map<std::string, std::string> curves;

  Model model(Warnings& warnings, Paths& files_read) const;
};

// One skeleton of all that tracks can pose: the bones of some Skeleton3Ds, some plain nodes, and those of their
// ancestors that have a transform. Model space is that of `root`, but for its scale.
class CharacterRig {
 public:
  struct Parts {
    std::vector<const PlacedNode*> skeletons, moved_nodes;
    std::vector<NodePart> blend_shapes;
  };

  CharacterRig(const PlacedNode& root, const Parts& parts, Warnings& warnings);

  // -1 if there is none.
  int joint_of(const NodePart& part) const;
  int curve_of(const NodePart& part) const;

  // A plain node's rest is the identity, and a curve's is its value in the scene.
  Skeleton skeleton;
  std::vector<Transform> pose;
  MeshBinding meshes;

 private:
  int add_node(const PlacedNode* node);
  int add_joint(const NodePart& part, Joint joint, const Transform& in_scene);
  void add_bones(const PlacedNode& skeleton_node);
  void add_curves(std::vector<NodePart> shapes);
  void bind_meshes(const PlacedNode& model);

  Warnings& warnings_;
  const PlacedNode* base_;
  std::set<const PlacedNode*> moved_, with_bones_;
  std::vector<SceneNode> unsorted_;
  std::vector<Transform> unsorted_pose_;
  std::map<NodePart, int> joints_;  // a node that is no joint has its nearest ancestor's
  std::map<NodePart, int> curves_;
};

}  // namespace posebake::godot
