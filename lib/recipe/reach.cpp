#include "recipe/reach.h"

#include <fmt/core.h>

#include <algorithm>

namespace posebake {
namespace {

template <class Chain>
void solve_chain(const Chain& chain, void (*Kernels::*solver)(const Chain&, const ReachBatch&), const char* unit,
                 const PosePass& pass, std::span<const BatchedOperation::Step> steps) {
  ReachFrame frames[ReachBatch::most_frames];
  for (size_t i = 0; i < steps.size(); ++i) frames[i] = {steps[i].numbers.as<ReachGoal>(), steps[i].pose};
  // One frame is quicker without vectors.
  const Kernels& kernels = steps.size() > 1 ? pass.kernels() : available_kernels().back();
  (kernels.*solver)(chain, {pass.layout(), pass.rig().parents, {frames, steps.size()}, pass.measures});
  for (size_t i = 0; pass.measures && i < steps.size(); ++i)
    steps[i].measurements->push_back({steps[i].node, "miss", frames[i].miss, unit});
}

// `chain` is from the root down.
JointOrigin bent_by(const std::vector<int>& chain, double weight, int joint, const Skeleton& skeleton) {
  JointOrigin origin{{{0, 1, joint}}};
  for (const int link : chain) {
    if (joint < link || joint >= skeleton.branch_end(link)) continue;
    origin.note = fmt::format("then turns {}{} with weight {:.4g}", skeleton.joints[link].name,
                              link == joint ? "" : ", which carries it,", weight);
  }
  return origin;
}

}  // namespace

void LookAt::run_together(const PosePass& pass, std::span<const Step> steps) const {
  solve_chain<LookAtChain>(*this, &Kernels::look_at, "degrees", pass, steps);
}

JointOrigin LookAt::origin_of(int joint, const Rig& rig, Inputs /*inputs*/, Numbers numbers) const {
  std::vector<int> chain(links.size());
  std::transform(links.begin(), links.end(), chain.begin(), [](const Link& link) { return link.joint; });
  return bent_by(chain, numbers.as<ReachGoal>().weight, joint, rig.skeleton);
}

void ReachChain::run_together(const PosePass& pass, std::span<const Step> steps) const {
  solve_chain<IkChain>(*this, &Kernels::reach, "m", pass, steps);
}

JointOrigin ReachChain::origin_of(int joint, const Rig& rig, Inputs /*inputs*/, Numbers numbers) const {
  return bent_by(joints, numbers.as<ReachGoal>().weight, joint, rig.skeleton);
}

}  // namespace posebake
