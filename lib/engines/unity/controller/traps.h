#pragma once

#include "engines/unity/controller/machine.h"

// Ways in which a controller commonly does something other than it seems to.
namespace posebake::unity {

// Adds `any-state-to-self`, `exit-time-misses`, `trigger-stays-set` and `mixed-write-defaults` to the machines' faults.
void find_traps(std::span<Machine* const> machines, const Parameters& parameters);

}  // namespace posebake::unity
