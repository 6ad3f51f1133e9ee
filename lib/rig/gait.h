#pragma once

#include "rig/legs.h"

namespace posebake {

// How a clip's feet and hips move over the ground.
struct Gait {
  struct Interval {
    double start, end;
  };
  struct Landing {
    int foot;
    double time;
  };

  std::vector<double> times;    // from 0, at the clip's start
  std::vector<FootPath> paths;  // of the legs' `joints`
  std::vector<Vec3> hips;
  Contacts contacts;

  // When the foot is on the ground.
  std::vector<Interval> contacts_of(size_t foot) const;

  // Where each stride of the first two feet begins, in order of time. A contact that a loop's seam cuts in two counts
  // once, and a scuff not at all. Empty unless the feet take turns.
  std::vector<Landing> landings(bool loops) const;
};

// Fills in the legs' `chain`, in a pose that starts as the rest pose.
using LegPoser = std::function<void(double time, std::vector<Transform>& pose)>;

// Samples about `rate` times a second, or at a whole fraction of a rate that is over 60.
Gait measure_gait(const Skeleton& skeleton, const Legs& legs, double duration, double rate, const LegPoser& pose_at);

// The same for a take from `start` to `end`. With no rate, it is sampled as often as it has keys.
Gait measure_gait(const Skeleton& skeleton, const Legs& legs, const Take& take, double start, double end,
                  std::optional<double> rate = {});

// How many even steps to sample a duration in, at a rate. Hours are sampled more thinly.
int steps_in(double duration, double rate);

}  // namespace posebake
