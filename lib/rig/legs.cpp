#include "rig/legs.h"

#include "rig/anatomy.h"
#include "rig/motion.h"

namespace posebake {
namespace {

bool moves_with_hips(const Humanoid& body, int joint) {
  while (joint >= 0 && joint != body.hips) joint = body.carriers[joint];
  return joint >= 0;
}

Legs legs_of_humanoid(const Skeleton& skeleton, const Humanoid& body) {
  Legs legs{.hips = body.hips, .stature = stature_of(body), .is_humanoid = true};
  legs.in_body.reserve(skeleton.joints.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) legs.in_body.push_back(moves_with_hips(body, joint));
  if (body.up != Vec3{0, 1, 0}) return legs;
  for (const BodySide side : both_sides) {
    const int ankle = legs.ankles.emplace_back(body.legs[side].end);
    for (int joint = ankle; joint < skeleton.branch_end(ankle); ++joint) {
      const double above_ankle = body.neutral[joint].position().y - body.neutral[ankle].position().y;
      if (above_ankle > 0) continue;
      legs.joints.push_back({joint, side, body.ankle_height + above_ankle});
      legs.floor = std::min(legs.floor, body.ankle_height + above_ankle);
    }
  }
  // A height that only a take shows is no floor's, since that take may be sunk; unless the origin is at the hips.
  if (body.neutral_from == Humanoid::Neutral::rebuilt && legs.floor > -body.leg_length / 2) legs.floor = 0;
  return legs;
}

// The deepest joint that carries all the feet or, with none, nearly all joints; or above it, the first off the ground.
int hips_of_creature(const Anatomy& anatomy) {
  const Skeleton& skeleton = anatomy.skeleton;
  int hips = -1;
  for (int joint = 0; joint < skeleton.size() && (hips < 0 || skeleton.joints[joint].parent >= 0); ++joint) {
    const int end = skeleton.branch_end(joint);
    const bool carries = anatomy.feet.empty() ? end - joint > std::max(0.85 * skeleton.size(), 1.0)
                                              : joint < anatomy.feet.front() && anatomy.feet.back() < end;
    if (!carries) continue;
    hips = joint;
    if (anatomy.rest[joint].position().y > 0.1 * anatomy.size) break;
  }
  return hips;
}

Legs legs_of_creature(const Skeleton& skeleton) {
  const Anatomy anatomy(skeleton);
  Legs legs{.hips = hips_of_creature(anatomy), .stature = {0.1 * anatomy.size, anatomy.size}};
  legs.in_body.assign(skeleton.joints.size(), legs.hips < 0);
  if (legs.hips < 0) return legs;
  std::fill(legs.in_body.begin() + legs.hips, legs.in_body.begin() + skeleton.branch_end(legs.hips), true);
  for (const int joint : anatomy.feet) {
    if (legs.ankles.empty() || !hangs_from(skeleton, joint, legs.ankles.back())) legs.ankles.push_back(joint);
    legs.joints.push_back({joint, static_cast<int>(legs.ankles.size()) - 1, anatomy.soles[joint]});
    legs.floor = std::min(legs.floor, anatomy.soles[joint]);
  }
  for (const int joint : anatomy.legs)
    legs.stature.leg_length = std::max(legs.stature.leg_length, anatomy.rest[joint].position().y - legs.floor);
  return legs;
}

}  // namespace

Stature stature_of(const Humanoid& body) {
  BoundingBox box;
  for (int joint = 0; joint < static_cast<int>(body.neutral.size()); ++joint) {
    if (moves_with_hips(body, joint)) box.add(body.neutral[joint].position());
  }
  return {body.leg_length, largest_part(box.size())};
}

Legs find_legs(const Skeleton& skeleton, const HumanoidHints& hints) {
  const std::optional<Humanoid> body = read_humanoid(skeleton, hints).humanoid;
  Legs legs = body ? legs_of_humanoid(skeleton, *body) : legs_of_creature(skeleton);
  std::vector<bool> needed(skeleton.joints.size());
  const auto need = [&](int joint) {
    for (; joint >= 0 && !needed[joint]; joint = skeleton.joints[joint].parent) needed[joint] = true;
  };
  need(legs.hips);
  for (const Legs::FootJoint& each : legs.joints) need(each.joint);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    if (needed[joint]) legs.chain.push_back(joint);
  }
  return legs;
}

}  // namespace posebake
