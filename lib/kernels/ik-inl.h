// Two-bone IK and FABRIK, with a frame in each lane. Each moves the points of a chain, keeping the first one and the
// distances between neighbours; then the joints turn to them. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_IK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_IK_INL_H
#undef POSEBAKE_KERNELS_IK_INL_H
#else
#define POSEBAKE_KERNELS_IK_INL_H
#endif

#include "kernels/joint_path-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// The part of `offset` at a right angle to a unit vector.
POSEBAKE_INLINE Vec3s across(const Vec3s& offset, const Vec3s& line) { return offset - line * dot(offset, line); }

struct Bend {
  Vec3s middle, end;
};

// Where two bones lie when their far end is as near to `goal` as it can be, bent toward `hint`.
inline Bend bend(const Vec3s& root, const Doubles& upper, const Doubles& lower, const Vec3s& goal, const Vec3s& hint,
                 const Vec3s& fallback) {
  Vec3s line = normalized(goal - root);
  if (any(is_zero(line)))
    line = choose(is_zero(line), choose(length(hint - root) > 0, perpendicular(hint - root), Vec3s{0, 0, 1}), line);
  const Doubles span = clamp(length(goal - root), abs(upper - lower), upper + lower), tiny = 1e-6 * (upper + lower);
  Vec3s side = across(hint - root, line);
  Flags is_straight = length(side) < tiny;
  if (any(is_straight)) {
    side = choose(is_straight, across(fallback - root, line), side);
    is_straight = length(side) < tiny;
  }
  side = normalized(side);
  if (any(is_straight)) side = choose(is_straight, perpendicular(line), side);
  const Doubles along = choose(span > negligible, (upper * upper - lower * lower + span * span) / (2 * span), 0);
  return {root + line * along + side * sqrt(max(0, upper * upper - along * along)), root + line * span};
}

inline void place_two_bones(const Vec3s& goal, const Vec3s* pole, Vec3s* points) {
  const Vec3s root = points[0];
  const Vec3s swung = root + rotate(rotation_between(points[2] - root, goal - root), points[1] - root);
  const Bend bent =
      bend(root, length(points[1] - root), length(points[2] - points[1]), goal, pole != nullptr ? *pole : swung, swung);
  points[1] = bent.middle;
  points[2] = bent.end;
}

inline Vec3s at_distance(const Vec3s& from, const Vec3s& toward, const Doubles& distance) {
  const Vec3s heading = normalized(toward - from);
  return from + choose(is_zero(heading), Vec3s{0, 1, 0}, heading) * distance;
}

// The sweeps crawl near full stretch and stall on a straight chain. So finish exactly: put each joint, as near to
// where it is as can be, at a distance from the goal that the bones below it can span.
inline void finish_fabrik(const Vec3s& goal, const Flags& open, const Doubles* lengths, size_t bones, Vec3s* points) {
  // Of the bones below each. Each sum runs from the top down, since its rounding is part of the pose's bits.
  const auto totals = room_for<Doubles>(bones), longests = room_for<Doubles>(bones);
  for (size_t i = bones; i-- > 0;) {
    totals[i] = 0;
    longests[i] = i + 1 == bones ? Doubles(0) : max(longests[i + 1], lengths[i + 1]);
  }
  for (size_t below = 1; below < bones; ++below) {
    const Doubles bone = lengths[below];
    for (size_t i = 0; i < below; ++i) totals[i] = totals[i] + bone;
  }
  for (size_t i = 0; i < bones; ++i) {
    const Vec3s next = at_distance(points[i], points[i + 1], lengths[i]);
    const Doubles apart = length(goal - points[i]);
    Doubles gap = clamp(length(goal - next), min(totals[i], max(0, 2 * longests[i] - totals[i])), totals[i]);
    gap = clamp(gap, abs(apart - lengths[i]), apart + lengths[i]);
    points[i + 1] = choose(open, bend(points[i], lengths[i], gap, goal, next, next).middle, points[i + 1]);
  }
}

inline void place_by_fabrik(const IkChain& chain, const Vec3s& goal, Vec3s* points) {
  const size_t bones = chain.joints.size() - 1;
  const auto lengths = room_for<Doubles>(bones);
  for (size_t i = 0; i < bones; ++i) lengths[i] = length(points[i + 1] - points[i]);
  for (int round = 0; round < chain.iterations; ++round) {
    const Flags open = length(points[bones] - goal) > chain.tolerance;
    if (!any(open)) break;
    points[bones] = choose(open, goal, points[bones]);
    for (size_t i = bones; i-- > 1;)
      points[i] = choose(open, at_distance(points[i + 1], points[i], lengths[i]), points[i]);
    for (size_t i = 0; i < bones; ++i)
      points[i + 1] = choose(open, at_distance(points[i], points[i + 1], lengths[i]), points[i + 1]);
  }
  const Flags open = !(length(points[bones] - goal) <= chain.tolerance);
  if (any(open)) finish_fabrik(goal, open, lengths.get(), bones, points);
}

inline void turn_to_points(JointPath& path, std::span<const int> depths, const Vec3s* points) {
  const auto turn = [&](int depth, const Quats& by) HWY_ATTR { path.set_rotation(depth, path.turned(depth, by)); };

  // The chain swings as a whole first, so that an elbow stays a hinge and no bone is twisted on its way.
  const Vec3s root = points[0], line = normalized(points[depths.size() - 1] - root);
  turn(depths[0], rotation_between(path.position(depths.back()) - root, line));
  const Vec3s bent = across(path.position(depths[1]) - root, line), wanted = across(points[1] - root, line);
  if (const Flags has_plane = length(bent) > 1e-4 && length(wanted) > 1e-4; any(has_plane)) {
    const Quats roll = axis_angle(line, atan2(dot(cross(bent, wanted), line), dot(bent, wanted)));
    path.set_rotation(depths[0], choose(has_plane, path.turned(depths[0], roll), path.rotation(depths[0])));
  }
  for (size_t link = 0; link + 1 < depths.size(); ++link) {
    const Vec3s pivot = path.position(depths[link]);
    turn(depths[link], rotation_between(path.position(depths[link + 1]) - pivot, points[link + 1] - pivot));
  }
}

inline void solve_ik(const IkChain& chain, const ReachBatch& batch) {
  const ReachGoals goals = goals_of(batch);
  const Vec3s goal = in_model_space(chain.target, goals.target, batch);
  JointPath path(batch, chain.joints.back());
  const int tip = path.tip();
  const Quats tip_was = path.model_rotation(tip);
  std::vector<int> depths(chain.joints.size());
  const auto points = room_for<Vec3s>(depths.size());
  for (size_t link = 0; link < depths.size(); ++link) {
    depths[link] = path.depth_of(chain.joints[link]);
    points[link] = path.position(depths[link]);
  }
  if (chain.solver == IkChain::Solver::fabrik) {
    place_by_fabrik(chain, goal, points.get());
  } else {
    const Vec3s pole = in_model_space(chain.pole.value_or(Anchor{}), goals.pole, batch);
    place_two_bones(goal, chain.pole ? &pole : nullptr, points.get());
  }
  turn_to_points(path, depths, points.get());
  if (chain.keep_tip_rotation) path.set_rotation(tip, path.turned(tip, tip_was * inverse(path.model_rotation(tip))));
  for (const int depth : depths) path.finish(depth, goals.weight);
  if (batch.measures) report_misses(length(path.position(tip) - goal), batch);
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
