#include "kernels/exports.h"

#include "kernels/kernels.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/exports.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/bvh-inl.h"
#include "kernels/euler-inl.h"
#include "kernels/reduction-inl.h"

namespace posebake::HWY_NAMESPACE {

extern const ExportKernels export_table{
    .read_vectors = read_vectors,
    .read_rotations = read_rotations,
    .follow_angles = follow_angles,
    .rotations_of_angles = rotations_of_angles,
    .raise_steepness = raise_steepness,
    .turn_bvh_joint = turn_bvh_joint,
    .move_bvh_joint = move_bvh_joint,
    .compare_joint = compare_joint,
    .slerp_fits = slerp_fits,
    .angles_fit = angles_fit,
};

}  // namespace posebake::HWY_NAMESPACE

#if HWY_ONCE
namespace posebake {

const ExportKernels& best_export_kernels() { return *available_kernels().front().exports; }

}  // namespace posebake
#endif
