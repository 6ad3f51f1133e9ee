#pragma once

#include "rig/clip.h"

namespace posebake {

// One input of a mix: a clip between two of its keys, or a finished pose.
struct MixSource {
  const float* still = nullptr;      // a whole pose, read wherever `offsets` is -1
  const int32_t* offsets = nullptr;  // as Clip::offsets
  uint64_t groups_at_rest = 0;       // as Clip::groups_at_rest
  const float* from = nullptr;
  const float* to = nullptr;
  float fraction = 0;
  float weight = 1;
  float share = 1;  // of the weights up to and including this one

  // Slerp's weights as polynomials in the keys' closeness: from * (1 + leaving) + to * arriving. Their constant terms
  // are -fraction and fraction, so a joint whose two keys are equal keeps its bits.
  float terms[3][2] = {};  // for each power, leaving and arriving

  bool is_on_key() const { return from == to; }

  void play(const Clip& clip, double time) {
    locate(clip, time);
    find_terms();
  }

  void weigh(float own_weight, float& weight_so_far) {
    weight = own_weight;
    weight_so_far += weight;
    share = weight_so_far > 0 ? weight / weight_so_far : 1;
  }

  // The two halves of `play`.
  void locate(const Clip& clip, double time) {
    still = clip.first_pose();
    offsets = clip.offsets();
    groups_at_rest = clip.groups_at_rest();
    const Clip::Position position = clip.locate(time);
    from = position.from;
    to = position.to;
    fraction = position.fraction;
  }

  // The series of sin(t * arc) / sin(arc) in cos(arc) - 1; each term follows from the one before.
  void find_terms() {
    const float parts[2] = {1 - fraction, fraction};
    for (int side = 0; side < 2; ++side) {
      const float t = parts[side];
      terms[0][side] = t * ((t * t - 1) * (1.0F / 3));
      terms[1][side] = terms[0][side] * ((t * t - 4) * (1.0F / 10));
      terms[2][side] = terms[1][side] * ((t * t - 9) * (1.0F / 21));
    }
  }
};

}  // namespace posebake
