#include <catch2/catch.hpp>

#include "rig/anatomy.h"
#include "rig/mirror_fit.h"
#include "support/humanoids.h"

namespace posebake::test {
namespace {

Humanoid body_of(const Skeleton& skeleton, const HumanoidHints& hints = {}) {
  const HumanoidReading reading = read_humanoid(skeleton, hints);
  INFO(reading.why_not);
  REQUIRE(reading.humanoid);
  return *reading.humanoid;
}

// The middle's roles and the left side's, in their order.
std::string left_roles(const Skeleton& skeleton, const HumanoidHints& hints = {}) {
  const RoleJoints roles = roles_of(body_of(skeleton, hints));
  std::string text;
  for (const std::string& role : humanoid_roles()) {
    if (!role.starts_with("right_")) text += (roles.at(role) < 0 ? "-" : skeleton.joints[roles.at(role)].name) + ',';
  }
  return text;
}

Vec3 neutral_bone(const Humanoid& body, int from, int to) {
  return body.neutral[to].position() - body.neutral[from].position();
}

}  // namespace

TEST_CASE("each convention's joints get their roles") {
  CHECK(left_roles(mixamo_rig()) ==
        "-,Hips,Spine2,Head,LeftShoulder,LeftArm,LeftForeArm,LeftHand,LeftUpLeg,LeftLeg,LeftFoot,LeftToeBase,"
        "LeftHandThumb1,LeftHandIndex1,LeftHandMiddle1,LeftHandRing1,LeftHandPinky1,");
  CHECK(left_roles(unreal_rig()) ==
        "root,pelvis,spine_05,head,clavicle_l,upperarm_l,lowerarm_l,hand_l,thigh_l,calf_l,foot_l,ball_l,"
        "thumb_01_l,index_01_l,middle_01_l,ring_01_l,pinky_01_l,");
  CHECK(left_roles(biped_rig()) ==
        "-,Bip01 Pelvis,Bip01 Spine2,Bip01 Head,Bip01 L Clavicle,Bip01 L UpperArm,Bip01 L Forearm,Bip01 L Hand,"
        "Bip01 L Thigh,Bip01 L Calf,Bip01 L Foot,Bip01 L Toe0,Bip01 L finger01,Bip01 L finger11,Bip01 L finger21,Bip01 "
        "L finger31,Bip01 L finger41,");
  CHECK(left_roles(rigify_rig()) ==
        "root,DEF-spine,DEF-spine.003,DEF-spine.006,DEF-shoulder.L,DEF-upper_arm.L,DEF-forearm.L,DEF-hand.L,"
        "DEF-thigh.L,DEF-shin.L,DEF-foot.L,DEF-toe.L,DEf-thumb.01.L,DEf-f_index.01.L,DEf-f_middle.01.L,DEf-f_ring.01.L,"
        "DEf-f_pinky.01.L,");
  CHECK(left_roles(character_creator_rig()) ==
        "BoneRoot,Hip,Spine02,Head,L_Clavicle,L_Upperarm,L_Forearm,L_Hand,L_Thigh,L_Calf,L_Foot,L_ToeBase,"
        "L_Thumb1,L_Index1,L_Mid1,L_Ring1,L_Pinky1,");
  CHECK(left_roles(daz_rig()) ==
        "Genesis8,hip,chestUpper,head,lCollar,lShldrBend,lForearmBend,lHand,lThighBend,lShin,lFoot,lToe,"
        "lThumb1,lIndex1,lMid1,lRing1,lPinky1,");
}

TEST_CASE("roles do not depend on names, joint axes or units") {
  for (const Skeleton& rig : {mixamo_rig(), unreal_rig(), biped_rig(), rigify_rig(), character_creator_rig(), daz_rig(),
                              mixamo_rig_in_mid_stride()}) {
    const RoleJoints plain = roles_of(body_of(rig));
    for (const unsigned seed : {1, 2, 3}) {
      const Disguise other = disguise(rig, seed);
      const RoleJoints roles = roles_of(body_of(other.skeleton));
      for (const auto& [role, joint] : plain) {
        INFO(rig.joints.back().name << ", seed " << seed << ": " << role);
        if (joint >= 0) CHECK(roles.at(role) == other.joint[joint]);
      }
    }
  }
}

TEST_CASE("twist bones, a separate pelvis and IK markers are told from the limbs") {
  const Skeleton unreal = unreal_rig(), daz = daz_rig();
  const Humanoid side_branches = body_of(unreal), in_chain = body_of(daz);
  REQUIRE(side_branches.arms[left_side].twists.size() == 4);
  const TwistBone& near_wrist = side_branches.arms[left_side].twists[2];
  CHECK(unreal.joints[near_wrist.joint].name == "lowerarm_twist_01_l");
  CHECK(near_wrist.along == Approx(17.3 / 26));
  CHECK((near_wrist.on_lower_bone && !near_wrist.in_chain));
  CHECK(side_branches.markers.size() == 4);
  CHECK(side_branches.carriers[unreal.find_joint("ik_foot_r")] == unreal.find_joint("foot_r"));
  REQUIRE(in_chain.arms[right_side].twists.size() == 2);
  CHECK(in_chain.arms[right_side].twists[1].in_chain);
  CHECK(in_chain.pelvis == daz.find_joint("pelvis"));
}

TEST_CASE("any rest pose gives a T pose") {
  const Skeleton a_pose =
      posed(mixamo_rig(), {{"LeftArm", axis_angle({0, 0, 1}, -50)}, {"RightArm", axis_angle({0, 0, 1}, 50)}});
  const Skeleton backwards = posed(mixamo_rig(), {{"Hips", axis_angle({0, 1, 0}, 180)}});
  const Humanoid wanted = body_of(mixamo_rig());
  for (const Skeleton& rig : {a_pose, backwards, mixamo_rig_in_mid_stride()}) {
    const Humanoid body = body_of(rig);
    const Limb &arm = body.arms[right_side], &leg = body.legs[left_side];
    CHECK(length(neutral_bone(body, arm.upper, arm.end) - Vec3{-0.52, 0, 0}) < 1e-9);
    CHECK(angle_between(neutral_bone(body, leg.upper, leg.end), {0, -1, 0}) < 1e-6);
    for (const int joint : {body.chest, body.head, arm.upper, arm.end, leg.upper}) {
      INFO(rig.joints[joint].name);
      CHECK(angle_between(body.neutral[joint].rotation, wanted.neutral[joint].rotation) < 10);
    }
  }
  CHECK(body_of(backwards).forward == Vec3{0, 0, -1});
  CHECK(body_of(a_pose).ankle_height == Approx(0.1));
  CHECK(body_of(mixamo_rig_in_mid_stride()).neutral_from == Humanoid::Neutral::rebuilt);
}

TEST_CASE("a skin's bind pose stands in for a rest pose in mid-stride") {
  const Skeleton standing = mixamo_rig();
  HumanoidHints hints;
  hints.bind_pose = [&] {
    BindMatrices bound;
    for (const PosedJoint& joint : pose_in_model(standing, standing.rest_pose())) bound.emplace_back(joint.matrix);
    return bound;
  };
  const Humanoid body = body_of(mixamo_rig_in_mid_stride(), hints), wanted = body_of(standing);
  CHECK(body.neutral_from == Humanoid::Neutral::bind_pose);
  for (int joint = 0; joint < standing.size(); ++joint)
    CHECK(length(body.neutral[joint].position() - wanted.neutral[joint].position()) < 1e-9);
}

TEST_CASE("a rig that lies along z stands along z") {
  const Humanoid body = body_of(posed(unreal_rig(), {{"root", axis_angle({1, 0, 0}, 90)}}));
  CHECK(body.up == Vec3{0, 0, 1});
  CHECK(body.forward == Vec3{0, -1, 0});
  CHECK(body.ankle_height == Approx(0.08));
}

TEST_CASE("given roles overrule the guess, and impossible ones are refused") {
  const Skeleton rig = mixamo_rig();
  const auto given = [&](const char* role, const char* joint) {
    return HumanoidHints{{{role, rig.find_joint(joint)}}};
  };
  CHECK(body_of(rig, given("head", "Neck")).head == rig.find_joint("Neck"));
  CHECK(body_of(rig, given("left_toes", "none")).legs[left_side].tip == -1);
  CHECK(body_of(rig, given("left_index", "LeftHandRing1")).fingers[left_side][3].joints.empty());
  CHECK(read_humanoid(rig, given("head", "Hips")).why_not == "\"Hips\" would be both its hips and its head");
  CHECK(read_humanoid(rig, given("chest", "HeadTop_End")).why_not == "its chest would hang from its head");
}

TEST_CASE("a rig whose names have no sides looks at each take anew") {
  Skeleton rig = mixamo_rig();
  for (int joint = 0; joint < rig.size(); ++joint) rig.joints[joint].name = std::to_string(joint);
  int asked = 0;
  const HumanoidHints hints{.motion = [&]() -> const Take* {
    ++asked;
    return nullptr;
  }};
  body_of(rig, hints);
  const int for_one = asked;
  body_of(rig, hints);
  CHECK(for_one > 0);
  CHECK(asked == 2 * for_one);
}

TEST_CASE("animals and props are no humanoids") {
  const Skeleton dog = rig_from(
      "- hips 0 50 -30 spine 0 52 0 chest 0 52 25 neck 0 60 38 head 0 68 46;"
      "hips thigh% 8 48 -30 shin% 8 27 -24 foot% 8 6 -32; chest arm% 8 46 26 forearm% 8 25 22 hand% 8 4 26",
      "_l", "_r");
  CHECK_FALSE(read_humanoid(dog).humanoid);
  CHECK_FALSE(read_humanoid(rig_from("- a 0 0 0 b 0 10 0 c 0 20 0 d 0 30 0", "", "")).humanoid);
  CHECK_FALSE(read_humanoid({}).humanoid);
}

TEST_CASE("a humanoid's tail is no foot") {
  const Skeleton rig = rig_from(
      "- hips 0 100 0 chest 0 135 0 head 0 160 0; hips tail1 0 90 -20 tail2 0 50 -50 tail3 0 5 -60;"
      "hips thigh% 9 95 0 shin% 9 50 0 foot% 9 9 0; chest arm% 18 145 0 forearm% 45 145 0 hand% 70 145 0",
      "_l", "_r");
  CHECK(Anatomy(rig).feet == std::vector{rig.find_joint("foot_l"), rig.find_joint("foot_r")});
}

TEST_CASE("random trees with random roles never break the reading") {
  std::mt19937 dice(7);
  int humanoids = 0;
  for (int round = 0; round < 60; ++round) {
    Skeleton rig = mixamo_rig();
    for (int change = 0; change < 3; ++change) {
      Joint& joint = rig.joints[1 + dice() % (rig.size() - 1)];
      if (dice() % 2 == 0)
        joint.rest = {{}, random_turn(dice)};
      else
        joint.parent = static_cast<int>(dice() % (joint.parent + 2)) - 1;
    }
    sort_joints(rig.joints);
    HumanoidHints hints;
    if (round % 2 == 0)
      hints.roles[humanoid_roles()[dice() % humanoid_roles().size()]] = static_cast<int>(dice() % (rig.size() + 1)) - 1;
    const HumanoidReading reading = read_humanoid(rig, hints);
    CHECK(reading.humanoid.has_value() == reading.why_not.empty());
    if (!reading.humanoid) continue;
    ++humanoids;
    for (const PosedJoint& joint : reading.humanoid->neutral) REQUIRE(is_finite(joint.position()));
  }
  CHECK(humanoids > 20);
}

TEST_CASE("a mirror is fitted to a rest pose in mid-stride") {
  const Skeleton tidy = mixamo_rig(), striding = mixamo_rig_in_mid_stride();
  std::vector<int> twins;
  for (const Joint& joint : tidy.joints) {
    const std::string& name = joint.name;
    twins.push_back(tidy.find_joint(name.starts_with("Left")    ? "Right" + name.substr(4)
                                    : name.starts_with("Right") ? "Left" + name.substr(5)
                                                                : name));
  }
  CHECK(least_symmetric_joint(tidy, pose_in_model(tidy, tidy.rest_pose()), twins, {}) == -1);
  CHECK(least_symmetric_joint(striding, pose_in_model(striding, striding.rest_pose()), twins, {}) >= 0);
  const std::optional<MirrorFit> fit = fit_mirror(striding, twins, {}, {});
  REQUIRE(fit);
  // This rig's joints have the model's axes on both sides, which need no correction.
  for (const Quat& correction : fit->corrections) CHECK(angle_between(correction, {}) < 1e-6);
}

}  // namespace posebake::test
