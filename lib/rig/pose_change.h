#pragma once

#include <functional>
#include <optional>

#include "rig/anatomy.h"

namespace posebake {

// The joint for which a measure is greatest.
struct Farthest {
  int joint = -1;
  double amount = 0;

  void consider(int other, double its_amount) {
    if (its_amount > amount) *this = {other, its_amount};
  }
};

// As a part of the larger one.
double scale_change(const Vec3& a, const Vec3& b);

// A joint that changes more from a loop's end to its start than any does in 1/30 s of the loop.
struct SeamJump {
  enum Kind { turn, shift, growth };  // in degrees, in metres, and as a part of its size

  Kind kind;
  int joint;
  double amount;
  double usual;
};

std::optional<SeamJump> find_seam_jump(const Anatomy& body, double duration,
                                       const std::function<LocalPose(double time)>& pose_at);

}  // namespace posebake
