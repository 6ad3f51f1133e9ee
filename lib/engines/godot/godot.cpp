#include "engines/godot/godot.h"

#include <fmt/core.h>

#include "engines/godot/files/links.h"
#include "engines/godot/nodes/tree_node.h"
#include "engines/godot/tree/tree_writer.h"

namespace posebake {

EngineGraph read_godot_graph(const EngineRequest& request) {
  godot::Project project(request.file, request.search_paths, request.import);
  const godot::SceneTree scene(project, request.file);
  const godot::PlacedNode& tree = scene.animation_tree(request.part);
  const godot::Character character = read_character(project, tree, request.skeleton);
  godot::Library library(character);
  godot::AdvanceExpressions expressions;
  std::optional<godot::TreeWriter> writer(std::in_place, project, tree, library, expressions);
  if (expressions.is_stale()) writer.emplace(project, tree, library, expressions);

  EngineGraph graph{
      .files = project.files, .absent = project.absent, .warnings = project.warnings, .missing = project.missing};
  graph.warnings.insert(graph.warnings.end(), writer->warnings.begin(), writer->warnings.end());
  MapWriter top(tree.place), document(tree.place);
  top.text("type", "godot.tree").add("root", writer->root);
  library.write_mixing(tree, top, graph.warnings);
  library.write_sources(request.file, tree.place, document, graph);
  // Nodes and clips share their names.
  const bool is_taken = tree.name == "rest" || character.find_clip(tree.name) != nullptr;
  const std::string name = is_taken ? tree.name + "~tree" : tree.name;
  graph.document = document.add("inputs", writer->inputs.value())
                       .add("nodes", MapWriter(tree.place).define(name, top.value()).value())
                       .text("output", name)
                       .value();
  return graph;
}

std::vector<std::string> godot_graphs_in(const EngineRequest& request) {
  godot::Project project(request.file, request.search_paths, request.import);
  std::vector<std::string> paths;
  for (const godot::NodeRecord& node : project.file(request.file).nodes) {
    if (node.type != "AnimationTree") continue;
    paths.push_back(node.parent.empty()  ? "."
                    : node.parent == "." ? node.name
                                         : fmt::format("{}/{}", node.parent, node.name));
  }
  if (paths.size() != 1) return paths;
  const godot::SceneTree scene(project, request.file);
  if (scene.root().all_of_type("AnimationTree").size() + (paths[0] == "." ? 1 : 0) == 1) paths[0].clear();
  return paths;
}

Paths godot_files_behind(const EngineRequest& request) {
  godot::Project project(request.file, request.search_paths, request.import);
  return godot::linked_files(project, request.file);
}

const std::vector<const NodeType*>& godot_node_types() { return godot::tree_node_types(); }

}  // namespace posebake
