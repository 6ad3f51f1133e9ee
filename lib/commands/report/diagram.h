#pragma once

#include "graph/graph.h"

namespace posebake {

// The tree of nodes that leads to the output, and beside it each state machine's states and transitions.
std::string graphviz_of(const Graph& graph);

// Warns if Mermaid would refuse a diagram of that size.
std::string mermaid_of(const Graph& graph, Warnings& warnings);

}  // namespace posebake
