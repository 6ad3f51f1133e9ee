#include "recipe/shared_mixes.h"

#include <utility>

namespace posebake {

bool SharedMixes::add(Operation::Inputs inputs, float* out) {
  if (count_ == 0) {
    if (inputs.size() < 2 || inputs.size() > MixPlan::most_clips) return false;
    clip_count_ = inputs.size();
    clips_ = {};
    for (size_t i = 0; i < clip_count_; ++i) {
      if (inputs[i].clip == nullptr || inputs[i].clip->has_loose_tracks()) return false;
      clips_[i] = inputs[i].clip;
    }
  }
  if (count_ == MixFrame::most || inputs.size() != clip_count_) return false;
  for (size_t i = 0; i < clip_count_; ++i) {
    if (inputs[i].clip != clips_[i] || !(inputs[i].weight > MixPlan::least_weight)) return false;
  }
  inputs_[count_] = inputs.data();
  frames_[count_++].out = out;
  return true;
}

const MixPlan* SharedMixes::find_plan(size_t mixes, const PoseLayout& layout, int width) {
  constexpr size_t mixes_worth_a_plan = 64;
  uint64_t hash = 0;
  for (const Clip* clip : clips_) hash = (hash + reinterpret_cast<uintptr_t>(clip)) * 0x9E3779B97F4A7C15;
  Entry& entry = entries_[hash >> (64 - entry_bits)];
  if (entry.clips != clips_) entry = {clips_};
  entry.mixes += mixes;
  if (!entry.plan && entry.mixes >= mixes_worth_a_plan)
    entry.plan = std::make_unique<MixPlan>(layout, std::span(clips_.data(), clip_count_), width);
  return entry.plan.get();
}

bool SharedMixes::run(const Kernels& kernels, const PoseLayout& layout) {
  constexpr size_t fewest_frames = 4;  // with fewer, the kernel mostly waits
  const size_t count = std::exchange(count_, 0);
  const MixPlan* plan = count < fewest_frames ? nullptr : find_plan(count, layout, kernels.width);
  if (plan == nullptr) return false;

  // Finding the keys waits for memory, and the rest for arithmetic. In loops of their own, the frames' waits overlap.
  for (size_t i = 0; i < clip_count_; ++i) {
    for (size_t frame = 0; frame < count; ++frame) frames_[frame].sources[i].locate(*clips_[i], inputs_[frame][i].time);
  }
  for (size_t frame = 0; frame < count; ++frame) {
    float weight_so_far = 0;
    for (size_t i = 0; i < clip_count_; ++i) {
      MixSource& source = frames_[frame].sources[i];
      source.find_terms();
      source.weigh(inputs_[frame][i].weight, weight_so_far);
    }
  }
  kernels.mix_as_planned(*plan, {frames_.data(), count});
  return true;
}

}  // namespace posebake
