#pragma once

#include <functional>

#include "commands/explore/stage.h"

namespace posebake::exploring {

// The tick by which a script has shown what it is kept for, or -1 if it does not.
using Shows = std::function<int64_t(const Script&)>;

// Removes keys until none can go, and rounds the values of the rest. The script must show it to begin with.
Script shrunk(const Stage& stage, Script script, const Shows& shows);

// Turns keys into constants from the start, where that changes nothing.
Script hoisted(Script script, const Shows& shows);

// Waits before each key where it can, so that fades finish and a person can follow the result.
Script paced(const Stage& stage, Script script, const Shows& shows);

}  // namespace posebake::exploring
