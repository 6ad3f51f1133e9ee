#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "rig/skeleton.h"

namespace posebake {

// The first of equal names keeps it; the others get _2, _3 and so on, skipping names that are in use.
void make_names_unique(std::vector<std::string>& names);

// A node of a scene file, before it is known whether it is a joint.
struct SceneNode {
  enum class Role { other, animated, bone };

  Joint joint;  // `parent` is an index among the nodes
  Role role = Role::other;
};

// Makes joints of the bones, the animated nodes and their ancestors, or of all nodes if there are none of those. Where
// names clash a bone keeps its own. Returns each node's joint, or -1. The nodes must have no cycle.
std::vector<int> choose_joints(const std::vector<SceneNode>& nodes, const Place& place, Skeleton& skeleton);

// The names of the joints whose nodes are no bones.
std::set<std::string> non_bone_joints(const std::vector<SceneNode>& nodes, const std::vector<int>& joint_of_node,
                                      const Skeleton& skeleton);

// Where a node that may be no joint stands: at `offset` from its nearest joint, or from the origin if that is -1.
struct Attachment {
  int joint = -1;
  Affine offset;
};

std::vector<Attachment> anchor_nodes(const std::vector<SceneNode>& nodes, const std::vector<int>& joint_of_node);

// A morph target of the mesh on the node called `owner`.
struct MorphName {
  std::string owner;
  std::string target;  // the file's name for it, or empty
  size_t index = 0;
};

// A curve has its target's name. One that several meshes use is "OWNER.NAME", and one with no name "OWNER.INDEX".
std::vector<std::string> morph_curve_names(const std::vector<MorphName>& morphs);

// Sorts the curves by name, and keeps the first of each name.
void sort_curves(std::vector<NamedCurve>& curves);

// As Skeleton::find_curve, by bisection.
int sorted_curve_index(const std::vector<NamedCurve>& curves, const std::string& name);

}  // namespace posebake
