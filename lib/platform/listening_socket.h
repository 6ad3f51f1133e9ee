#pragma once

#include <cstdint>

namespace posebake {

// Before it is bound: its port can be taken again as soon as it closes, and by nobody until then.
void keep_port_exclusive(intptr_t socket);

}  // namespace posebake
