#include "recipe/pose_pass.h"

#include <algorithm>

namespace posebake {

PosePass::PosePass(const Rig& rig, const Kernels& kernels)
    : rig_(rig),
      kernels_(kernels),
      nothing_moves_(rig.layout.blocks + rig.layout.groups + rig.layout.mark_groups, -1),
      scratch_(scratch_floats(rig.layout), 0.5F) {}

void PosePass::evaluate(const Recipe& recipe, const PoseRef& pose, float* out) {
  measurements_.clear();
  temporaries_used_ = 0;
  if (pose.step < 0) return copy(pose, out);
  while (results_.size() < static_cast<size_t>(pose.step)) results_.emplace_back(rig_.layout.stride());
  for (int32_t index = 0; index <= pose.step; ++index) {
    const Recipe::Step& step = recipe.steps[index];
    temporaries_used_ = 0;
    step.operation->run(*this, {recipe.inputs.data() + step.first_input, step.inputs},
                        {recipe.numbers.data() + step.first_number, step.numbers},
                        index == pose.step ? out : results_[index].data());
  }
}

float* PosePass::temporary_pose() {
  if (temporaries_used_ == temporaries_.size()) temporaries_.emplace_back(rig_.layout.stride());
  return temporaries_[temporaries_used_++].data();
}

const float* PosePass::read(const PoseRef& pose) {
  if (pose.step >= 0) return results_[pose.step].data();
  if (pose.clip == nullptr) return pose.fixed;
  if (!pose.clip->moves()) return pose.clip->first_pose();
  float* sampled = temporary_pose();
  copy(pose, sampled);
  return sampled;
}

void PosePass::copy(const PoseRef& pose, float* out) {
  if (pose.clip == nullptr || !pose.clip->moves()) {
    std::copy_n(read(pose), rig_.layout.pose_floats(), out);
    return;
  }
  MixSource source;
  source.play(*pose.clip, pose.time);
  kernels_.mix(rig_.layout, {&source, 1}, rig_.layout.groups, out);
  if (pose.clip->has_loose_tracks()) pose.clip->sample_loose_tracks(pose.time, out);
}

void PosePass::mix(std::span<const PoseRef> inputs, int groups, float* out) {
  if (sources_.size() < inputs.size()) sources_.resize(inputs.size());
  float weight_so_far = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const PoseRef& input = inputs[i];
    MixSource& source = sources_[i];
    if (input.clip != nullptr && !input.clip->has_loose_tracks()) {
      source.play(*input.clip, input.time);
    } else {
      source.still = read(input);
      source.offsets = nothing_moves_.data();
      source.groups_at_rest = 0;
    }
    weight_so_far += input.weight;
    source.weight = input.weight;
    source.share = weight_so_far > 0 ? input.weight / weight_so_far : 1;
  }
  kernels_.mix(rig_.layout, {sources_.data(), inputs.size()}, groups, out);
}

}  // namespace posebake
