#pragma once

#include "graph/playback/graph_clip.h"

namespace posebake {

// For `markers: auto`: a marker where each foot lands in the take from `start` to `end`. A clip that makes no steps has
// none. Throws an Error if the skeleton has no feet.
std::vector<Marker> markers_from_contacts(const GraphClip& clip, const Take& take, const Skeleton& skeleton,
                                          double start, double end);

}  // namespace posebake
