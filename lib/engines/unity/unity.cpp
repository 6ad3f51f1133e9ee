#include "engines/unity/unity.h"

#include "engines/unity/controller/controller.h"
#include "engines/unity/files/references.h"
#include "engines/unity/nodes/animator.h"
#include "engines/unity/nodes/layer.h"

namespace posebake {

EngineGraph read_unity_graph(const EngineRequest& request) { return unity::read_controller(request); }

Paths unity_files_behind(const EngineRequest& request) { return unity::referenced_files(request); }

std::vector<const NodeType*> unity_node_types() {
  return {&unity::animator_node, &unity::layer_node, &unity::synced_layer_node, &unity::state_node};
}

}  // namespace posebake
