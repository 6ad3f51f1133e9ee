#include "motions.h"

namespace posebake::mannequin {
namespace {

// The left foot lands at phase 0 and the right at one half.
struct Gait {
  const char* name;
  Vec3 velocity;
  double period;
  double planted;     // the part of the cycle that a foot is down
  double half_width;  // of the track
  double stagger;     // how far the left foot's track lies ahead of the right's
  double trail;       // how far behind the hips the middle of a step lies
  double lift;
  double lift_peak;  // within the swing
  double heel_on_landing;
  double heel_on_leaving;
  double crouch;
  double bounce;
  double lowest;  // the phase at which the hips are
  double lean;
};

constexpr std::array<Gait, 5> all_gaits{{
    {"walk", {0, 0, 1.4}, 1, 0.58, 0.085, 0, 0.05, 0.055, 0.4, -16, 42, 0.022, 0.04, 0.02, 0},
    {"run", {0, 0, 4}, 2.0 / 3, 0.3, 0.07, 0, 0.11, 0.3, 0.36, -6, 56, 0.055, 0.065, 0.13, 11},
    {"walk_back", {0, 0, -1}, 0.9, 0.6, 0.1, 0, 0.06, 0.06, 0.5, 26, -10, 0.035, 0.025, 0.04, 2},
    {"strafe_left", {1, 0, 0}, 0.6, 0.55, 0.225, 0.07, 0, 0.075, 0.5, 10, 16, 0.07, 0.025, 0.15, 2},
    {"strafe_right", {-1, 0, 0}, 0.6, 0.55, 0.225, 0.07, 0, 0.075, 0.5, 10, 16, 0.07, 0.025, 0.15, 2},
}};

// `landing` is the phase at which this foot comes down.
Foot stepping(const Gait& gait, const Side& side, double phase, double landing) {
  const double cycle = std::floor(phase - landing), own = phase - landing - cycle, leaving = gait.planted;
  const double strides = cycle + landing + leaving / 2 + eased(own, {{leaving, 0}, {1, 1}});
  Foot foot{gait.velocity * gait.period * strides, -5 * side.x};
  foot.ground = foot.ground + Vec3{gait.half_width * side.x, 0, gait.stagger * side.x - gait.trail};

  // Leaves and meets the ground with some speed, so that the foot is clear of it before it travels.
  const double swing = (own - leaving) / (1 - leaving);
  const double arc = swing < gait.lift_peak ? swing / gait.lift_peak : (1 - swing) / (1 - gait.lift_peak);
  if (swing > 0) foot.ground.y = gait.lift * math::sin(90 * arc);

  foot.heel = eased(own, {{0, gait.heel_on_landing},
                          {0.2 * leaving, 0},
                          {0.45 * leaving, 0},
                          {leaving + 0.08, gait.heel_on_leaving * 1.15},
                          {0.97, gait.heel_on_landing}});
  return foot;
}

// At phase 0 the hips are level, so that an upright gait starts with the upper body of the still stance.
Stance moving(const Gait& gait, double time) {
  const double phase = time / gait.period;
  Stance stance;
  stance.root = gait.velocity * time;
  stance.left_foot = stepping(gait, left, phase, 0);
  stance.right_foot = stepping(gait, right, phase, 0.5);
  stance.hips = {0.014 * wave(phase), -gait.crouch - gait.bounce * (1 - swell(2 * (phase - gait.lowest))), 0};
  stance.hips_turn = turn(-gait.lean, 4 * wave(phase), 2.5 * wave(phase));
  stance.chest = turn(-gait.lean, -2 * wave(phase)) * stance.chest;
  stance.butt.y -= 0.006 * wave(2 * phase);
  return stance;
}

}  // namespace

std::vector<Motion> gaits() {
  std::vector<Motion> motions;
  motions.reserve(all_gaits.size());
  for (const Gait& gait : all_gaits) {
    // Twice the other takes' keys: between keys a leg's turns are interpolated, which lets the foot drift.
    motions.push_back({gait.name, gait.period, [&gait](double time) { return moving(gait, time); }, 60});
  }
  return motions;
}

}  // namespace posebake::mannequin
