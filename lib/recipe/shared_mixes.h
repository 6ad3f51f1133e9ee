#pragma once

#include <array>
#include <memory>

#include "kernels/kernels.h"
#include "kernels/mix_plan.h"
#include "recipe/recipe.h"

namespace posebake {

// Mixes of clips that neighbouring frames have in common, as those of a blend space or a crossfade. It gathers such
// frames, and keeps the plans of the mixes that it has lately met.
class SharedMixes {
 public:
  // Takes a mix that `run` may do, and returns true, if it is of a few clips, and of the same as those before it.
  bool add(Operation::Inputs inputs, float* out);

  // Does the mixes that were added, or returns false: a plan costs as much as many mixes, so it is made only for clips
  // that have been mixed for a while. Either way they are forgotten.
  bool run(const Kernels& kernels, const PoseLayout& layout);

 private:
  using Clips = std::array<const Clip*, MixPlan::most_clips>;

  static constexpr int entry_bits = 6;

  struct Entry {
    Clips clips{};
    size_t mixes = 0;
    std::unique_ptr<MixPlan> plan = {};
  };

  const MixPlan* find_plan(size_t mixes, const PoseLayout& layout, int width);

  Clips clips_{};
  size_t clip_count_ = 0;
  size_t count_ = 0;
  std::array<const PoseRef*, MixFrame::most> inputs_{};
  std::array<MixFrame, MixFrame::most> frames_;
  std::array<Entry, 1 << entry_bits> entries_;
};

}  // namespace posebake
