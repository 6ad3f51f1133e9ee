#include "workspace.h"

namespace posebake::unity::test {
namespace {

// Each key is what follows its `time`.
std::string curve_list(const std::string& list, const std::string& target, const std::vector<std::string>& keys,
                       int order = 4) {
  std::string text = fmt::format("  {}:\n  - curve:\n      m_RotationOrder: {}\n      m_Curve:\n", list, order);
  for (const std::string& key : keys) text += fmt::format("      - {{time: {}}}\n", key);
  return fmt::format("{}    {}\n", text, target);
}

Take play_text(Workspace& work, const std::string& body, const std::string& settings = {}) {
  work.model("Assets/Hero.fbx", 3);
  work.asset("Assets/A.anim", 2,
             fmt::format("--- !u!74 &7400000\nAnimationClip:\n  m_Name: A\n{}  m_AnimationClipSettings:\n"
                         "    m_StopTime: 2\n{}",
                         body, settings));
  work.open({reference(7400000, 2)});
  return work.play("Assets/Hero.fbx");
}

const std::string on_arm = "path: Rig/Hips/Arm", on_smile = "path: Body\n    attribute: blendShape.shapes.smile";

}  // namespace

TEST_CASE("a .anim's curves are Hermite splines with X mirrored, and an infinite slope holds one part") {
  Workspace work;
  const Take take = play_text(
      work, curve_list(
                "m_PositionCurves", on_arm,
                {"0, value: {x: 0, y: 0, z: 0}, outSlope: {x: 2, y: Infinity, z: 0}", "2, value: {x: 4, y: 4, z: 4}"}) +
                curve_list("m_RotationCurves", on_arm, {"0, value: {x: 0.5, y: 0.5, z: 0.5, w: 0.5}"}) +
                curve_list("m_ScaleCurves", "path: Rig", {"0, value: {x: 2, y: 3, z: 4}"}) +
                curve_list("m_FloatCurves", on_smile, {"0, value: 0", "2, value: 100"}) +
                "  m_Events:\n  - time: 1.5\n    functionName: Step\n");
  // Half way: the mean of the ends, and an eighth of the span times the difference of the slopes.
  CHECK(near(to_vec3(take.joints[2].translation.at(1)), {-2.5, 0, 2}));
  CHECK(near(to_vec3(take.joints[2].translation.at(2)), {-4, 4, 4}));
  CHECK(to_quat(take.joints[2].rotation.at(1)) == Quat{0.5, -0.5, -0.5, 0.5});
  CHECK(near(to_vec3(take.joints[0].scale.at(1)), {2, 3, 4}));
  CHECK(take.curves[0].at(0.5)[0] == Approx(0.15625));
  CHECK(take.joints[1].translation.empty());
  CHECK(work.clip()->events.at(0).time == 1.5);
  CHECK(work.graph.warnings.empty());
}

TEST_CASE("Euler curves turn in their order, and by more than half a turn between keys") {
  const auto turned = [](int order, const Vec3& direction) {
    Workspace work;
    const Take take =
        play_text(work, curve_list("m_EulerCurves", on_arm,
                                   {"0, value: {x: 90, y: -90, z: 0}", "2, value: {x: 90, y: 270, z: 0}"}, order));
    return rotate(to_quat(take.joints[2].rotation.at(1)), direction);
  };
  // In Unity, 90 about X takes up to forward, and 90 about Y takes forward to +X, which is our -X.
  CHECK(near(turned(4, {0, 1, 0}), {-1, 0, 0}));
  CHECK(near(turned(3, {0, 1, 0}), {0, 0, 1}));
}

TEST_CASE("weighted tangents make a Bezier curve") {
  Workspace work;
  const Take take = play_text(
      work, curve_list("m_FloatCurves", on_smile,
                       {"0, value: 0, weightedMode: 2, outWeight: 1", "2, value: 100, weightedMode: 1, inWeight: 0"}));
  // Half way along the curve, its time is (0 + 3 * 2 + 3 * 2 + 2) / 8.
  CHECK(take.curves[0].at(1.75)[0] == Approx(0.5).margin(1e-5));
}

TEST_CASE("a .anim's start time, loop pose and reference time are honoured") {
  Workspace work;
  const Take take = play_text(work, curve_list("m_FloatCurves", on_smile, {"0, value: 0", "2, value: 100"}),
                              "    m_StartTime: 1\n    m_LoopTime: 1\n    m_LoopBlend: 1\n"
                              "    m_HasAdditiveReferencePose: 1\n    m_AdditiveReferencePoseTime: 0.5\n");
  CHECK(take.duration == 1);
  CHECK(take.curves[0].at(0.5)[0] == Approx(0.84375 - 0.25));
  CHECK(take.curves[0].at(1)[0] == Approx(0.5));
  work.character->additive_reference(*work.clip());
  CHECK(work.finish().take(1, work.graph.warnings).curves[0].at(0)[0] == Approx(0.15625));
}

TEST_CASE("curves that are not played are named") {
  Workspace work;
  const std::string attribute = GENERATE("Left Arm Down-Up", "Speed");
  play_text(work, curve_list("m_FloatCurves", "classID: 95\n    attribute: " + attribute, {"0, value: 1"}) +
                      curve_list("m_PPtrCurves", "classID: 212\n    attribute: m_Sprite", {}) +
                      curve_list("m_ScaleCurves", "path: Hips/Arm", {"0, value: {x: 1, y: 1, z: 1}"}));
  CHECK(work.warns("not-honoured", attribute == "Speed" ? "honoured: Speed" : "muscle curves"));
  CHECK(work.warns("not-honoured", "played: m_Sprite"));
  CHECK(work.warns("unbound-channel", "lacks: Hips/Arm"));
}

}  // namespace posebake::unity::test
