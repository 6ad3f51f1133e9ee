#include "rig/neutral_pose.h"

#include <algorithm>

#include "math/facing.h"
#include "rig/limb_samples.h"

namespace posebake {
namespace {

constexpr Vec3 leftward{1, 0, 0}, ahead{0, 0, 1};

Vec3 bone_in(const ModelPose& pose, int from, int to) { return pose[to].position() - pose[from].position(); }
Vec3 across_hips(const Humanoid& body, const ModelPose& pose) {
  return bone_in(pose, body.legs[right_side].upper, body.legs[left_side].upper);
}
Vec3 torso_of(const Humanoid& body, const ModelPose& pose) {
  return between_shoulders(body, pose) - between_hips(body, pose);
}
Vec3 legs_of(const Humanoid& body, const ModelPose& pose) {
  return bone_in(pose, body.legs[0].upper, body.legs[0].end) + bone_in(pose, body.legs[1].upper, body.legs[1].end);
}
Vec3 without(const Vec3& v, const Vec3& unit_axis) { return v - unit_axis * dot(v, unit_axis); }

double bend_of(const Limb& limb, const ModelPose& pose) {
  return limb.middle < 0 ? 0
                         : angle_between(bone_in(pose, limb.upper, limb.middle), bone_in(pose, limb.middle, limb.end));
}

// Head up and feet down along +Y, in any stride.
bool is_upright(const Humanoid& body, const ModelPose& pose) {
  return angle_between(torso_of(body, pose), up_axis) < 50 && angle_between(legs_of(body, pose), -up_axis) < 75;
}

// A rest pose may lie along another axis than its takes do, so a take must agree with it.
Vec3 find_up(const Humanoid& body, const ModelPose& rest, const LimbSamples& limbs) {
  const std::vector<ModelPose>& samples = limbs.poses;
  Vec3 in_motion;
  for (const ModelPose& pose : samples) in_motion = in_motion + torso_of(limbs.body, pose) - legs_of(limbs.body, pose);
  const Vec3 at_rest = nearest_model_axis(torso_of(body, rest) - legs_of(body, rest));
  if (is_standing(body, rest)) return samples.empty() || nearest_model_axis(in_motion) == at_rest ? at_rest : up_axis;
  const bool stands_on_z = !samples.empty() && !is_upright(body, rest) && angle_between(in_motion, ahead) < 25 &&
                           between_hips(limbs.body, samples[0]).z > 0.5 * body.leg_length;
  return stands_on_z ? ahead : up_axis;
}

Vec3 find_forward(const Humanoid& body, const ModelPose& rest) {
  const bool says =
      is_standing(body, rest) ? angle_between(torso_of(body, rest), body.up) < 45 : is_upright(body, rest);
  const Vec3 facing = cross(across_hips(body, rest), body.up);
  return says && length(facing) > 0 ? nearest_model_axis(facing) : rotate(rotation_between(up_axis, body.up), ahead);
}

// How a foot lies in the poses where it is lowest.
struct Footing {
  Vec3 up_in_foot;
  double ankle_height;
};

std::optional<Footing> find_footing(const Humanoid& body, const Limb& leg, const std::vector<ModelPose>& samples) {
  const auto height = [&](const ModelPose* pose, int joint) { return dot((*pose)[joint].position(), body.up); };
  const auto level = [&](const ModelPose* pose) {
    return height(pose, leg.end) + height(pose, leg.tip < 0 ? leg.end : leg.tip);
  };
  std::vector<const ModelPose*> low;
  for (const ModelPose& pose : samples) {
    const Vec3 shin = bone_in(pose, leg.middle < 0 ? leg.upper : leg.middle, leg.end);
    if (angle_between(shin, -body.up) < 45) low.push_back(&pose);
  }
  if (low.empty()) return std::nullopt;
  std::stable_sort(low.begin(), low.end(), [&](const ModelPose* a, const ModelPose* b) { return level(a) < level(b); });
  // The very lowest may be a glitch of the capture.
  const double limit = level(low[low.size() / 20]) + 0.02 * body.leg_length;
  std::erase_if(low, [&](const ModelPose* pose) { return level(pose) > limit; });
  Footing footing{{}, height(low[low.size() / 2], leg.end)};
  for (const ModelPose* pose : low)
    footing.up_in_foot = footing.up_in_foot + rotate(inverse((*pose)[leg.end].rotation), body.up);
  // Well above the origin it is a floor only if the foot stays on it for long.
  const double foot = leg.tip < 0 ? 0.2 * body.leg_length : length(bone_in(samples[0], leg.end, leg.tip));
  const bool is_high = footing.ankle_height > 0.75 * foot + 0.1 * body.leg_length;
  const bool stays = samples.size() == most_pose_samples && low.size() * 8 > most_pose_samples;
  return is_high && !stays ? std::nullopt : std::optional(footing);
}

ModelPose mean_pose(const Skeleton& skeleton, const std::vector<ModelPose>& samples) {
  std::vector<Transform> mean = pose_in_parents(skeleton, samples[0]);
  for (size_t i = 1; i < samples.size(); ++i) {
    const std::vector<Transform> local = pose_in_parents(skeleton, samples[i]);
    for (size_t joint = 0; joint < mean.size(); ++joint) {
      mean[joint].rotation = mean[joint].rotation + beside(local[joint].rotation, mean[joint].rotation);
    }
  }
  for (Transform& local : mean) local.rotation = normalized(local.rotation);
  return pose_in_model(skeleton, mean);
}

// Brings a pose to the T pose, from the hips outwards. One that stands keeps its torso, shoulders and the pitch of its
// feet, which are the character's own. Of any other, only the bones' directions in their joints are trusted.
class Straightener {
 public:
  Straightener(const Humanoid& body, ModelPose& pose, const LimbSamples& samples)
      : body_(body), pose_(pose), samples_(samples), rebuilds_(body.neutral_from == Humanoid::Neutral::rebuilt) {}

  void straighten_torso() {
    const Vec3 across = across_hips(body_, pose_);
    if (!rebuilds_)
      return turn(body_.hips, turn_onto(nearest_model_axis(torso_of(body_, pose_)), across, up_axis, leftward));
    std::vector<int> column = body_.spine;
    column.push_back(body_.chest);
    column.insert(column.end(), body_.neck.begin(), body_.neck.end());
    if (body_.head >= 0) column.push_back(body_.head);
    turn(body_.hips, turn_onto(across, rise_from(between_hips(body_, pose_), column, 0), leftward, up_axis));
    // Most rigs give each joint of the spine an axis that points sideways. If the hips have one, go by those.
    const bool has_side_axes = angle_between(own_axis_near(body_.hips, leftward), leftward) < 3;
    for (size_t i = 0; i < column.size(); ++i) {
      const int joint = column[i];
      const Vec3 rise = rise_from(pose_[joint].position(), column, i + 1);
      if (rise != Vec3{}) turn(joint, rotation_between(rise, up_axis));
      if (has_side_axes) {
        turn(joint, turn_onto(own_axis_near(joint, leftward), rise == Vec3{} ? own_axis_near(joint, up_axis) : up_axis,
                              leftward, up_axis));
      } else if (joint == body_.chest) {
        const auto start = [&](const Limb& arm) { return arm.girdle < 0 ? arm.upper : arm.girdle; };
        twist(joint, up_axis, bone_in(pose_, start(body_.arms[right_side]), start(body_.arms[left_side])), leftward);
      }
    }
    level_shoulders();
  }

  void straighten_arm(BodySide side) {
    const Limb& arm = body_.arms[side];
    const Vec3 outward = side == left_side ? leftward : -leftward;
    straighten_limb(arm, samples_.body.arms[side], outward, ahead);
    const Fingers& fingers = body_.fingers[side];
    std::vector<Vec3> knuckles;
    for (size_t i = 1; i < fingers.size(); ++i) {
      if (!fingers[i].joints.empty()) knuckles.push_back(bone_in(pose_, arm.end, fingers[i].joints[0]));
    }
    if (knuckles.empty() && arm.tip < 0) return;
    const Vec3 line = knuckles.empty() ? bone_in(pose_, arm.end, arm.tip) : knuckles.front() + knuckles.back();
    Vec3 thumbward = knuckles.size() > 1 ? knuckles.front() - knuckles.back() : Vec3{};
    if (thumbward == Vec3{} && rebuilds_ && !fingers[0].joints.empty())
      thumbward = bone_in(pose_, arm.end, fingers[0].joints[0]);
    // A lone index finger is off the hand's line, so a pose that stands knows better.
    const Quat swing = knuckles.size() == 1 && !rebuilds_ ? Quat{} : rotation_between(line, outward);
    turn(arm.end, swing);
    twist(rebuilds_ || arm.middle < 0 ? arm.end : arm.middle, outward, rotate(swing, thumbward), ahead);
  }

  void straighten_leg(BodySide side, const std::optional<Footing>& footing) {
    const Limb& leg = body_.legs[side];
    const Quat as_it_stood = pose_[leg.end].rotation;
    const bool stood_flat = !rebuilds_ && angle_between(bone_in(pose_, leg.upper, leg.end), -up_axis) < 14;
    straighten_limb(leg, samples_.body.legs[side], -up_axis, -ahead);
    if (footing) {
      turn(leg.end, rotation_between(rotate(pose_[leg.end].rotation, footing->up_in_foot), up_axis));
    } else if (stood_flat) {
      turn(leg.end, as_it_stood * inverse(pose_[leg.end].rotation));
    } else if (rebuilds_ && leg.tip >= 0) {
      turn(leg.end, rotation_between(bone_in(pose_, leg.end, leg.tip), {0, -1, 2}));
    }
    if (leg.tip < 0) return;
    twist(leg.end, up_axis, bone_in(pose_, leg.end, leg.tip), ahead);
    const int nail = leg.tip + 1;
    if (rebuilds_ && nail < static_cast<int>(pose_.size()) && body_.carriers[nail] == leg.tip) {
      const Vec3 toes = bone_in(pose_, leg.tip, nail);
      turn(leg.tip, rotation_between(toes, {toes.x, 0, std::abs(toes.z)}));
    }
  }

 private:
  void turn(int joint, const Quat& by) { turn_branch(pose_, body_.carriers, joint, by); }

  // About `axis`, until `from` points as `to` does. A direction that lies along the axis says nothing.
  void twist(int joint, const Vec3& axis, const Vec3& from, const Vec3& to) {
    if (length(without(from, axis)) > 0.1 * length(from)) turn(joint, turn_onto(axis, from, axis, to));
  }

  Vec3 own_axis_near(int joint, const Vec3& direction) const {
    const Quat& rotation = pose_[joint].rotation;
    return rotate(rotation, nearest_model_axis(rotate(inverse(rotation), direction)));
  }

  // To the first joint of the column, from `next` on, that is clear of `start`.
  Vec3 rise_from(const Vec3& start, const std::vector<int>& column, size_t next) const {
    for (; next < column.size(); ++next) {
      const Vec3 rise = pose_[column[next]].position() - start;
      if (length(rise) > 0.04 * body_.leg_length) return rise;
    }
    return {};
  }

  void level_shoulders() {
    const auto& [left, right] = body_.arms;
    if (left.girdle < 0 || right.girdle < 0) return;
    const Vec3 ours = bone_in(pose_, left.girdle, left.upper), theirs = bone_in(pose_, right.girdle, right.upper);
    const Vec3 mean{ours.x - theirs.x, ours.y + theirs.y, ours.z + theirs.z};
    turn(left.girdle, rotation_between(ours, mean));
    turn(right.girdle, rotation_between(theirs, {-mean.x, mean.y, mean.z}));
  }

  // The way that the lower bone leaves the line of the upper one, in the upper joint's axes.
  Vec3 fold_in(const Limb& limb, const ModelPose& pose) const {
    if (bend_of(limb, pose) < 15) return {};
    const Vec3 fold =
        without(normalized(bone_in(pose, limb.middle, limb.end)), normalized(bone_in(pose, limb.upper, limb.middle)));
    return rotate(inverse(pose[limb.upper].rotation), fold);
  }

  void straighten_limb(const Limb& limb, const Limb& as_sampled, const Vec3& along, const Vec3& folds_towards) {
    if (limb.middle < 0) return turn(limb.upper, rotation_between(bone_in(pose_, limb.upper, limb.end), along));
    Vec3 fold = fold_in(limb, pose_);
    if (rebuilds_) {
      for (const ModelPose& pose : samples_.poses) fold = fold + fold_in(as_sampled, pose);
    }
    turn(limb.upper, rotation_between(bone_in(pose_, limb.upper, limb.middle), along));
    fold = rotate(pose_[limb.upper].rotation, fold);
    // In a pose that stands, a bend in quite another direction is the character's shape and not its hinge.
    if (rebuilds_ || angle_between(fold, folds_towards) < 75) twist(limb.upper, along, fold, folds_towards);
    turn(limb.middle, rotation_between(bone_in(pose_, limb.middle, limb.end), along));
  }

  const Humanoid& body_;
  ModelPose& pose_;
  const LimbSamples& samples_;
  bool rebuilds_;
};

// Of a pose that stands, if it stands on the plane through the origin.
std::optional<double> standing_ankle_height(const Humanoid& body, const ModelPose& pose) {
  const Vec3 up = nearest_model_axis(torso_of(body, pose));
  const Limb& leg = body.legs[left_side];
  const double ankle = dot(pose[leg.end].position(), up),
               lowest = leg.tip < 0 ? ankle : dot(pose[leg.tip].position(), up);
  const bool on_ground = lowest > -0.05 * body.leg_length && lowest < (leg.tip < 0 ? 0.45 : 0.2) * body.leg_length;
  return on_ground ? std::optional(ankle) : std::nullopt;
}

// What is not part of the body goes back to rest.
void place_over_origin(Humanoid& body, const ModelPose& rest, double ankle_height) {
  Vec3 shift = -between_hips(body, body.neutral);
  shift.y =
      ankle_height - (body.neutral[body.legs[0].end].position().y + body.neutral[body.legs[1].end].position().y) / 2;
  for (int joint = 0; joint < static_cast<int>(body.neutral.size()); ++joint) {
    int above = joint;
    while (above >= 0 && above != body.hips) above = body.carriers[above];
    body.neutral[joint].matrix.origin = body.neutral[joint].position() + shift;
    if (above < 0) body.neutral[joint] = rest[joint];
  }
}

}  // namespace

Vec3 nearest_model_axis(const Vec3& direction) {
  const double most = largest_part(direction);
  const int axis = std::abs(direction.z) == most ? 2 : std::abs(direction.y) == most ? 1 : 0;
  Vec3 nearest;
  nearest[axis] = direction[axis] < 0 ? -1 : 1;
  return nearest;
}

Quat turn_onto(const Vec3& primary, const Vec3& secondary, const Vec3& to_primary, const Vec3& to_secondary) {
  const Quat swing = rotation_between(primary, to_primary);
  const Vec3 axis = normalized(to_primary), from = without(rotate(swing, secondary), axis),
             to = without(to_secondary, axis);
  return axis_angle(axis, math::atan2(dot(cross(from, to), axis), dot(from, to))) * swing;
}

void turn_branch(ModelPose& pose, const std::vector<int>& carriers, int joint, const Quat& turn) {
  const Vec3 pivot = pose[joint].position();
  std::vector<bool> carried(pose.size());
  carried[joint] = true;
  // A carrier nearly always comes before what it carries, and then one pass finds all.
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < pose.size(); ++i) {
      if (!carried[i] && carriers[i] >= 0 && carried[carriers[i]]) carried[i] = grew = true;
    }
  }
  for (size_t i = 0; i < pose.size(); ++i) {
    if (carried[i]) pose[i].turn_about(pivot, turn);
  }
}

Vec3 between_hips(const Humanoid& body, const ModelPose& pose) {
  return (pose[body.legs[0].upper].position() + pose[body.legs[1].upper].position()) / 2;
}

Vec3 between_shoulders(const Humanoid& body, const ModelPose& pose) {
  return (pose[body.arms[0].upper].position() + pose[body.arms[1].upper].position()) / 2;
}

bool is_symmetric(const Humanoid& body, const ModelPose& pose) {
  const Vec3 across = normalized(across_hips(body, pose)), centre = between_hips(body, pose);
  for (const std::array<Limb, 2>* limbs : {&body.arms, &body.legs}) {
    for (const int Limb::*part : {&Limb::upper, &Limb::middle, &Limb::end}) {
      const int left = (*limbs)[left_side].*part, right = (*limbs)[right_side].*part;
      if (left < 0 || right < 0) continue;
      const Vec3 image = pose[left].position() - across * (2 * dot(pose[left].position() - centre, across));
      if (length(image - pose[right].position()) > 0.08 * body.leg_length) return false;
    }
  }
  return true;
}

bool is_standing(const Humanoid& body, const ModelPose& pose) {
  const Vec3 torso = torso_of(body, pose), up = nearest_model_axis(torso);
  return is_symmetric(body, pose) && angle_between(torso, up) < 20 && angle_between(legs_of(body, pose), -up) < 15 &&
         bend_of(body.legs[0], pose) < 45 && bend_of(body.arms[0], pose) < 100;
}

void find_neutral_pose(Humanoid& body, const Skeleton& skeleton, const ModelPose& rest, const HumanoidHints& hints) {
  ModelPose pose = rest;
  if (!is_standing(body, rest)) {
    std::optional<ModelPose> bound = hints.bind_pose ? posed_as_bound(skeleton, hints.bind_pose()) : std::nullopt;
    body.neutral_from = Humanoid::Neutral::rebuilt;
    if (bound && is_standing(body, *bound)) {
      body.neutral_from = Humanoid::Neutral::bind_pose;
      pose = std::move(*bound);
    }
  }
  const bool rebuilds = body.neutral_from == Humanoid::Neutral::rebuilt;
  const std::optional<double> standing = rebuilds ? std::nullopt : standing_ankle_height(body, pose);
  const bool rest_says_all = standing && angle_between(torso_of(body, rest), up_axis) < 45;
  LimbSamples samples(skeleton, body);
  if (!rest_says_all) samples.add_take(hints);
  body.up = find_up(body, rest, samples);
  body.forward = find_forward(body, rest);
  if (rebuilds && !is_upright(body, rest) && !samples.poses.empty())
    pose = mean_pose(skeleton, sample_poses(skeleton, hints));
  if (rebuilds && samples.poses.empty() && is_upright(body, rest)) samples.add(rest);

  std::array<std::optional<Footing>, 2> footings;
  for (const BodySide side : both_sides) {
    if (!standing) footings[side] = find_footing(body, samples.body.legs[side], samples.poses);
  }
  std::optional<double> measured = standing;
  for (const std::optional<Footing>& footing : footings) {
    if (footing) measured = std::min(footing->ankle_height, measured.value_or(footing->ankle_height));
  }
  Straightener straightener(body, pose, samples);
  straightener.straighten_torso();
  for (const BodySide side : both_sides) {
    std::optional<Footing>& footing = footings[side];
    if (footing && footing->ankle_height > measured.value_or(0) + 0.08 * body.leg_length) footing.reset();
    straightener.straighten_arm(side);
    straightener.straighten_leg(side, footing);
  }

  const Limb& leg = body.legs[left_side];
  const double sole = leg.tip < 0 ? 0.1 * body.leg_length : 0.02 * body.leg_length - bone_in(pose, leg.end, leg.tip).y;
  body.ankle_height = measured.value_or(sole);
  body.neutral = std::move(pose);
  place_over_origin(body, rest, standing.value_or(sole));
  // People's shoulders are at 82% of their height.
  body.height = between_shoulders(body, body.neutral).y / 0.82;
  const int past_head = body.head < 0 ? 0 : skeleton.branch_end(body.head);
  for (int joint = std::max(body.head, 0); joint < past_head; ++joint) {
    body.height = std::max(body.height, body.neutral[joint].position().y);
  }
}

}  // namespace posebake
