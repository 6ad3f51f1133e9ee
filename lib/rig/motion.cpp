#include "rig/motion.h"

#include <algorithm>
#include <optional>

#include "rig/legs.h"

namespace posebake {
namespace {

// One kind of change over a take, at the channel where it is largest.
struct Swing {
  double still;  // no more than this is noise
  double reach = 0;
  double step = 0;
  double seam = 0;

  // A loop may leave out its last frame, so its seam may be one step; but not most of all that it does.
  bool closes() const { return seam <= still * 10 || (seam <= step * 1.001 && seam <= reach / 2); }
};

struct Sampling {
  double duration;
  int steps;

  // Returns whether the track moves. `gap` measures how far apart two of its values are.
  template <class Gap>
  bool add(const Track& track, Swing& swing, Gap gap, bool has_seam = true) const {
    if (track.empty() || track.constant()) return false;
    const Track::Value first = track.at(0);
    Track::Value before = first;
    double reach = 0;
    for (int step = 1; step <= steps; ++step) {
      const Track::Value now = track.at(duration * step / steps);
      reach = std::max(reach, gap(first, now));
      if (has_seam) swing.step = std::max(swing.step, gap(before, now));
      before = now;
    }
    swing.reach = std::max(swing.reach, reach);
    if (has_seam) swing.seam = std::max(swing.seam, gap(first, before));
    return reach > swing.still;
  }
};

// The root joint of most of the body, its legs included, that ends up somewhere else on the ground.
void find_travel(const Take& take, const Skeleton& skeleton, double size, TakeMotion& motion) {
  const std::vector<ModelJoint> start = to_model_space(skeleton, take.pose_at(0, skeleton));
  const std::vector<ModelJoint> end = to_model_space(skeleton, take.pose_at(take.duration, skeleton));
  int largest = 0;
  std::optional<Legs> legs;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const Track& own = take.joints[joint].translation;
    const Vec3 moved = end[joint].position() - start[joint].position();
    const bool slides = !own.empty() && length(to_vec3(own.at(take.duration)) - to_vec3(own.at(0))) > 1e-5;
    if (!slides || length(scaled(moved, {1, 0, 1})) < 0.1 * size) continue;
    const int branch = skeleton.branch_end(joint) - joint;
    if (branch <= largest || branch * 3 < skeleton.size()) continue;
    if (!legs) legs = find_legs(skeleton);
    const auto carries = [&](int ankle) { return hangs_from(skeleton, ankle, joint); };
    if (!std::ranges::all_of(legs->ankles, carries)) continue;
    largest = branch;
    motion.carrier = joint;
    motion.travel = moved;
  }
}

}  // namespace

void BoundingBox::add(const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    least[axis] = empty ? point[axis] : std::min(least[axis], point[axis]);
    most[axis] = empty ? point[axis] : std::max(most[axis], point[axis]);
  }
  empty = false;
}

BoundingBox joint_bounds(const Skeleton& skeleton) {
  BoundingBox bounds;
  for (const ModelJoint& joint : to_model_space(skeleton, skeleton.rest_pose())) bounds.add(joint.position());
  return bounds;
}

double first_key_time(const Take& take) {
  std::optional<double> first;
  const auto note = [&](const Track& track) {
    if (!track.empty() && !track.constant()) first = std::min(first.value_or(track.times[0]), track.times[0]);
  };
  for (const JointTracks& tracks : take.joints) {
    for (const Track* track : {&tracks.translation, &tracks.rotation, &tracks.scale}) note(*track);
  }
  for (const Track& curve : take.curves) note(curve);
  return std::max(first.value_or(0), 0.0);
}

TakeMotion measure_motion(const Take& take, const Skeleton& skeleton) {
  constexpr double most_steps = 3000;
  const Vec3 extent = joint_bounds(skeleton).size();
  const double size = std::max({extent.x, extent.y, extent.z, 0.01});
  TakeMotion motion;
  find_travel(take, skeleton, size, motion);

  const Sampling sampling{take.duration, static_cast<int>(std::clamp(std::round(take.duration * 30), 1.0, most_steps))};
  const std::vector<ModelJoint> rest = to_model_space(skeleton, skeleton.rest_pose());
  const auto apart = [](const Track::Value& a, const Track::Value& b) { return length(to_vec3(a) - to_vec3(b)); };
  const auto turned = [](const Track::Value& a, const Track::Value& b) {
    return angle_between(to_quat(a), to_quat(b));
  };
  Swing turns{0.1}, shifts{0.001 * size}, others{0.001};
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const JointTracks& tracks = take.joints[joint];
    const int parent = skeleton.joints[joint].parent;
    const Affine above = parent < 0 ? Affine{} : rest[parent].matrix;
    const auto shifted = [&](const Track::Value& a, const Track::Value& b) {
      return length(above.direction(to_vec3(a) - to_vec3(b)));
    };
    // Beside the carrier, helpers such as IK targets travel too.
    const bool carried = joint > motion.carrier && motion.carrier >= 0 && joint < skeleton.branch_end(motion.carrier);
    const bool slides = sampling.add(tracks.translation, shifts, shifted, motion.carrier < 0 || carried);
    const bool rotates = sampling.add(tracks.rotation, turns, turned);
    const bool grows = sampling.add(tracks.scale, others, apart);
    motion.moving_joints += slides || rotates || grows ? 1 : 0;
  }
  for (const Track& curve : take.curves) motion.moving_curves += sampling.add(curve, others, apart) ? 1 : 0;
  motion.moves = motion.moving_joints + motion.moving_curves > 0;
  motion.loops = motion.moves && turns.closes() && shifts.closes() && others.closes();
  motion.widest_turn = turns.reach;
  return motion;
}

}  // namespace posebake
