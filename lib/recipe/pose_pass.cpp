#include "recipe/pose_pass.h"

#include <algorithm>
#include <stdexcept>

namespace posebake {

PosePass::PosePass(const Rig& rig, const Kernels& kernels, int active_groups)
    : rig_(rig),
      layout_(rig.layout),
      kernels_(kernels),
      nothing_moves_(rig.layout.blocks + rig.layout.groups + rig.layout.mark_groups, -1),
      scratch_(scratch_floats(rig.layout), 0.5F),
      shares_(rig.no_shares()) {
  layout_.active_groups = active_groups;
}

void PosePass::evaluate(const Recipe& recipe, const PoseRef& pose, float* out) {
  measurements_.clear();
  temporaries_used_ = 0;
  if (pose.step < 0) return copy(pose, out);
  while (results_.size() < static_cast<size_t>(pose.step)) results_.push_back(rig_.rest);
  for (int32_t index = 0; index <= pose.step; ++index) {
    const Recipe::Step& step = recipe.steps[index];
    temporaries_used_ = 0;
    node_ = step.node;
    if (!step.operation->keeps_still_channels() && layout_.active_groups < layout_.groups)
      throw std::logic_error("a node promised to keep still channels, and one of its operations does not");
    step.operation->run(*this, recipe.inputs_of(step), recipe.numbers_of(step),
                        index == pose.step ? out : results_[index].data());
  }
}

float* PosePass::temporary_pose() {
  if (temporaries_used_ == temporaries_.size()) temporaries_.push_back(rig_.rest);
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
    std::copy_n(read(pose), layout_.active_floats(), out);
    return;
  }
  MixSource source;
  source.play(*pose.clip, pose.time);
  kernels_.mix(layout_, {&source, 1}, {layout_.blocks}, out);
  if (pose.clip->has_loose_tracks()) pose.clip->sample_loose_tracks(pose.time, out);
}

std::span<MixSource> PosePass::sources(std::span<const PoseRef> inputs) {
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
  return {sources_.data(), inputs.size()};
}

void PosePass::mix(std::span<const PoseRef> inputs, MixExtent extent, float* out) {
  kernels_.mix(layout_, sources(inputs), extent, out);
}

}  // namespace posebake
