#pragma once

#include <span>
#include <vector>

#include "math/vector.h"

// When feet are on the ground, and how far they slide on it. All paths are in model space, with +Y up.
namespace posebake {

// A character's measures in metres, in proportion to which all limits stand.
struct Stature {
  double leg_length = 1;
  double size = 1;  // its longest side

  // How far above its standing height a joint still touches the ground.
  double contact_height() const { return 0.015 * size; }

  // A body that ends nearer than this to where it started plays in place.
  double least_travel() const { return 0.1 * size; }
};

inline Vec3 on_ground(const Vec3& v) { return {v.x, 0, v.z}; }

// What an ankle or a toe does from one frame to the next.
struct FootStep {
  Vec3 over_ground;
  bool is_low = false;  // on both frames
};

// The joint that the body stands on, or -1. A foot may skim the ground as it swings, or pivot on its toe, so this is
// the stillest of the low joints that do not overtake the body. What it moves is the step's slide.
int find_support(std::span<const FootStep> steps, const Vec3& body_step);

// The share of the body's travel with which its support usually goes along: 0 for feet that grip, 1 for a statue that
// is pushed, and below 0 for feet that outrun the body.
class Slip {
 public:
  // Feet that are animated by eye slip by less.
  static constexpr double allowed = 0.2;

  void add(const FootStep& support, const Vec3& body_step);
  size_t steps() const { return shares_.size(); }
  double usual() const;

 private:
  std::vector<double> shares_;
};

// An ankle or a toe through time.
struct FootPath {
  std::vector<Vec3> positions;
  double standing_height = 0;
  int foot = 0;
};

struct Contacts {
  Vec3 travel_velocity;  // of the hips, from start to end; zero for a clip that plays in place
  Vec3 ground_velocity;  // how the ground passes under a gait in place; zero for any other clip

  // From each time to the next:
  std::vector<int> support;                // the path that the body stands on, or -1
  std::vector<std::vector<bool>> planted;  // for each foot

  double slip = 0;  // the usual Slip, if the body moves
  bool feet_take_turns = false;

  // Of the body over the ground.
  Vec3 velocity() const { return travel_velocity - ground_velocity; }
};

Contacts find_contacts(std::span<const double> times, std::span<const FootPath> paths, std::span<const Vec3> hips,
                       const Stature& stature);

// The metres that the support moves over the ground in one step, and in all. The contacts may be those of another
// character's feet, with the ground's velocity scaled.
double slide_in_step(std::span<const double> times, std::span<const FootPath> paths, const Contacts& contacts,
                     size_t step);
double measure_slide(std::span<const double> times, std::span<const FootPath> paths, const Contacts& contacts);

}  // namespace posebake
