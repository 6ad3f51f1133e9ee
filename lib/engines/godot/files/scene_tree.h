#pragma once

#include "engines/godot/files/project.h"
#include "formats/scene/scene_folder.h"

namespace posebake::godot {

// A node of a scene, with its instances unfolded and every override applied. Each property keeps the place where it
// was last set. `type` is empty for a node that is known only from changes to it, as in an instance that is missing.
struct PlacedNode : Resource {
  std::string name;
  PlacedNode* parent = nullptr;
  PlacedNode* owner = nullptr;  // the root of the scene that made it
  std::map<std::string, PlacedNode*, std::less<>> children;
  std::map<std::string, PlacedNode*, std::less<>> unique_nodes;  // those that it owns and `%Name` finds

  // If it is an instance of a scene that is missing or broken, why.
  std::optional<Diagnostic> unread;

  // If it is an instance of a model. A model is imported only when a path leads into it, and `open` does that.
  std::shared_ptr<const ModelOrigin> origin;
  mutable std::function<void()> import_later;
  void open() const;

  std::string path() const;  // from the scene's root, which is "."

  // The node at a NodePath from here, `..` and `%Unique` included, or null. What follows a colon is ignored.
  // `obstacle` is set if the path leads into an instance that was not read.
  const PlacedNode* find(std::string_view node_path, const Diagnostic** obstacle = nullptr) const;

  // Itself and its descendants, depth first.
  std::vector<const PlacedNode*> all_of_type(std::string_view wanted, bool in_models = false) const;
};

class SceneTree {
 public:
  // A .tscn or .scn, or a glTF or FBX as Godot imports it. The project must outlive the tree.
  SceneTree(Project& project, const std::filesystem::path& file);
  SceneTree(const SceneTree&) = delete;
  SceneTree& operator=(const SceneTree&) = delete;

  const PlacedNode& root() const { return nodes_.front(); }

  // The AnimationTree at the path `part`, or the only one if that is empty. Otherwise an Error lists them.
  const PlacedNode& animation_tree(std::string_view part) const;

 private:
  void unfold(const std::filesystem::path& path, PlacedNode& root);
  void instantiate(const Link& link, PlacedNode& node);
  void apply(const NodeRecord& record, PlacedNode& node, bool beneath_overrides);
  PlacedNode& child(PlacedNode& parent, std::string_view name, const Place& place);

  Project& project_;
  std::filesystem::path file_;
  MemoryBudget budget_;
  std::deque<PlacedNode> nodes_;
  std::vector<const ResourceFile*> unfolding_;
};

}  // namespace posebake::godot
