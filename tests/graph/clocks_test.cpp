#include <catch2/catch.hpp>

#include "support/mannequin_project.h"
#include "support/stage.h"

using namespace posebake;
using namespace posebake::test;
using Frames = std::vector<int>;

namespace {

// `shown` is 0 on frames 3 to 6, and 1 on the others.
const std::string clocked = R"(
inputs: {fire: trigger, halt: bool}
variables: {shown: 'if(time > 0.25 and time < 0.65, 0, 1)'}
clips:
  east: {file: ruler, take: run1, root_motion: {joint: clock}}
  north: {file: ruler, take: run4, root_motion: {joint: clock}}
  once: {file: ruler, take: run2, loop: false}
  noisy:
    file: ruler
    take: run1
    notifies: [{name: first, time: 0}, {name: last, time: 1}, {name: air, time: 0.25, end: 0.75}]
output: )";

}  // namespace

TEST_CASE("with `pause`, a pose stands still while it has no weight") {
  const std::string node = GENERATE(
      "{type: lerp, poses: [p0, run4], value: shown, pause: PAUSE}",
      "{type: lerp, poses: [p0, {type: state_machine, states: {x: run4}}], value: shown, pause: PAUSE}",
      "{type: layered, base: p0, layers: [{pose: run4, weight: shown, pause: PAUSE}]}",
      "{type: additive, base: rest, pose: run4, reference: rest, weight: shown, pause: PAUSE}",
      "{type: aim_offset, base: rest, reference: rest, weight: shown, axes: [{value: 0}], "
      "samples: [{clip: run4, at: 0}], pause: PAUSE}",
      "{type: blend_space, axes: [{value: shown}], samples: [{clip: p0, at: 0}, {pose: run4, at: 1}], pause: PAUSE}",
      "{type: slot, source: run4, pause: PAUSE, "
      "montages: {m: {clip: p0, play: shown == 0, stop: shown == 1, blend_in: 0, blend_out: 0}}}");
  INFO(node);
  const auto with = [&](const char* pause) {
    return clocked + std::string(node).replace(node.find("PAUSE"), 5, pause);
  };
  const bool idle_nodes = GENERATE(true, false);
  const auto adjust = [&](Run& run) { run.reports_idle_nodes = idle_nodes; };
  CHECK(Stage(with("false"), "duration: 1", adjust).clock(10).z == Approx(1));
  CHECK(Stage(with("true"), "duration: 1", adjust).clock(10).z == Approx(0.6));
}

TEST_CASE("a switch that pauses keeps the step of the pose that it cuts from, and starts the others at their start") {
  const Stage stage(clocked +
                    "{type: switch, poses: [{type: clip, clip: run2, start: 1}, run4], index: shown, "
                    "duration: 0, pause: true}");
  CHECK(stage.clock(4).y == Approx(1.2));
  CHECK(stage.clock(10).z == Approx(0.7));
}

TEST_CASE("a time scale drives the clips, fades, state times and root motion below it") {
  const Stage stage(clocked + R"(
  type: time_scale
  rate: 2
  pose:
    type: state_machine
    states: {a: {pose: p0, transitions: [{to: b, when: state_time >= 0.6, duration: 0.8}]}, b: p1})");
  CHECK(stage.frames_of("transition", "b") == Frames{3});
  CHECK(near(stage.gauges(4, 2), {0.75, 0.25}));
  const Stage moving(clocked + "{type: time_scale, rate: 3 * shown, pose: east}");
  CHECK(near(moving.shots[10].root.offset, {1.8, 0, 0}));
  CHECK(Stage(clocked + "{type: time_scale, rate: 0.25 - time, pose: run4}").clock(10).z == Approx(0.02));
}

TEST_CASE("a time scale reaches sync groups, poses that were left alone, smoothing and `time_remaining`") {
  const auto clock_of = [](const std::string& pose, const char* rate) {
    return Stage(clocked + "{type: time_scale, rate: " + rate + ", pose: " + pose + "}").clock(10);
  };
  // The steps are 0.01, 0.02, ... 0.1.
  CHECK(clock_of("{type: clip, clip: run4, sync_group: feet}", "time").z == Approx(0.55));
  CHECK(clock_of("{type: lerp, poses: [p0, run4], value: floor(time + 0.01)}", "time").z == Approx(0.55));
  const Stage smoothed(clocked + R"({type: time_scale, rate: time, pose: {type: blend_space,
      axes: [{value: sign(time), smoothing: 0.55}], samples: [{clip: p0, at: 0}, {clip: p1, at: 1}]}})");
  CHECK(smoothed.gauges(10, 1)[0] == Approx(std::exp(-1)));
  const Stage outer(clocked + "{type: state_machine, states: {a: {pose: {type: time_scale, rate: 4, pose: run4}}}}");
  CHECK(outer.node(3, "output").clock.time_remaining == Approx(0.7));
}

TEST_CASE("an inertial blend under a time scale is the same blend, sooner") {
  const auto cut = [](const char* rate, const char* timeline) {
    return Stage(clocked + "{type: time_scale, rate: " + rate + R"(, pose: {type: state_machine, states: {
        a: {pose: {type: lerp, poses: [east, run2], value: 0.5},
            transitions: [{to: b, when: state_time >= 0.4, duration: 0.6, blend: inertial}]}, b: north}}})",
                 timeline);
  };
  const Stage fast = cut("2", "{duration: 1, fps: 20}"), plain = cut("1", "duration: 1");
  CHECK(plain.clock(6).y > 0.1);
  CHECK(near(fast.clock(6), plain.clock(6)));
  CHECK(near(fast.shots[10].root.offset, plain.shots[10].root.offset));
}

TEST_CASE("a ping-pong plays there and back, with each notify once as it is passed") {
  const std::string rate = GENERATE("1", "-1");
  const Stage stage(clocked + "{type: clip, clip: noisy, loop: ping_pong, rate: " + rate + "}", "duration: 3.5");
  CHECK(near({stage.clock(8).x, stage.clock(10).x, stage.clock(13).x, stage.clock(22).x}, {0.8, 1, 0.7, 0.2}));
  CHECK(stage.frames_of("notify", "first") == Frames{0, 20});
  CHECK(stage.frames_of("notify", "last") == Frames{10, 30});
  CHECK(stage.frames_of("notify_begin", "air") == Frames{3, 13, 23, 33});
  CHECK(stage.frames_of("notify_end", "air") == Frames{8, 18, 28});
}

TEST_CASE("a ping-pong that turns between frames loses no notify and no root motion") {
  const Stage stage(clocked + "{type: clip, clip: noisy, loop: ping_pong, rate: 23}", "duration: 0.3");
  CHECK(stage.frames_of("notify", "last") == Frames{1, 2, 3});
  CHECK(stage.frames_of("notify", "first") == Frames{0, 1, 2, 3});
  const Stage moving(clocked + "{type: clip, clip: east, loop: ping_pong, rate: 3}");
  CHECK(near(moving.shots[4].root.offset, {0.8, 0, 0}));
  CHECK(near(moving.shots[7].root.offset, {0.1, 0, 0}));
}

TEST_CASE("a blend space mixes poses with clips, each with its own clock and its share of the root motion") {
  const Stage stage(clocked + R"({type: blend_space, axes: [{value: 0.25}],
      samples: [{pose: {type: lerp, poses: [p1, north], value: 0.5}, at: 1}, {clip: east, at: 0}]})");
  CHECK(stage.gauges(5, 2)[1] == Approx(0.125));
  CHECK(near(stage.shots[10].root.offset, {0.75, 0, 0.125}));
  CHECK(
      Stage(clocked + "{type: blend_space, rate: 2, axes: [{value: 0}], samples: [{pose: run4, at: 0}]}").clock(10).z ==
      Approx(2));
}

TEST_CASE("in a blend space only the heaviest pose is heard, and poses keep step with its clips in a sync group") {
  const auto space = [](const char* value) {
    return Stage(clocked + "{type: blend_space, sync_group: feet, axes: [{value: " + value + R"(}],
        samples: [{clip: run4, at: 0}, {pose: {type: clip, clip: noisy, sync_group: feet}, at: 1}]})");
  };
  CHECK(space("0.4").frames_of("notify", "first").empty());
  CHECK(near(space("0.4").clock(8), {0.4 * 0.2, 0, 0.6 * 0.8}));
  CHECK(space("0.6").frames_of("notify", "first") == Frames{0, 10});
  CHECK(near(space("0.6").clock(8), {0.6 * 0.8, 0, 0.4 * 3.2}));
  CHECK(near(space("1").clock(8), {0.8, 0, 0}));
}

TEST_CASE("a montage plays a pose from its start, and fades out as its heaviest player ends") {
  const Stage stage(clocked + R"({type: slot, source: p0, montages: {
      other: {clip: p2, play: halt}, m: {pose: {type: state_machine, states: {x: once}}, play: fire, rate: 2}}})",
                    "{duration: 2, triggers: {fire: [0.2]}}");
  CHECK(near(stage.gauges(3, 1), {0.5}));
  CHECK(stage.clock(7).y == Approx(1));
  CHECK(near(stage.gauges(11, 1), {0.5}));
  CHECK(stage.frames_of("montage_end", "m") == Frames{12});
  CHECK(stage.frames_of("state_start", "x") == Frames{2});
  CHECK(stage.frames_of("state_end", "x") == Frames{12});
}

TEST_CASE("a pose that is played again starts over, and one that loops, is added or takes the root does as a clip") {
  const Stage again(clocked + "{type: slot, source: p0, montages: {m: {pose: once, play: fire}}}",
                    "{duration: 3, triggers: {fire: [0.2, 0.6]}}");
  // The old pose coasts on through the frame of the restart.
  CHECK(again.clock(6).y == Approx(0.4));
  CHECK(again.clock(9).y == Approx(0.3));
  CHECK(again.frames_of("montage_start", "m") == Frames{2, 6});
  CHECK(again.frames_of("montage_end", "m") == Frames{6, 26});

  const std::string keys = GENERATE("loop: true, stop: time > 1.55", "reference: rest", "root_motion: override");
  const auto played = [&](const std::string& kind) {
    return Stage(clocked + "{type: slot, source: north, montages: {m: {" + kind + ": east, play: fire, " + keys + "}}}",
                 "{duration: 2, triggers: {fire: [0.2]}}");
  };
  const Stage pose = played("pose"), clip = played("clip");
  CHECK(pose.frames_of("montage_end", "m") == clip.frames_of("montage_end", "m"));
  CHECK(near(pose.shots[20].root.offset, clip.shots[20].root.offset));
  CHECK(near(pose.clock(5), clip.clock(5)));
}

TEST_CASE("clocks that cannot work are refused") {
  const auto refusal = [](const std::string& node) { return refusal_of(clocked + node); };
  const std::string shared = "{type: clip, clip: run1, cached: true}";
  CHECK(says(refusal("{type: time_scale, rate: -1, pose: run1}"), "cannot run backwards"));
  CHECK(says(refusal("{type: time_scale, rate: 2, pose: " + shared + "}"), "is cached"));
  CHECK(says(refusal("{type: slot, source: p0, montages: {m: {play: fire, pose: " + shared + "}}}"), "is cached"));
  CHECK(says(refusal("{type: slot, source: p0, montages: {m: {play: fire}}}"), "needs `clip` or `pose`"));
  CHECK(says(refusal("{type: clip, clip: run1, loop: pingpong}"), "ping_pong"));
  CHECK(says(refusal("{type: clip, clip: run1, loop: ping_pong, sync_group: feet}"), "cannot join a sync group"));
  CHECK(says(refusal("{type: aim_offset, base: p0, reference: p0, axes: [{value: 0}], samples: [{pose: p1, at: 0}]}"),
             "must be clips"));
}
