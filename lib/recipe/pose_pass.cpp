#include "recipe/pose_pass.h"

#include <algorithm>
#include <stdexcept>

#include "kernels/mix_source.h"
#include "recipe/blending.h"
#include "recipe/shared_mixes.h"

namespace posebake {

PosePass::PosePass(const Rig& rig, const Kernels& kernels, int active_groups)
    : rig_(rig),
      layout_(rig.layout),
      kernels_(kernels),
      progress_(1),
      at_hand_(progress_.data()),
      nothing_moves_(rig.layout.blocks + rig.layout.groups + rig.layout.mark_groups, -1),
      scratch_(scratch_floats(rig.layout), 0.5F),
      shares_(rig.no_shares()) {
  layout_.active_groups = active_groups;
}

PosePass::PosePass(PosePass&& other) noexcept = default;
PosePass::~PosePass() = default;

inline void PosePass::start(Progress& progress, const Recipe& recipe, const PoseRef& pose, float* out) {
  progress.recipe = &recipe;
  progress.next = 0;
  progress.last = pose.step;
  progress.out = out;
  progress.measurements.clear();
  temporaries_used_ = 0;
  if (pose.step < 0) return copy(pose, out);
  while (progress.results.size() < static_cast<size_t>(pose.step)) progress.results.push_back(rig_.rest);
}

inline void PosePass::prepare_step(Progress& progress) {
  at_hand_ = &progress;
  temporaries_used_ = 0;
  if (!progress.step().operation->keeps_still_channels() && layout_.active_groups < layout_.groups)
    throw std::logic_error("a node promised to keep still channels, and one of its operations does not");
}

inline void PosePass::run_step(Progress& progress) {
  prepare_step(progress);
  const Recipe::Step& step = progress.step();
  step.operation->run(*this, progress.recipe->inputs_of(step), progress.recipe->numbers_of(step), progress.result());
  ++progress.next;
}

void PosePass::evaluate(const Recipe& recipe, const PoseRef& pose, float* out) {
  Progress& progress = progress_[0];
  start(progress, recipe, pose, out);
  while (!progress.is_done()) run_step(progress);
}

// Most recipes open with a mix of clips, and the frames around have the same one.
void PosePass::run_opening_mixes(std::span<Progress> all) {
  if (!shared_mixes_) shared_mixes_ = std::make_unique<SharedMixes>();
  const auto joins = [&](Progress& progress) {
    return !progress.is_done() && progress.step().operation == &pose_mix &&
           shared_mixes_->add(progress.recipe->inputs_of(progress.step()), progress.result());
  };
  while (!all.empty()) {
    size_t count = 0;
    while (count < all.size() && joins(all[count])) ++count;
    if (shared_mixes_->run(kernels_, layout_)) {
      for (Progress& progress : all.first(count)) ++progress.next;
    }
    all = all.subspan(std::max<size_t>(count, 1));
  }
}

// Each recipe runs alone as far as its next batched operation. Those that wait for the same one then share it.
void PosePass::evaluate(std::span<const Job> jobs) {
  if (progress_.size() < jobs.size()) progress_.resize(jobs.size());
  const std::span<Progress> all(progress_.data(), jobs.size());
  for (size_t i = 0; i < jobs.size(); ++i) start(all[i], *jobs[i].recipe, jobs[i].recipe->result, jobs[i].out);
  run_opening_mixes(all);
  while (true) {
    const Operation* shared = nullptr;
    batch_.clear();
    for (Progress& progress : all) {
      while (!progress.is_done() && !progress.step().operation->is_batched()) run_step(progress);
      if (progress.is_done() || batch_.size() == kernels_.frames_at_once) continue;
      if (shared != nullptr && progress.step().operation != shared) continue;
      prepare_step(progress);
      const Recipe::Step& step = progress.step();
      shared = step.operation;
      copy(progress.recipe->inputs_of(step)[0], progress.result());
      batch_.push_back({progress.recipe->numbers_of(step), progress.result(), step.node, &progress.measurements});
      ++progress.next;
    }
    if (shared == nullptr) return;
    static_cast<const BatchedOperation*>(shared)->run_together(*this, batch_);
  }
}

void BatchedOperation::run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const {
  pass.copy(inputs[0], out);
  const Step alone{numbers, out, pass.at_hand_->step().node, &pass.at_hand_->measurements};
  run_together(pass, {&alone, 1});
}

float* PosePass::temporary_pose() {
  if (temporaries_used_ == temporaries_.size()) temporaries_.push_back(rig_.rest);
  return temporaries_[temporaries_used_++].data();
}

const float* PosePass::read(const PoseRef& pose) {
  if (pose.step >= 0) return at_hand_->results[pose.step].data();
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
  if (pose.clip->has_loose_tracks()) kernels_.sample_loose_tracks(*pose.clip, pose.time, out);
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
    source.weigh(input.weight, weight_so_far);
  }
  return {sources_.data(), inputs.size()};
}

void PosePass::mix(std::span<const PoseRef> inputs, MixExtent extent, float* out) {
  kernels_.mix(layout_, sources(inputs), extent, out);
}

}  // namespace posebake
