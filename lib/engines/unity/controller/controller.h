#pragma once

#include "engines/common/engine_graph.h"

namespace posebake::unity {

// From an Animator Controller, or an override controller, to a graph of the nodes in ../nodes.
EngineGraph read_controller(const EngineRequest& request);

}  // namespace posebake::unity
