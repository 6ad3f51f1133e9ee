#include "engines/godot/files/scene_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/path_text.h"
#include "base/text.h"

namespace posebake::godot {
namespace {

const PlacedNode* named(const std::map<std::string, PlacedNode*, std::less<>>& nodes, std::string_view name) {
  const auto found = nodes.find(name);
  return found == nodes.end() ? nullptr : found->second;
}

const PlacedNode* step_from(const PlacedNode& node, std::string_view name) {
  if (name.empty() || name == ".") return &node;
  if (name == "..") return node.parent;
  if (!name.starts_with('%')) return named(node.children, name);
  const PlacedNode* own = named(node.unique_nodes, name.substr(1));
  return own || !node.owner ? own : named(node.owner->unique_nodes, name.substr(1));
}

void collect_of_type(const PlacedNode& node, std::string_view type, bool in_models,
                     std::vector<const PlacedNode*>& found) {
  if (in_models) node.open();
  if (node.type == type) found.push_back(&node);
  for (const auto& child : node.children) collect_of_type(*child.second, type, in_models, found);
}

}  // namespace

void PlacedNode::open() const {
  if (import_later) std::exchange(import_later, nullptr)();
}

std::string PlacedNode::path() const {
  if (!parent) return ".";
  return parent->parent ? fmt::format("{}/{}", parent->path(), name) : name;
}

const PlacedNode* PlacedNode::find(std::string_view node_path, const Diagnostic** obstacle) const {
  if (node_path.empty() || node_path.starts_with('/')) return nullptr;
  const PlacedNode* node = this;
  const auto enter = [&] {
    if (node) node->open();
    if (node && node->unread && obstacle) *obstacle = &*node->unread;
  };
  enter();
  for (const std::string_view step : split(node_path.substr(0, node_path.find(':')), '/')) {
    if (obstacle && step == "..") *obstacle = nullptr;
    if (node) node = step_from(*node, step);
    enter();
  }
  return node;
}

std::vector<const PlacedNode*> PlacedNode::all_of_type(std::string_view wanted, bool in_models) const {
  std::vector<const PlacedNode*> found;
  collect_of_type(*this, wanted, in_models, found);
  return found;
}

SceneTree::SceneTree(Project& project, const std::filesystem::path& file)
    : project_(project), file_(file), budget_(Place::of_file(file.string()), "the scene and its instances") {
  unfold(file, nodes_.emplace_back());
}

PlacedNode& SceneTree::child(PlacedNode& parent, std::string_view name, const Place& place) {
  if (const auto known = parent.children.find(name); known != parent.children.end()) return *known->second;
  int depth = 0;
  for (const PlacedNode* above = &parent; above; above = above->parent) ++depth;
  if (depth > limits::nesting || std::ssize(nodes_) >= limits::graph_nodes) {
    throw Error(place,
                fmt::format("with its instances, the scene is past the limit of {} nodes, or of {} deep",
                            limits::graph_nodes, limits::nesting),
                "name the character's own scene");
  }
  budget_.spend(2, name.size());
  PlacedNode& node = nodes_.emplace_back();
  node.name = name;
  node.parent = &parent;
  node.place = place;
  return *(parent.children[node.name] = &node);
}

void SceneTree::instantiate(const Link& link, PlacedNode& node) {
  const std::optional<std::filesystem::path> path = project_.find(link);
  if (!path) {
    node.unread = project_.not_found(link);
    return;
  }
  // A file that has nothing to do with the character must not stop the run.
  node.import_later = [this, &node, scene = *path] {
    try {
      project_.file(scene);
    } catch (const Error& error) {
      if (error.fault() != Fault::input) throw;
      node.unread = error.diagnostic();
      return;
    }
    unfold(scene, node);
  };
  if (!is_model(*path)) node.open();
}

void SceneTree::apply(const NodeRecord& record, PlacedNode& node, bool beneath_overrides) {
  if (!record.type.empty()) node.type = record.type;
  if (!record.type.empty() || !node.place.file) node.place = record.place;
  budget_.spend(1, record.type.size() + sizeof(PlacedNode));
  for (const auto& [name, value] : record.properties.all()) {
    budget_.spend(2, name.size() + sizeof(Variant::Entry));
    if (!beneath_overrides || !node.properties.find(name)) node.properties.set(name, value);
  }
  if (node.owner && node.properties.boolean("unique_name_in_owner", false)) node.owner->unique_nodes[node.name] = &node;
}

void SceneTree::unfold(const std::filesystem::path& path, PlacedNode& root) {
  const ResourceFile& file = project_.file(path);
  const Place whole = Place::of_file(path.string());
  if (file.nodes.empty()) throw Error(whole, "this is a resource, not a scene", "name the .tscn that uses it");
  if (std::count(unfolding_.begin(), unfolding_.end(), &file) > 0)
    throw Error(whole, "this scene is, or holds, an instance of itself", "Godot cannot open it either: remove one");
  if (std::ssize(unfolding_) >= limits::nesting)
    throw Error(whole, fmt::format("instances nest past the limit of {}", limits::nesting));
  unfolding_.push_back(&file);
  if (file.origin) root.origin = file.origin;
  for (const NodeRecord& record : file.nodes) {
    PlacedNode* node = &root;
    if (&record != file.nodes.data()) {
      if (record.parent.empty()) throw Error(record.place, "a second node has no parent", "a scene has one root");
      for (const std::string_view step : split(record.parent, '/')) {
        if (step != ".") node = &child(*node, step, record.place);
      }
      node = &child(*node, record.name, record.place);
      if (!record.type.empty() || !record.instance.is_nil()) node->owner = &root;
    } else if (root.name.empty()) {
      root.name = record.name;
    }
    if (!record.instance.is_nil()) instantiate(record.instance.link(), *node);
    apply(record, *node, is_model(path));
  }
  unfolding_.pop_back();
}

const PlacedNode& SceneTree::animation_tree(std::string_view part) const {
  const std::vector<const PlacedNode*> trees = root().all_of_type("AnimationTree");
  if (part.empty() && trees.size() == 1) return *trees[0];
  if (const PlacedNode* node = root().find(part); node && node->type == "AnimationTree") return *node;
  const Place whole = Place::of_file(file_.string());
  if (trees.empty()) {
    const auto lost =
        std::find_if(nodes_.begin(), nodes_.end(), [](const auto& node) { return node.unread.has_value(); });
    throw Error(whole, "this scene has no AnimationTree",
                lost == nodes_.end()
                    ? "name the scene that has the character's tree"
                    : fmt::format("it may be in the instance {}, which could not be read", lost->path()));
  }
  std::vector<std::string> paths;
  paths.reserve(trees.size());
  for (const PlacedNode* tree : trees) paths.push_back(tree->path());
  if (!part.empty())
    throw Error(whole, fmt::format("no AnimationTree is at \"{}\"", shortened(part)), suggestion(part, paths, "trees"));
  throw Error(whole, fmt::format("this scene has several AnimationTrees: {}", listed(paths)),
              fmt::format("choose one, as in {}#{}", path_text(file_), paths[0]));
}

}  // namespace posebake::godot
