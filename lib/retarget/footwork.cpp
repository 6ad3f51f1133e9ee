#include "retarget/footwork.h"

#include "rig/legs.h"
#include "rig/neutral_pose.h"

namespace posebake {
namespace {

// In lengths of the leg.
constexpr double easing_distance = 0.25;  // of a foot's travel, to each side, over which its offset is averaged
constexpr double swing_height = 0.3;      // above which a foot has nothing to do with the ground
constexpr double swing_speed = 1;         // a second

double fraction_of(double value, double whole) { return std::clamp(value / whole, 0.0, 1.0); }

// One foot of the source, at the target's size, with what the target's own body adds.
struct FootSamples {
  std::vector<Vec3> hip_offsets;  // from the source's hip joint to the target's
  std::vector<Vec3> own_bones;    // the target's ankle to toes, turned as the source's foot is
};

// Each value becomes the mean of those within `radius` of its place along a path.
std::vector<Vec3> averaged_along(const std::vector<Vec3>& values, const std::vector<double>& places, double radius) {
  std::vector<Vec3> sums(values.size()), means = values;
  for (size_t i = 1; i < values.size(); ++i) {
    sums[i] = sums[i - 1] + (values[i - 1] + values[i]) * ((places[i] - places[i - 1]) / 2);
  }
  const auto sum_up_to = [&](double place, size_t& i) {
    while (i + 2 < places.size() && places[i + 1] <= place) ++i;
    const double part = place - places[i], span = places[i + 1] - places[i];
    return sums[i] + lerp(values[i], values[i + 1], span > 0 ? part / span / 2 : 0) * part;
  };
  size_t behind = 0, ahead = 0;
  for (size_t i = 0; i < values.size() && places.back() > 0; ++i) {
    const double from = std::max(places[i] - radius, 0.0), to = std::min(places[i] + radius, places.back());
    means[i] = (sum_up_to(to, ahead) - sum_up_to(from, behind)) / (to - from);
  }
  return means;
}

class FootPlanner {
 public:
  FootPlanner(std::span<const double> times, const FootPath& ankle, const FootPath& toes, const FootSamples& samples,
              double leg_length)
      : times_(times),
        ankle_(ankle),
        toes_(toes),
        samples_(samples),
        leg_(leg_length),
        travelled_(times.size()),
        rolled_(times.size()),
        speeds_(times.size()) {}

  std::vector<Footwork::Step> plan(const Vec3& ground_velocity, double ankle_height, const Vec3& own_bone) {
    follow_pivot(ground_velocity);
    const std::vector<Vec3> offsets = find_offsets();
    std::vector<Footwork::Step> steps;
    steps.reserve(times_.size());
    for (size_t i = 0; i < times_.size(); ++i) {
      const double raised = ankle_.positions[i].y - ankle_.standing_height;
      const double clearance = std::min(raised, toes_.positions[i].y - toes_.standing_height);
      const double airborne = fraction_of(clearance, swing_height * leg_);
      // On its toes, a longer foot lifts the ankle higher.
      const double on_own_toes = clearance + std::max(0.0, own_bone.y - samples_.own_bones[i].y);
      const double height = on_own_toes + (raised + offsets[i].y - on_own_toes) * airborne;
      Vec3 place = on_ground(ankle_.positions[i] + offsets[i]);
      place.y = ankle_height + std::max(height, std::min(on_own_toes, on_own_toes - clearance));
      steps.push_back({place, 1 - airborne * fraction_of(speeds_[i], swing_speed * leg_)});
    }
    return steps;
  }

 private:
  // What the target's ankle must add to the source's for their toes to meet.
  Vec3 toe_offset(size_t i) const {
    return on_ground(toes_.positions[i] - ankle_.positions[i] - samples_.own_bones[i]);
  }

  // A foot pivots on whichever of its ankle and toes is stiller.
  void follow_pivot(const Vec3& ground_velocity) {
    for (size_t i = 1; i < times_.size(); ++i) {
      const double seconds = times_[i] - times_[i - 1];
      const auto moved = [&](const FootPath& path) {
        return length(path.positions[i] - path.positions[i - 1] - ground_velocity * seconds);
      };
      const double ankle = moved(ankle_), toes = moved(toes_), least = std::min(ankle, toes);
      const double on_toes = ankle > toes ? 1 - toes / ankle : 0;
      rolled_[i] = rolled_[i - 1] + (toe_offset(i) - toe_offset(i - 1)) * on_toes;
      travelled_[i] = travelled_[i - 1] + least + 1e-5 * leg_ * seconds;
      speeds_[i] = seconds > 0 ? least / seconds : speeds_[i - 1];
    }
    // The two ends of a loop must agree.
    if (times_.size() > 1) speeds_.front() = speeds_.back() = std::min(speeds_[1], speeds_.back());
  }

  std::vector<Vec3> find_offsets() const {
    const std::vector<Vec3>& wanted = samples_.hip_offsets;
    std::vector<Vec3> offsets(times_.size());
    for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = wanted[i] - rolled_[i];
    offsets = averaged_along(offsets, travelled_, easing_distance * leg_);
    for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = offsets[i] + rolled_[i];
    const double mismatch = length(wanted.front() - wanted.back()) +
                            length(toe_offset(0) - toe_offset(offsets.size() - 1)) +
                            std::abs(ankle_.positions.front().y - ankle_.positions.back().y);
    if (mismatch > 0.02 * leg_ || travelled_.back() == 0) return offsets;
    const Vec3 seam = offsets.front() - offsets.back();
    for (size_t i = 0; i < offsets.size(); ++i)
      offsets[i] = offsets[i] + seam * (travelled_[i] / travelled_.back() - 0.5);
    return offsets;
  }

  std::span<const double> times_;
  const FootPath &ankle_, &toes_;
  const FootSamples& samples_;
  double leg_;
  std::vector<double> travelled_;  // by the pivot
  std::vector<Vec3> rolled_;       // how far pivoting on the toes has moved the ankle's offset
  std::vector<double> speeds_;     // of the pivot
};

}  // namespace

double target_ankle_height(const RigPairing& pairing) {
  const Humanoid& body = *pairing.target.body;
  const bool knows_better = pairing.same_proportions && body.neutral_from == Humanoid::Neutral::rebuilt;
  return knows_better ? pairing.source.body->ankle_height * pairing.scale : body.ankle_height;
}

Vec3 foot_bone(const NeutralRig& rig, BodySide side) {
  const Limb& leg = rig.body->legs[side];
  return leg.tip < 0 ? Vec3{} : rig.at(leg.tip) - rig.at(leg.end);
}

Footwork plan_footwork(const Take& take, std::span<const double> times, const RigPairing& pairing,
                       const Quat& to_result_axes) {
  const Humanoid &ours = *pairing.target.body, &theirs = *pairing.source.body;
  const double scale = pairing.scale;
  const int pelvis = theirs.pelvis < 0 ? theirs.hips : theirs.pelvis;
  const auto& [left, right] = theirs.legs;
  SourceMotion source(take, pairing.source, to_result_axes,
                      {pelvis, left.upper, left.end, left.tip, right.upper, right.end, right.tip});

  std::array<FootPath, 4> paths;
  std::array<FootSamples, 2> samples;
  std::array<Vec3, 2> hips;
  for (const BodySide side : both_sides) {
    hips[side] = pairing.target.at(ours.legs[side].upper) - between_hips(ours, pairing.target.neutral);
    paths[2 * size_t{side}].standing_height = theirs.ankle_height * scale;
    paths[2 * size_t{side} + 1].standing_height = (theirs.ankle_height + foot_bone(pairing.source, side).y) * scale;
    paths[2 * size_t{side}].foot = paths[2 * size_t{side} + 1].foot = side;
  }
  std::vector<Vec3> centres;
  centres.reserve(times.size());
  for (size_t frame = 0; frame < times.size(); ++frame) {
    source.pose(times, frame);
    const Vec3 centre = (source.at(left.upper) + source.at(right.upper)) / 2;
    centres.push_back(centre * scale);
    for (const BodySide side : both_sides) {
      const Limb& leg = theirs.legs[side];
      paths[2 * size_t{side}].positions.push_back(source.at(leg.end) * scale);
      paths[2 * size_t{side} + 1].positions.push_back(source.at(leg.tip < 0 ? leg.end : leg.tip) * scale);
      samples[side].hip_offsets.push_back(rotate(source.turn(pelvis), hips[side]) -
                                          (source.at(leg.upper) - centre) * scale);
      samples[side].own_bones.push_back(rotate(source.turn(leg.end), foot_bone(pairing.target, side)));
    }
  }
  const Stature stature{ours.leg_length, stature_of(theirs).size * scale};
  Footwork footwork{{}, find_contacts(times, paths, centres, stature)};
  footwork.source_slide = measure_slide(times, paths, footwork.contacts);
  for (const BodySide side : both_sides) {
    FootPlanner planner(times, paths[2 * size_t{side}], paths[2 * size_t{side} + 1], samples[side], ours.leg_length);
    footwork.steps[side] =
        planner.plan(footwork.contacts.ground_velocity, target_ankle_height(pairing), foot_bone(pairing.target, side));
  }
  return footwork;
}

}  // namespace posebake
