#pragma once

#include <span>

#include "kernels/mix_source.h"

namespace posebake {

// What holds for a mix of some clips on every frame, whatever their times and weights. A run plays the same few clips
// for many frames, so this is worked out once for them all.
struct MixPlan {
  static constexpr size_t most_clips = 4;

  // A plan holds for weights above this, whose products cannot underflow.
  static constexpr float least_weight = 1e-20F;

  // As many neighbouring lanes as an instruction set takes at once, of a rotation block or a group.
  struct Vector {
    int32_t at;                       // in a pose
    int32_t in_key[most_clips] = {};  // for each clip, or -1 if it is not in the keys

    // Of rotations.
    int32_t facts = 0;        // where its own start
    bool has_same = false;    // some joint is still, and alike in all clips
    bool knows_signs = true;  // which of q and -q is the nearer to the sum does not depend on the frame
  };

  // None of the clips has loose tracks.
  MixPlan(const PoseLayout& layout, std::span<const Clip* const> clips, int width);

  size_t clip_count;
  std::vector<Vector> moving_rotations;  // or whose signs are not known
  std::vector<Vector> still_rotations;   // the weights alone change them
  std::vector<Vector> triples;           // of the active groups

  // Where the vectors lie that are still, and alike in all clips.
  std::vector<int32_t> same_rotations, same_triples;

  // For each vector of rotations, a vector of floats for each clip. The first clip's is 0 for a joint that moves, 1 for
  // one that is still, and -1 if it is also alike in all. Another's is -0 where its rotations must be negated to lie on
  // the first one's side.
  Rows facts;

 private:
  void plan_rotations(std::span<const Clip* const> clips, const PoseLayout& layout, int width);
  void plan_groups(std::span<const Clip* const> clips, const PoseLayout& layout, int width);
};

// One frame of a planned mix.
struct MixFrame {
  static constexpr size_t most = 16;  // at once

  MixSource sources[MixPlan::most_clips];  // the plan's clips, in its order
  float* out = nullptr;
};

}  // namespace posebake
