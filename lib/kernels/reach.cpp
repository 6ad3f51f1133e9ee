// Look-at and IK take as long to compile as all the other kernels, so they have a file of their own.
#include "kernels/reach.h"

#include <algorithm>
#include <memory>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reach.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/ik-inl.h"
#include "kernels/look_at-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

static_assert(double_lanes <= ReachBatch::most_frames);

void look_at(const LookAtChain& chain, const ReachBatch& batch) { solve_look_at(chain, batch); }
void reach(const IkChain& chain, const ReachBatch& batch) { solve_ik(chain, batch); }

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
