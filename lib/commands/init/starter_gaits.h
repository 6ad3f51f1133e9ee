#pragma once

#include "commands/init/starter_clips.h"

namespace posebake {

// Moves the takes that make a blend space out of `clips.others`, and gives each its place in it.
void choose_gaits(StarterClips& clips);

}  // namespace posebake
