#pragma once

#include "graph/node.h"

namespace posebake::unity {

// A whole controller: its layers, each over the result of those before it.
extern const NodeType animator_node;

}  // namespace posebake::unity
