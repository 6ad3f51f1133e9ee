#pragma once

#include "graph/graph.h"

namespace posebake {

// What a graph takes and has: its inputs, states, nodes and clips. `missing` is what it was loaded without.
std::string graph_as_text(const Graph& graph, const Warnings& missing);
std::string graph_as_json(const Graph& graph, const Warnings& missing);

}  // namespace posebake
