#pragma once

#include "commands/play/controls.h"

namespace posebake::play {

// The changes of inputs that bring a blend space's axes to a point, or as near as was found, once smoothing has
// settled. An axis may be any expression, so this searches. It changes one number for each axis, and prefers those that
// the graph declares first.
std::vector<InputChange> inputs_for_point(const Graph& graph, Values from, const SpacePlot& space,
                                          std::span<const double> point);

}  // namespace posebake::play
