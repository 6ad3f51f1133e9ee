#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "engines/godot/files/import/draft.h"

namespace posebake::godot {
namespace {

class NodeDrafter {
 public:
  NodeDrafter(const Scene& scene, const Properties& settings)
      : nodes_(scene.file_nodes()),
        naming_version_(settings.integer("gltf/naming_version", 0, 100, 1)),
        children_(nodes_.size()),
        is_bone_(nodes_.size()) {
    draft_.place = Place::of_file(scene.path.string());
    if (nodes_.empty()) {
      throw Error(draft_.place, "Godot's names for this file's nodes cannot be told",
                  "use a glTF or FBX with nodes, and leave out --importer assimp");
    }
    for (int i = 0; i < std::ssize(nodes_); ++i)
      (nodes_[i].parent < 0 ? tops_ : children_[nodes_[i].parent]).push_back(i);
    join_skins();
    for (const int top : tops_) spread_bones(top, settings.boolean("nodes/import_as_skeleton_bones", false), 0);
    name_nodes();
    draft_.nodes.push_back({scene.path.stem().string(), "Node3D"});
    draft_.joints.resize(scene.skeleton.joints.size());
    for (const int top : tops_) add(top, {0, -1});
    for (const int mesh : skinned_meshes_) add_skinned_mesh(mesh);
  }

  Draft finish() { return std::move(draft_); }

 private:
  std::vector<int> ancestry(int node) const {
    std::vector<int> chain;
    for (; node >= 0; node = nodes_[node].parent) {
      chain.push_back(node);
      check_depth(std::ssize(chain));
    }
    return {chain.rbegin(), chain.rend()};
  }

  void check_depth(int64_t depth) const {
    if (depth > 5 * limits::nesting)
      throw Error(draft_.place, fmt::format("its nodes nest past the limit of {}", 5 * limits::nesting));
  }

  // A skin's joints become one skeleton, with all that lies between them and their lowest common parent.
  void join_skins() {
    std::map<int, std::vector<int>> shared_parents;
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (nodes_[i].skin < 0) continue;
      const std::vector<int> above = ancestry(nodes_[i].parent);
      std::vector<int>& shared = shared_parents.try_emplace(nodes_[i].skin, above).first->second;
      shared.erase(std::mismatch(shared.begin(), shared.end(), above.begin(), above.end()).first, shared.end());
    }
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (nodes_[i].skin < 0) continue;
      const std::vector<int> chain = ancestry(i);
      for (size_t k = shared_parents[nodes_[i].skin].size(); k < chain.size(); ++k) is_bone_[chain[k]] = true;
    }
  }

  // Before naming version 2, whatever hangs from a bone is a bone too.
  void spread_bones(int node, bool under_bone, int depth) {
    check_depth(depth);
    const bool is_leaf_mesh = nodes_[node].is_skinned && children_[node].empty();
    if (under_bone && !is_leaf_mesh) is_bone_[node] = true;
    for (const int child : children_[node])
      spread_bones(child, under_bone || (is_bone_[node] && naming_version_ < 2), depth + 1);
  }

  void name_nodes() {
    taken_ = {{"Skeleton3D", 1}};
    for (size_t i = 0; i < nodes_.size(); ++i) {
      std::string& name = nodes_[i].name;
      if (is_bone_[i]) continue;
      if (name.empty()) name = nodes_[i].has_mesh ? "Mesh" : "Node";
      name = claim_name(taken_, name, not_in_node_names);
    }
  }

  int add_node(DraftNode node) {
    draft_.nodes.push_back(std::move(node));
    return static_cast<int>(draft_.nodes.size()) - 1;
  }

  int add_mesh(const FileNode& file_node, int parent) {
    TakenNames none;
    DraftNode mesh{claim_name(none, file_node.name, not_in_node_names), "MeshInstance3D", parent};
    for (const auto& [name, curve] : file_node.morphs)
      mesh.blend_shapes.emplace_back(name.empty() ? fmt::format("morph_{}", mesh.blend_shapes.size()) : name, curve);
    return add_node(std::move(mesh));
  }

  int add_attachment(const std::string& name, const DraftTarget& bone) {
    TakenNames none;
    DraftNode attachment{claim_name(none, name, not_in_node_names), "BoneAttachment3D", bone.node};
    attachment.attached_to = bone.part;
    return add_node(std::move(attachment));
  }

  // Bones side by side share a skeleton, and so do a bone and its parent.
  DraftTarget add_bone(const FileNode& node, DraftTarget parent) {
    if (parent.part < 0) {
      const auto [known, is_new] = skeleton_under_.try_emplace(parent.node, std::ssize(draft_.nodes));
      if (is_new) add_node({"Skeleton3D", "Skeleton3D", parent.node});
      parent.node = known->second;
    }
    std::vector<DraftBone>& bones = draft_.nodes[parent.node].bones;
    TakenNames& taken = naming_version_ < 2 ? taken_ : bone_names_[parent.node];
    bones.push_back({claim_name(taken, node.name.empty() ? "bone" : node.name, ":/", "_"),
                     parent.part,
                     to_affine(node.rest),
                     node.rest,
                     {}});
    return {parent.node, static_cast<int>(bones.size()) - 1};
  }

  void add(int index, const DraftTarget& parent) {
    const FileNode& node = nodes_[index];
    DraftTarget own;
    if (is_bone_[index]) {
      own = add_bone(node, parent);
      if (node.has_mesh && !node.is_skinned) add_mesh(node, add_attachment(node.name, own));
    } else if (!node.is_skinned || !children_[index].empty()) {
      const int above = parent.part < 0 ? parent.node : add_attachment(node.name, parent);
      own.node = node.has_mesh && !node.is_skinned ? add_mesh(node, above) : add_node({node.name, "Node3D", above});
      draft_.nodes[own.node].transform = node.rest;
    }
    if (node.is_skinned) skinned_meshes_.push_back(index);
    if (node.joint >= 0) draft_.joints[node.joint] = own;
    for (const int child : children_[index]) add(child, own);
    parents_[index] = parent.node;
  }

  // It moves under its skeleton, which is the one beside or above it in the file, or else the first.
  void add_skinned_mesh(int index) {
    int parent = parents_[index];
    const auto beside = skeleton_under_.find(parent);
    if (beside != skeleton_under_.end()) {
      parent = beside->second;
    } else if (draft_.nodes[parent].bones.empty() && !skeleton_under_.empty()) {
      parent = skeleton_under_.begin()->second;
    }
    add_mesh(nodes_[index], parent);
  }

  std::vector<FileNode> nodes_;
  int naming_version_;
  std::vector<int> tops_;
  std::vector<std::vector<int>> children_;
  std::vector<bool> is_bone_;
  TakenNames taken_;
  std::map<int, TakenNames> bone_names_;
  std::map<int, int> skeleton_under_;
  std::map<int, int> parents_;
  std::vector<int> skinned_meshes_;
  Draft draft_;
};

}  // namespace

std::string claim_name(TakenNames& taken, std::string name, std::string_view forbidden,
                       std::string_view before_number) {
  std::replace_if(
      name.begin(), name.end(), [&](char c) { return forbidden.find(c) != std::string_view::npos; }, '_');
  std::string unique = name;
  while (!taken.try_emplace(unique, 1).second) unique = fmt::format("{}{}{}", name, before_number, ++taken[name]);
  return unique;
}

void rest_in_bind_pose(Draft& draft, const Scene& scene) {
  Warnings of_meshes;
  Paths textures;
  for (const Mesh& mesh : scene.model(of_meshes, textures).meshes) {
    std::map<DraftTarget, Affine> inverse_binds;
    for (const Bone& bone : mesh.bones) inverse_binds[draft.joints[bone.joint]] = bone.inverse_bind;
    for (const auto& [target, inverse_bind] : inverse_binds) {
      if (target.part < 0) continue;
      DraftBone& bone = draft.nodes[target.node].bones[target.part];
      const auto parent = inverse_binds.find({target.node, bone.parent});
      if (parent != inverse_binds.end()) bone.rest = parent->second * inverse(inverse_bind);
    }
  }
}

Draft draft_nodes(const Scene& scene, const Properties& settings) { return NodeDrafter(scene, settings).finish(); }

}  // namespace posebake::godot
