#pragma once

#include "reduction/key_reduction.h"

// Picks the keys of one channel, in O(n log n).
namespace posebake {

// For translations, scales and curves, which stay within `allowed` of every sample.
KeptFrames thin_linear(const Samples& samples, double allowed);

// No point at distance 1 strays further than `allowed`. Rotations are slerped if `as_angles` is null.
KeptFrames thin_rotations(const Samples& samples, double allowed, const EulerChannel* as_angles,
                          const ExportKernels& kernels);

RotationTrack track_of(const Samples& samples, const ExportKernels& kernels);

}  // namespace posebake
