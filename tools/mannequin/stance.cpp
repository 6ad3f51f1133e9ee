#include "stance.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace posebake::mannequin {
namespace {

// Two bones and the joint at their end, with the way that they point and that the middle joint bends at rest.
struct Limb {
  std::array<std::string, 3> joints;
  double upper_length;
  double lower_length;
  Vec3 rest_direction;
  Vec3 rest_pole;
};

Quat bone_axes(const Vec3& direction, const Vec3& hinge) {
  return decompose({direction, hinge, cross(direction, hinge), {}}).rotation;
}

// Works in the root's axes with the hips at the origin, so the upper body's bits do not depend on where the hips are.
class Solver {
 public:
  Solver(const Skeleton& skeleton, const Stance& stance)
      : skeleton_(skeleton), stance_(stance), local_(skeleton.rest_pose()), placed_(local_.size()) {}

  std::vector<Transform> run() {
    const int hips = skeleton_.find_joint("hips");
    local_[0] = {stance_.root, yaw_rotation(stance_.root_yaw)};
    local_[hips] = {local_[hips].translation + stance_.hips, stance_.hips_turn};
    placed_[hips].rotation = stance_.hips_turn;
    const Placement from_model = Placement{-local_[hips].translation, {}} *  //
                                 Placement{stance_.root, local_[0].rotation}.inverted();
    solve_leg(left, stance_.left_foot, from_model);
    solve_leg(right, stance_.right_foot, from_model);

    orient("spine1", slerp(stance_.hips_turn, stance_.chest, 1.0 / 3));
    orient("spine2", slerp(stance_.hips_turn, stance_.chest, 2.0 / 3));
    const Placement chest = orient("spine3", stance_.chest);
    orient("neck", slerp(stance_.chest, stance_.gaze, 0.5) * turn(-8, 0));
    orient("head", stance_.gaze);
    solve_arms(chest);
    return local_;
  }

 private:
  Vec3 position_of(int joint) const { return placed_[skeleton_.joints[joint].parent].point(local_[joint].translation); }

  Placement orient(const std::string& name, const Quat& rotation) {
    const int joint = skeleton_.find_joint(name);
    local_[joint].rotation = normalized(inverse(placed_[skeleton_.joints[joint].parent].rotation) * rotation);
    return placed_[joint] = {position_of(joint), rotation};
  }

  void reach(const Limb& limb, const Placement& goal, const Vec3& pole) {
    const Vec3 line = goal.position - position_of(skeleton_.find_joint(limb.joints[0]));
    const double span = length(line), upper = limb.upper_length, lower = limb.lower_length;
    if (span > upper + lower) {
      throw std::runtime_error(fmt::format("{} is {:.3f} m out of reach", limb.joints[2], span - upper - lower));
    }
    const Vec3 direction = line / span, hinge = normalized(cross(direction, pole));
    const double along = (span * span + upper * upper - lower * lower) / (2 * span);
    const Vec3 middle = direction * along + cross(hinge, direction) * std::sqrt(upper * upper - along * along);
    const Quat rest = inverse(bone_axes(limb.rest_direction, cross(limb.rest_direction, limb.rest_pole)));
    orient(limb.joints[0], bone_axes(normalized(middle), hinge) * rest);
    orient(limb.joints[1], bone_axes(normalized(line - middle), hinge) * rest);
    orient(limb.joints[2], goal.rotation);
  }

  void solve_leg(const Side& side, const Foot& foot, const Placement& from_model) {
    const Placement flat = from_model * Placement{foot.ground, yaw_rotation(foot.yaw)};
    const Vec3 pivot = foot.heel > 0 ? toe_point : heel_point;
    const Placement ankle = flat * Placement{pivot, turn(-foot.heel, 0)} * Placement{ankle_point - pivot, {}};
    reach({{side.of("thigh"), side.of("shin"), side.of("foot")}, thigh_length, shin_length, {0, -1, 0}, {0, 0, 1}},
          ankle, rotate(flat.rotation, {0.08 * side.x, 0, 1}));

    // The toes stay flat on the ground, and straighten as the foot leaves it.
    const double straight = foot.heel > 0 ? std::min(1.0, foot.ground.y / 0.12) : 1;
    orient(side.of("toe"), slerp(flat.rotation, ankle.rotation, straight));
  }

  void solve_arms(const Placement& chest) {
    const Placement rifle = Placement{chest.point(stance_.butt), stance_.rifle} * Placement{-butt_point, {}};
    const Transform& in_hand = local_[skeleton_.find_joint("weapon")];
    solve_arm(right, chest, rifle * Placement{in_hand.translation, in_hand.rotation}.inverted(), {-0.9, -1, -0.3});

    const Placement on_rifle = rifle * holding(left, stance_.left_grip, turn(15, 30));
    const Placement free = chest * holding(left, stance_.free_hand, turn(150 * stance_.free_hand.y + 15, 15));
    const double share = stance_.letting_go;
    solve_arm(left, chest,
              {lerp(on_rifle.position, free.position, share), slerp(on_rifle.rotation, free.rotation, share)},
              {0.7, -1, -0.25});
  }

  void solve_arm(const Side& side, const Placement& chest, const Placement& wrist, const Vec3& elbow) {
    // The shoulder follows the hand a little.
    const Vec3 ahead = chest.inverted().point(wrist.position);
    orient(side.of("shoulder"), chest.rotation * turn(0, 50 * ahead.z * side.x, 25 * ahead.y * side.x));
    reach({{side.of("upper_arm"), side.of("forearm"), side.of("hand")},
           upper_arm_length,
           forearm_length,
           {side.x, 0, 0},
           {0, 0, -1}},
          wrist, rotate(chest.rotation, elbow));
  }

  const Skeleton& skeleton_;
  const Stance& stance_;
  std::vector<Transform> local_;
  std::vector<Placement> placed_;
};

}  // namespace

std::vector<Transform> solve(const Skeleton& skeleton, const Stance& stance) { return Solver(skeleton, stance).run(); }

}  // namespace posebake::mannequin
