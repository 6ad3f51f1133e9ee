#pragma once

// The instruction sets that kernels are compiled for. Each source file of kernels includes this before Highway.

// Without this, "scalar" would silently be vector code under -march=native and on Arm.
#define HWY_COMPILE_ALL_ATTAINABLE
// The kernels keep vectors in structs, which scalable vectors do not allow; those processors run NEON.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// Highway's one-lane target, not its emulation of four lanes.
#define HWY_BROKEN_EMU128 1
