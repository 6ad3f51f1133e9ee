#include "commands/diff/compare.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "commands/diff/describe.h"
#include "formats/csv/reader.h"
#include "text/text_file.h"
#include "text/yaml.h"

namespace posebake {
namespace {

using Catch::Contains;

constexpr int shoulder = 1, elbow = 2, hand = 3;

void append_transform(const Transform& transform, JointSamples& samples) {
  const auto append = [](Samples& channel, std::initializer_list<double> values) {
    channel.values.insert(channel.values.end(), values.begin(), values.end());
  };
  const auto& [t, q, s] = transform;
  append(samples.translation, {t.x, t.y, t.z});
  append(samples.rotation, {q.x, q.y, q.z, q.w});
  append(samples.scale, {s.x, s.y, s.z});
}

using Posing = std::function<void(int frame, std::vector<Transform>& pose)>;

// A straight arm along x, with a metre between its joints.
Animation arm(const Posing& posing = {}, int frames = 11, double fps = 10) {
  Animation animation{
      "arm", {{{"root", -1}, {"shoulder", 0, {{1, 0, 0}}}, {"elbow", 1, {{1, 0, 0}}}, {"hand", 2, {{1, 0, 0}}}}}};
  animation.recording = {"arm", {fps, 1}, {fps, 1}, 0, frames, std::vector<JointSamples>(4)};
  for (int frame = 0; frame < frames; ++frame) {
    std::vector<Transform> pose = animation.skeleton.rest_pose();
    if (posing) posing(frame, pose);
    for (size_t joint = 0; joint < pose.size(); ++joint)
      append_transform(pose[joint], animation.recording.joints[joint]);
  }
  return animation;
}

Animation arm_turned(int joint, double degrees) {
  return arm([=](int /*frame*/, auto& pose) { pose[joint].rotation = axis_angle({0, 0, 1}, degrees); });
}

Comparison compared(Animation a, Animation b, const std::string& tolerance = "{}", bool shared_only = false) {
  const Tolerance read = read_tolerance(parse_argument("tolerance", tolerance));
  return compare(align(std::move(a), std::move(b)), {read, !read.exact(), shared_only});
}

Animation from_csv(const std::string& text) { return read_pose_csv(TextStream::of_bytes("poses.csv", text)); }

const std::string short_headings = "time,joint,qx,qy,qz,qw\n";

}  // namespace

TEST_CASE("a turned joint that a csv lacks is the origin") {
  std::string csv = "time,joint,tx,ty,tz,qx,qy,qz,qw\n0,root,0,0,0,0,0,0,1\n";
  for (const char* joint : {"elbow", "hand"}) csv += fmt::format("0,{},1,0,0,0,0,0,1\n", joint);
  CHECK(compared(arm_turned(shoulder, 30), from_csv(csv), "{position: 0.001, rotation: 1}", true).origin == shoulder);
  CHECK(compared(from_csv(csv), arm_turned(shoulder, 30), "{position: 0.001, rotation: 1}", true).origin == shoulder);
}

TEST_CASE("the tolerance that fails is named, though a larger error is allowed") {
  const Animation moved = arm([](int /*frame*/, auto& pose) {
    pose[elbow].translation.y = 0.003;
    pose[hand].translation.y = 0.04;
  });
  const Comparison result = compared(arm(), moved, "{position: 0.001, joints: {hand: {position: 0.05}}}");
  CHECK(describe(result)[3] == "over the position tolerance of 1 mm: 3 mm at \"elbow\" on frame 0");
  CHECK(nlohmann::json::parse(compact_json(comparison_json(result)))["excess"]["millimetres"].get<double>() ==
        Approx(3));
}

TEST_CASE("a side in another unit is named") {
  const Animation in_centimetres = arm([](int /*frame*/, auto& pose) {
    for (Transform& joint : pose) joint.translation = joint.translation * 100;
  });
  CHECK_THAT(describe(compared(arm(), in_centimetres)).back(), Contains("100 times the size"));
  CHECK_THAT(describe(compared(arm(), arm_turned(elbow, 90))).back(), !Contains("size"));
}

TEST_CASE("a turned shoulder is the origin, and the hand is the worst joint") {
  const Comparison result = compared(arm(), arm([](int frame, auto& pose) {
                                       if (frame == 3 || frame == 4 || frame == 8)
                                         pose[shoulder].rotation = axis_angle({0, 0, 1}, frame == 8 ? 60 : 10);
                                     }));
  CHECK_FALSE(result.same());
  CHECK(result.first_differing_frame() == 3);
  CHECK(result.ranges == std::vector<FrameSpan>{{3, 4}, {8, 8}});
  CHECK(result.origin == shoulder);
  // The chord of 60 degrees is its radius.
  CHECK(result.position.error == Approx(2));
  CHECK(result.position.joint == hand);
  CHECK(result.position.frame == 8);
  CHECK(result.rotation.error == Approx(60));
  CHECK(result.rotation.joint == shoulder);
  CHECK(result.joint_errors(8)[elbow].position == Approx(1));

  const auto json = nlohmann::json::parse(compact_json(comparison_json(result)));
  CHECK(json["first_frame"] == 3);
  CHECK(json["origin"] == "shoulder");
  CHECK(json["position"]["millimetres"].get<double>() == Approx(2000));
  CHECK(describe(result)[0] == "first difference on frame 3 (0.3 s)");
}

TEST_CASE("any one changed bit is found at its joint and frame, and a negated rotation is none") {
  std::mt19937 random(6);
  std::uniform_real_distribution<double> any(-1, 1);
  const Animation original = arm([&](int /*frame*/, auto& pose) {
    for (Transform& joint : pose) joint.rotation = normalized(Quat{any(random), any(random), any(random), any(random)});
  });
  Animation negated = original;
  for (float& value : negated.recording.joints[elbow].rotation.values) value = -value;
  CHECK(compared(original, negated).same());
  for (int trial = 0; trial < 200; ++trial) {
    Animation changed = original;
    const int joint = static_cast<int>(random() % 4), frame = static_cast<int>(random() % 11);
    JointSamples& samples = changed.recording.joints[joint];
    Samples& channel = *std::array{&samples.translation, &samples.rotation, &samples.scale}[trial % 3];
    float& value = channel.values[frame * channel.width + random() % channel.width];
    value = std::nextafter(value, 2.0F);
    const Comparison result = compared(original, changed);
    REQUIRE(result.ranges == std::vector<FrameSpan>{{frame, frame}});
    REQUIRE(result.origin == joint);
    REQUIRE(compared(original, changed, "{position: 0.00001, rotation: 0.001}").same());
  }
}

TEST_CASE("tolerances hold in model space, overall and for a branch") {
  // One degree at the shoulder moves the elbow by 17.45 mm and the hand by twice that.
  const auto within = [](const char* tolerance) { return compared(arm(), arm_turned(shoulder, 1), tolerance).same(); };
  CHECK(within("{position: 0.035, rotation: 1.01}"));
  CHECK_FALSE(within("{position: 0.034, rotation: 1.01}"));
  CHECK_FALSE(within("{position: 0.035, rotation: 0.99}"));
  CHECK(within("{position: 0.018, rotation: 1.01, joints: {hand: {position: 0.035}}}"));
  CHECK(within("{joints: {'sh*': {position: 0.035, rotation: 1.01}}}"));
  CHECK_FALSE(within("{position: 1, rotation: 2, joints: {elbow: {position: 0.02}}}"));
  CHECK_THROWS_WITH(within("{joints: {hnad: {position: 1}}}"), Contains("did you mean \"hand\""));
  CHECK_THROWS_WITH(within("{position: -1}"), Contains("too small"));

  const Animation swollen = arm([](int /*frame*/, auto& pose) { pose[hand].scale.y = 1.25; });
  CHECK(compared(arm(), swollen, "{position: 0.01, rotation: 1}").scale.error == Approx(0.2));
  CHECK_FALSE(compared(arm(), swollen, "{position: 0.01, rotation: 1}").same());
  CHECK(compared(arm(), swollen, "{scale: 0.21}").same());
}

TEST_CASE("rounding higher up is not taken for the origin") {
  const Animation noisy = arm([](int /*frame*/, auto& pose) {
    pose[0].translation.y = 1e-6;
    pose[elbow].rotation = axis_angle({0, 1, 0}, 5);
  });
  CHECK(compared(arm(), noisy, "{position: 0.001, rotation: 0.1}").origin == elbow);
}

TEST_CASE("what only one side has is listed") {
  Animation a = arm(), b = arm({}, 8);
  b.skeleton.joints[hand].name = "claw";
  a.skeleton.curves = {{"blink"}, {"smile"}};
  a.recording.curves = {{1, {0}}, {1, {0}}};
  b.skeleton.curves = {{"smile"}};
  b.recording.curves = {{1, {0, 0, 0.25, 0.5, 0, 0, 0, 0}}};
  a.recording.events = {{2, "notify", "legs", "step"}, {5, "notify", "legs", "step"}, {5, "notify", "legs", "step"}};
  b.recording.events = {{3, "notify", "legs", "step"}, {5, "notify", "legs", "step"}};

  const Comparison result = compared(a, b);
  CHECK(result.only[0].joints == std::vector<std::string>{"hand"});
  CHECK(result.only[1].joints == std::vector<std::string>{"claw"});
  CHECK(result.only[0].frames == std::vector<FrameSpan>{{8, 10}});
  CHECK(result.only[0].curves == std::vector<std::string>{"blink"});
  CHECK(result.only[0].events == std::vector{a.recording.events[0], a.recording.events[1]});
  CHECK(result.only[1].events == std::vector{b.recording.events[0]});
  REQUIRE(result.curves.size() == 1);
  CHECK(result.curves[0].first_frame == 2);
  CHECK(result.curves[0].worst_frame == 3);
  CHECK(compared(a, b, "{event: 0.1}").only[1].events.empty());
  CHECK_FALSE(compared(a, b, "{curve: 0.5}").same());
  CHECK(compared(a, b, "{curve: 0.5}", true).same());
}

TEST_CASE("another parent is a difference, and sharing nothing is no match") {
  Animation moved = arm(), strange = arm();
  moved.skeleton.joints[hand].parent = shoulder;
  CHECK(compared(arm(), moved).reparented == std::vector<std::string>{"hand"});
  for (Joint& joint : strange.skeleton.joints) joint.name += "2";
  CHECK_FALSE(compared(arm(), strange, "{}", true).same());
}

TEST_CASE("frame rates are compared on the slower one's frames, given a tolerance") {
  const auto swinging = [](int fps) {
    return arm(
        [=](int frame, auto& pose) {
          pose[shoulder].rotation = axis_angle({0, 0, 1}, 90.0 * frame / fps);
        },
        fps + 1, fps);
  };
  CHECK_FALSE(compared(swinging(25), swinging(10)).same());
  const Comparison result = compared(swinging(25), swinging(10), "{position: 0.00001, rotation: 0.001}");
  CHECK(result.same());
  CHECK(result.frames.size() == 11);
}

TEST_CASE("a part of a run is compared with the same frames of the whole") {
  const auto rising = [](int first) { return [=](int frame, auto& pose) { pose[0].translation.y = first + frame; }; };
  Animation part = arm(rising(4), 3);
  part.recording.first_frame = 4;
  CHECK(compared(arm(rising(0)), part).only[0].frames == std::vector<FrameSpan>{{0, 3}, {7, 10}});
  CHECK(compared(arm(rising(0)), part, "{}", true).same());
}

TEST_CASE("an engine's csv with uneven times and some of the joints borrows the hierarchy") {
  std::string rows = "joint,time,tx,ty,tz,qx,qy,qz,qw,note\n";
  for (const double time : {0.0, 0.013, 0.41, 0.77, 1.0}) {
    const Quat q = axis_angle({0, 0, 1}, 60 * time);
    rows += fmt::format("hand,{0},1,0,0,0,0,0,1,x\nshoulder,{0},1,0,0,0,0,{1},{2},y\n", time, q.z, q.w);
  }
  const Comparison result = compared(from_csv(rows), arm(), "{position: 0.001}", true);
  CHECK(result.only[1].joints == std::vector<std::string>{"root", "elbow"});
  CHECK(result.position.error == Approx(2));
  CHECK(result.position.frame == 10);
  CHECK(result.joint_errors(5)[shoulder].rotation == Approx(30));
}

TEST_CASE("a csv's times give its rate and its first frame") {
  const auto recording_of = [](const FrameRate& rate, const char* format) {
    std::string rows = short_headings;
    for (int frame = 7; frame < 400; ++frame)
      rows += fmt::format(fmt::runtime(format), rate.time_of(frame)) + ",a,0,0,0,1\n";
    return from_csv(rows).recording;
  };
  for (const FrameRate& rate : {FrameRate{30, 1}, {30000, 1001}, {12.5, 1}, {120, 1}}) {
    for (const char* format : {"{}", "{:.3f}"}) {
      CHECK(recording_of(rate, format).frame_rate == rate);
      CHECK(recording_of(rate, format).first_frame == 7);
    }
  }
}

TEST_CASE("a broken csv is refused at its place") {
  const auto [rows, message] = GENERATE(table<std::string, std::string>({
      {"", "the file is empty"},
      {short_headings, "no rows"},
      {"time,speed\n0,1\n", "no column \"qx\""},
      {"time,joint,tx,qx,qy,qz,qw\n", "no column \"ty\""},
      {short_headings + "0,a,0,0,0\n", "poses.csv:2:1: error: this row has 5 cells"},
      {short_headings + "0,a,0,nan,0,1\n", "poses.csv:2:7: error: \"nan\" is not a finite number"},
      {short_headings + "0,a,0,0,0,0\n", "all zeros"},
      {short_headings + "1,a,0,0,0,1\n0,a,0,0,0,1\n", "time goes back"},
      {short_headings + "0,a,0,0,0,1\n0,a,0,0,0,1\n", "two rows"},
      {short_headings + "0,a,0,0,0,1\n1,b,0,0,0,1\n", "first frame does not have"},
      {short_headings + "0,a,0,0,0,1\n0,b,0,0,0,1\n1,a,0,0,0,1\n", "poses.csv:4:1: error: the frame that starts here"},
  }));
  CHECK_THROWS_WITH(from_csv(rows), Contains(message));
}

TEST_CASE("a csv whose times are far too large is refused") {
  const Animation far = from_csv(short_headings + "0,root,0,0,0,1\n1,root,0,0,0,1\n1e300,root,0,0,0,1\n");
  CHECK_THROWS_WITH(compared(arm(), far), Contains("too many to compare"));
}

}  // namespace posebake
