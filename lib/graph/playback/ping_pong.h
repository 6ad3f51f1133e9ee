#pragma once

#include "graph/control.h"

// A clip that plays there and back is a loop of twice its length, whose second half is the first in reverse.
namespace posebake {

inline double ping_pong_time(double in_cycle, double duration) {
  return in_cycle <= duration ? in_cycle : 2 * duration - in_cycle;
}

// Hears the notifies of a stride of that loop. One at an end of the clip fires once as the play turns there.
void listen_to_ping_pong(Control& control, const Node& node, const GraphClip& clip, const Stride& in_cycle);

}  // namespace posebake
