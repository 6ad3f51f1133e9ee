#pragma once

#include "engines/unity/files/clip_source.h"
#include "engines/unity/files/figure.h"

namespace posebake::unity {

// Warns of each Based Upon that is not honoured and would move this take of the figure. `root` is the clip's root node
// or the hips, and `body` is null for a Generic clip.
void warn_of_based_upon(const RootSettings& settings, const Take& take, const Figure& figure, int root,
                        const Humanoid* body, Warnings& warnings);

}  // namespace posebake::unity
