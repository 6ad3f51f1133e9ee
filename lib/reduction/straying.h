#pragma once

#include "reduction/key_reduction.h"

namespace posebake {

// The furthest, on any frame and in model space, that playing only the `kept` keys moves a joint, or a point that is
// its `skin_offsets` along one of its axes.
double furthest_stray(const KeySource& source, std::span<const KeptJointFrames> kept,
                      std::span<const double> skin_offsets);

}  // namespace posebake
