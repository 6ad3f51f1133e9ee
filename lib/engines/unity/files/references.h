#pragma once

#include "engines/common/engine_graph.h"

namespace posebake::unity {

// The assets that a controller or a prefab leads to, with their .meta files, and for a controller the prefabs that use
// it. A damaged file has the GUIDs that can still be made out.
Paths referenced_files(const EngineRequest& request);

}  // namespace posebake::unity
