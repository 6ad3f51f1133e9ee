#pragma once

#include "engines/common/engine_graph.h"
#include "graph/node.h"

namespace posebake {

// One AnimationTree of a Godot 4 scene. Its output is a node with the tree's own name.
EngineGraph read_godot_graph(const EngineRequest& request);

// The node path of each tree that the scene itself makes, or "" if that is its only one.
std::vector<std::string> godot_graphs_in(const EngineRequest& request);

Paths godot_files_behind(const EngineRequest& request);

const std::vector<const NodeType*>& godot_node_types();

}  // namespace posebake
