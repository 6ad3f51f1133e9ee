#pragma once

#include "engines/unity/files/character.h"
#include "engines/unity/files/figure.h"

namespace posebake::unity {

// An AvatarMask's, or those of the mask in a clip's import settings, whose keys are spelt otherwise. A figure that
// plays Humanoid clips has a `body`.
MaskWeights mask_weights(const Property& mask, const Figure& figure, const Humanoid* body);

}  // namespace posebake::unity
