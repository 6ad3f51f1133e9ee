#include "rig/humanoid.h"

#include <fmt/core.h>

#include <algorithm>

#include "math/facing.h"
#include "rig/limb_samples.h"
#include "rig/limb_search.h"
#include "rig/neutral_pose.h"
#include "rig/recent_bodies.h"

namespace posebake {
namespace {

constexpr const char* side_prefixes[] = {"left_", "right_"};
constexpr const char* finger_roles[] = {"thumb", "index", "middle", "ring", "little"};

// Calls `visit` with each role, fingers aside, and the member that holds its joint.
template <class Body, class Visit>
void for_each_role(Body& body, Visit visit) {
  visit("root", body.root);
  visit("hips", body.hips);
  visit("chest", body.chest);
  visit("head", body.head);
  for (const BodySide side : both_sides) {
    const std::string prefix = side_prefixes[side];
    visit(prefix + "shoulder", body.arms[side].girdle);
    visit(prefix + "upper_arm", body.arms[side].upper);
    visit(prefix + "forearm", body.arms[side].middle);
    visit(prefix + "hand", body.arms[side].end);
    visit(prefix + "thigh", body.legs[side].upper);
    visit(prefix + "shin", body.legs[side].middle);
    visit(prefix + "foot", body.legs[side].end);
    visit(prefix + "toes", body.legs[side].tip);
  }
}

// Each step guesses from what is known so far, and then the given roles overrule it.
class BodyReader {
 public:
  BodyReader(const Skeleton& skeleton, const HumanoidHints& hints) : shape_(skeleton), hints_(hints) {}

  HumanoidReading read() {
    if (const std::optional<LimbPairs> limbs = find_limbs(shape_, hints_.roles)) {
      body_.arms = limbs->arms;
      body_.legs = limbs->legs;
      for (Limb& leg : body_.legs) find_loose_foot(leg);
      for (Limb& leg : body_.legs) leg.tip = toes_of(leg);
      tell_left_from_right();
    }
    apply_given_roles();
    for (const Limb* limb : limbs()) {
      if (limb->upper < 0 || limb->end < 0) return {{}, "it has no pair of arms above a pair of legs"};
    }
    for (Limb& leg : body_.legs) leg.tip = toes_of(leg);
    body_.leg_length = (length_of(body_.legs[0]) + length_of(body_.legs[1])) / 2;
    body_.arm_length = (length_of(body_.arms[0]) + length_of(body_.arms[1])) / 2;
    if (!(body_.leg_length > 0 && body_.arm_length > 0)) return {{}, "its limbs have no length"};
    if (hints_.roles.empty() && is_on_all_fours()) return {{}, "its back is level, as an animal's is"};
    if (hints_.roles.empty() && has_more_legs()) return {{}, "it stands on more than two legs"};
    find_torso();
    if (body_.hips < 0 || body_.chest < 0) return {{}, "no joint carries both its legs and its arms"};
    if (const std::string clash = find_carriers(); !clash.empty()) return {{}, clash};
    for (const BodySide side : both_sides) find_hand(side);
    for (Limb* limb : limbs()) limb->twists = find_twist_bones(shape_, *limb);
    find_markers();
    return {std::move(body_)};
  }

  // Where the names do not tell left from right.
  bool went_by_motion() const { return went_by_motion_; }

 private:
  std::array<Limb*, 4> limbs() { return {&body_.arms[0], &body_.arms[1], &body_.legs[0], &body_.legs[1]}; }
  bool hangs(int joint, int top) const { return hangs_from(shape_.skeleton, joint, top); }

  std::optional<int> given(const std::string& role) const {
    const auto found = hints_.roles.find(role);
    return found == hints_.roles.end() ? std::nullopt : std::optional(found->second);
  }

  void apply_given_roles() {
    for_each_role(body_, [&](const std::string& role, int& joint) { joint = given(role).value_or(joint); });
  }

  double length_of(const Limb& limb) const {
    const int bend = limb.middle < 0 ? limb.end : limb.middle;
    return shape_.distance(limb.upper, bend) + shape_.distance(bend, limb.end);
  }

  // A rig made for IK may end its leg at the shin and hang the foot from the root.
  void find_loose_foot(Limb& leg) const {
    const int shin = leg.middle < 0 ? leg.end : leg.middle;
    const bool has_foot = leg.middle >= 0 && !shape_.names[leg.end].end_marker;
    if (has_foot || shape_.names[shin].part != NameHint::shin) return;
    for (int joint = 0; joint < shape_.skeleton.size(); ++joint) {
      const NameHint& name = shape_.names[joint];
      if (name.part != NameHint::foot || name.side != shape_.names[shin].side || hangs(shin, joint)) continue;
      leg = {-1, leg.upper, shin, joint};
      return;
    }
  }

  int toes_of(const Limb& leg) const {
    int toes = -1;
    double best = 0;
    for (const int child : shape_.children[leg.end]) {
      const NameHint& name = shape_.names[child];
      const double named = name.helper || name.twist ? 0.1 : name.part == NameHint::toes ? 4 : 1;
      const double worth = shape_.distance(leg.end, child) * named * (1 + shape_.levels_below[child]);
      if (worth > best) toes = child;
      best = std::max(best, worth);
    }
    // A metatarsal between the ankle and the toes.
    if (toes >= 0 && shape_.names[toes].part != NameHint::toes && shape_.children[toes].size() == 1 &&
        shape_.names[toes + 1].part == NameHint::toes) {
      return toes + 1;
    }
    return toes;
  }

  // Positive if the first of the pair is the left by the given roles, or else by its names.
  int said_to_be_in_order(const std::array<Limb, 2>& pair) const {
    int votes = 0;
    for (const BodySide side : both_sides) {
      for (const int joint : {pair[side].upper, pair[side].middle, pair[side].end}) {
        if (joint < 0) continue;
        if (shape_.names[joint].side >= 0) votes += shape_.names[joint].side == side ? 1 : -1;
        for (const auto& [role, named] : hints_.roles) {
          if (named == joint) votes += role.starts_with(side_prefixes[side]) ? 100 : -100;
        }
      }
    }
    return votes;
  }

  // Toes and knees point ahead. The same sum is taken over a take, where the rest pose has no bend to show.
  double shown_to_be_in_order(const ModelPose& pose) const {
    const auto at = [&](int joint) { return pose[joint].position(); };
    const Vec3 across = normalized(at(body_.legs[0].upper) - at(body_.legs[1].upper));
    double sum = 0;
    for (const Limb& leg : body_.legs) {
      if (leg.middle < 0) continue;
      const Vec3 thigh = normalized(at(leg.middle) - at(leg.upper)), shin = normalized(at(leg.end) - at(leg.middle));
      sum += dot(cross(thigh, shin), across);
      if (leg.tip >= 0) sum += dot(cross(normalized(at(leg.tip) - at(leg.end)), shin), across);
    }
    return sum;
  }

  void tell_left_from_right() {
    const auto across = [](const std::array<Limb, 2>& pair, const ModelPose& pose) {
      return pose[pair[0].upper].position() - pose[pair[1].upper].position();
    };
    body_.leg_length = length_of(body_.legs[0]);
    const int said = said_to_be_in_order(body_.legs), said_of_arms = said_to_be_in_order(body_.arms);
    went_by_motion_ = said == 0 || said_of_arms == 0;
    std::vector<ModelPose> poses = went_by_motion_ ? sample_poses(shape_.skeleton, hints_) : std::vector<ModelPose>();
    poses.push_back(shape_.rest);
    double shown = 0, agreement = 0;
    for (const ModelPose& pose : poses) {
      shown += shown_to_be_in_order(pose) / static_cast<double>(poses.size());
      agreement += dot(across(body_.arms, pose), across(body_.legs, pose));
    }
    // Feet that plainly point one way overrule names, as in a rig that was named from the viewer's side.
    const bool plain = std::abs(shown) > 1 && std::abs(said) < 50 && is_standing_pair();
    const double order = plain || (said == 0 && std::abs(shown) > 0.05) ? shown
                         : said != 0                                    ? said
                                                                        : across(body_.legs, shape_.rest).x;
    if (order < 0) std::swap(body_.legs[0], body_.legs[1]);
    const bool by_place = said_of_arms == 0 || (plain && std::abs(said_of_arms) < 50);
    if (by_place ? agreement * order < 0 : said_of_arms < 0) std::swap(body_.arms[0], body_.arms[1]);
  }

  bool is_standing_pair() const {
    const auto drop = [&](const Limb& leg) { return shape_.at(leg.end) - shape_.at(leg.upper); };
    return angle_between(drop(body_.legs[0]) + drop(body_.legs[1]),
                         between_hips(body_, shape_.rest) - between_shoulders(body_, shape_.rest)) < 20;
  }

  bool is_on_all_fours() const {
    const Vec3 torso = between_shoulders(body_, shape_.rest) - between_hips(body_, shape_.rest);
    const auto drops = [&](const Limb& limb) { return shape_.at(limb.upper).y - shape_.at(limb.end).y; };
    const bool is_level = angle_between(torso, up_axis) > 55 && is_symmetric(body_, shape_.rest);
    return is_level && drops(body_.legs[0]) > 0.4 * body_.leg_length;
  }

  // Other branches, about as long as its legs, that end as low. On a figure that stands they are a robe.
  bool has_more_legs() const {
    if (is_standing(body_, shape_.rest)) return false;
    const double floor =
        std::min(shape_.at(body_.legs[0].end).y, shape_.at(body_.legs[1].end).y) + 0.1 * body_.leg_length;
    int more = 0;
    for (int tip = 0; tip < shape_.skeleton.size(); ++tip) {
      if (!shape_.children[tip].empty() || shape_.at(tip).y > floor || shape_.names[tip].helper) continue;
      int top = tip;
      double reach = 0;
      for (; shape_.parent(top) >= 0 && shape_.children[shape_.parent(top)].size() == 1; --top)
        reach += shape_.distance(top, top - 1);
      if (tip - top >= 3 && reach > 0.6 * body_.leg_length) ++more;
    }
    return more > 5;
  }

  void find_torso() {
    const int leg_fork = shape_.common_ancestor(body_.legs[0].upper, body_.legs[1].upper);
    const int arm_fork = shape_.common_ancestor(body_.arms[0].upper, body_.arms[1].upper);
    body_.hips = shape_.common_ancestor(leg_fork, arm_fork);
    body_.chest = arm_fork;
    if (body_.hips >= 0) step_down_from_biped_spine();
    for (Limb& arm : body_.arms) arm.girdle = clavicle_of(arm, arm_fork);
    if (arm_fork >= 0) body_.head = head_above(arm_fork);
    if (arm_fork > body_.hips && is_biped_neck(arm_fork)) body_.chest = shape_.parent(arm_fork);
    apply_given_roles();
    if (body_.hips < 0 || body_.chest < 0) return;
    if (leg_fork != body_.hips && hangs(leg_fork, body_.hips) && !hangs(body_.chest, leg_fork)) body_.pelvis = leg_fork;
    body_.spine = joints_down_to(shape_.skeleton, body_.hips, shape_.parent(body_.chest));
    if (body_.head >= 0) body_.neck = joints_down_to(shape_.skeleton, body_.chest, shape_.parent(body_.head));
    body_.root = given("root").value_or(root_above(body_.hips));
  }

  // A Biped hangs its thighs from the first joint of the spine, whose parent lies right between them.
  void step_down_from_biped_spine() {
    const int parent = shape_.parent(body_.hips);
    const auto off_centre = [&](int joint) { return length(shape_.at(joint) - between_hips(body_, shape_.rest)); };
    if (parent >= 0 && off_centre(body_.hips) > 0.04 * body_.leg_length &&
        off_centre(parent) < 0.25 * off_centre(body_.hips)) {
      body_.hips = parent;
    }
  }

  // It hangs its clavicles from the neck too.
  bool is_biped_neck(int fork) const {
    if (shape_.parent(fork) == body_.hips || body_.head < 0) return false;
    if (shape_.names[fork].part == NameHint::neck) return true;
    const Vec3 rise = normalized(shape_.at(fork) - shape_.at(shape_.parent(fork)));
    const int clavicle = body_.arms[0].girdle;
    return clavicle >= 0 && shape_.parent(body_.head) == fork &&
           dot(shape_.at(fork) - shape_.at(clavicle), rise) > 0.03 * body_.leg_length;
  }

  // Of the joints between the chest and an arm, the one with the longest bone.
  int clavicle_of(const Limb& arm, int fork) const {
    const std::vector<int> path = joints_down_to(shape_.skeleton, fork, arm.upper);
    int clavicle = -1;
    double longest = 0;
    for (size_t i = 0; i + 1 < path.size(); ++i) {
      if (shape_.distance(path[i], path[i + 1]) > longest) clavicle = path[i];
      longest = std::max(longest, shape_.distance(path[i], path[i + 1]));
    }
    return clavicle;
  }

  int head_above(int fork) const {
    const auto in_limb = [&](int joint) {
      return std::any_of(body_.arms.begin(), body_.arms.end(),
                         [&](const Limb& arm) { return hangs(joint, arm.upper) || hangs(arm.upper, joint); });
    };
    const int past = shape_.skeleton.branch_end(fork);
    for (int joint = fork + 1; joint < past; ++joint) {
      const NameHint& name = shape_.names[joint];
      if (name.part == NameHint::head && !name.helper && !name.end_marker && !in_limb(joint)) return joint;
    }
    const Vec3 rise = normalized(between_shoulders(body_, shape_.rest) - between_hips(body_, shape_.rest));
    int head = -1;
    double best = 0;
    for (const int start : shape_.children[fork]) {
      if (in_limb(start) || shape_.names[start].helper) continue;
      const int top = head_of_column(start);
      const double height = dot(shape_.at(top) - shape_.at(fork), rise);
      if (height > best) head = top;
      best = std::max(best, height);
    }
    return head;
  }

  // The joint where a column branches into a face, or its last one that is more than a mark for the crown.
  int head_of_column(int start) const {
    int joint = start;
    while (shape_.children[joint].size() == 1 && joint - start < 4) ++joint;
    // A face may have a root of its own, right on the head.
    while (joint > start && shape_.distance(joint, joint - 1) < 1e-3 * body_.leg_length) --joint;
    if (joint == start || !shape_.children[joint].empty()) return joint;
    const int below = joint - 1, toes = body_.legs[0].tip;
    const bool marks_ends = shape_.names[joint].end_marker || (toes >= 0 && shape_.children[toes].size() == 1);
    const bool is_long = below > start && shape_.distance(joint, below) > 1.4 * shape_.distance(below, below - 1);
    return marks_ends || is_long ? below : joint;
  }

  // The lowest in the tree of the hips' ancestors that rest on the ground or at the origin.
  int root_above(int hips) const {
    const bool hips_at_origin = length(shape_.at(hips)) < 0.3 * body_.leg_length;
    for (int joint = shape_.parent(hips); joint >= 0; joint = shape_.parent(joint)) {
      const bool grounded = std::abs(shape_.at(joint).y) < 0.1 * body_.leg_length &&
                            shape_.distance(joint, hips) > 0.5 * body_.leg_length;
      if (grounded || (hips_at_origin && length(shape_.at(joint)) == 0)) return joint;
    }
    return -1;
  }

  // Says what is wrong, if the roles cannot be one body's.
  std::string find_carriers() {
    std::string clash;
    std::map<int, std::string> taken;
    for_each_role(body_, [&](const std::string& role, int joint) {
      if (joint >= 0 && !taken.emplace(joint, role).second) {
        clash = fmt::format("\"{}\" would be both its {} and its {}", shape_.skeleton.joints[joint].name, taken[joint],
                            role);
      }
    });
    for (const Joint& joint : shape_.skeleton.joints) body_.carriers.push_back(joint.parent);
    const auto attach = [&](std::initializer_list<int> chain) {
      int above = -1;
      for (const int joint : chain) {
        if (joint < 0) continue;
        for (int carrier = above; carrier >= 0 && clash.empty(); carrier = body_.carriers[carrier]) {
          if (carrier == joint) clash = fmt::format("its {} would hang from its {}", taken[above], taken[joint]);
        }
        if (clash.empty() && above >= 0 && !hangs(joint, above)) body_.carriers[joint] = above;
        above = joint;
      }
    };
    if (body_.root >= 0 && !hangs(body_.hips, body_.root)) return "its hips would not hang from its root";
    attach({body_.hips, body_.chest, body_.head});
    for (const Limb& arm : body_.arms) attach({body_.chest, arm.girdle, arm.upper, arm.middle, arm.end});
    for (const Limb& leg : body_.legs) attach({body_.hips, leg.upper, leg.middle, leg.end, leg.tip});
    return clash;
  }

  void find_hand(BodySide side) {
    Limb& arm = body_.arms[side];
    std::array<std::optional<int>, 5> knuckles;
    for (size_t i = 0; i < knuckles.size(); ++i)
      knuckles[i] = given(side_prefixes[side] + std::string(finger_roles[i]));
    body_.fingers[side] = find_fingers(shape_, arm.end, knuckles);
    if (shape_.children[arm.end].size() != 1) return;
    const int palm = arm.end + 1;
    const NameHint& name = shape_.names[palm];
    const auto starts_there = [&](const Finger& finger) {
      return finger.metacarpal == palm || (!finger.joints.empty() && finger.joints[0] == palm);
    };
    const bool is_finger = std::any_of(body_.fingers[side].begin(), body_.fingers[side].end(), starts_there);
    if (!is_finger && !name.helper && !name.end_marker &&
        (name.part == NameHint::hand || shape_.levels_below[palm] > 0))
      arm.tip = palm;
  }

  void find_markers() {
    for (int joint = 0; joint < shape_.skeleton.size(); ++joint) {
      if (hangs(joint, body_.hips) || hangs(body_.hips, joint)) continue;
      for (const Limb* limb : limbs()) {
        const bool apart = !hangs(joint, limb->end) && !hangs(limb->end, joint) && !hangs(joint, limb->upper);
        if (apart && shape_.distance(joint, limb->end) < 0.005 * body_.leg_length) {
          body_.markers.push_back({joint, limb->end});
          body_.carriers[joint] = limb->end;
          break;
        }
      }
    }
  }

  const RigShape shape_;
  const HumanoidHints& hints_;
  Humanoid body_;
  bool went_by_motion_ = false;
};

}  // namespace

Quat Humanoid::to_neutral_axes() const { return turn_onto(up, forward, up_axis, {0, 0, 1}); }

HumanoidReading read_humanoid(const Skeleton& skeleton, const HumanoidHints& hints) {
  std::optional<HumanoidReading> reading = recent_body(skeleton, hints.roles);
  if (!reading) {
    BodyReader reader(skeleton, hints);
    reading = reader.read();
    if (!reader.went_by_motion()) remember_body(skeleton, hints.roles, *reading);
  }
  if (std::optional<Humanoid>& body = reading->humanoid) {
    find_neutral_pose(*body, skeleton, pose_in_model(skeleton, skeleton.rest_pose()), hints);
  }
  return std::move(*reading);
}

const std::vector<std::string>& humanoid_roles() {
  static const std::vector<std::string> roles = [] {
    std::vector<std::string> names;
    const Humanoid none;
    for_each_role(none, [&](const std::string& role, int /*joint*/) { names.push_back(role); });
    for (const std::string prefix : side_prefixes) {
      for (const char* finger : finger_roles) names.push_back(prefix + finger);
    }
    return names;
  }();
  return roles;
}

RoleJoints roles_of(const Humanoid& humanoid) {
  RoleJoints roles;
  for_each_role(humanoid, [&](const std::string& role, int joint) { roles[role] = joint; });
  for (const BodySide side : both_sides) {
    for (size_t i = 0; i < std::size(finger_roles); ++i) {
      const std::vector<int>& joints = humanoid.fingers[side][i].joints;
      roles[side_prefixes[side] + std::string(finger_roles[i])] = joints.empty() ? -1 : joints[0];
    }
  }
  return roles;
}

}  // namespace posebake
