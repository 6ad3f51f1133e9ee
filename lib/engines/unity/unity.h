#pragma once

#include "engines/common/engine_graph.h"
#include "graph/node.h"

namespace posebake {

// Of a .controller or an .overrideController.
EngineGraph read_unity_graph(const EngineRequest& request);

Paths unity_files_behind(const EngineRequest& request);

std::vector<const NodeType*> unity_node_types();

}  // namespace posebake
