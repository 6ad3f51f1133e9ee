#pragma once

#include "graph/graph.h"
#include "run/schedule.h"

namespace posebake {

// The frames of so many cycles of the output's heaviest player, whatever duration the timeline has. A loop is retimed
// so that they end on a frame. Throws an Error if an input changes; warns if the last frame will not be the first.
Schedule schedule_of_cycles(const Graph& graph, Timeline timeline, const Value& cycles, Warnings& warnings);

}  // namespace posebake
