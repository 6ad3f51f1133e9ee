#include <catch2/catch.hpp>

#include "support/mannequin_project.h"
#include "support/stage.h"

using namespace posebake;
using namespace posebake::test;
using Frames = std::vector<int>;

namespace {

const std::string waiting_inputs = R"(
inputs:
  go: bool
  hit: trigger
  press: {type: trigger, waits: true}
  tap: {type: trigger, waits: 0.3}
  goal: {type: request, options: [a, b, c, d]}
)";

// From `a`, which plays `pose`, to `b`.
std::string leaving(const std::string& pose, const std::string& keys, const std::string& target = "p1") {
  return waiting_inputs + "output: {type: state_machine, states: {a: {pose: " + pose + ", transitions: [{to: b, " +
         keys + "}]}, b: {pose: " + target + "}}}";
}

Frames leaves_on(const std::string& pose, const std::string& keys, const std::string& timeline = "") {
  return Stage(leaving(pose, keys), "duration: 4\n" + timeline).frames_of("transition", "b");
}

// a - b - c in a row, and d apart.
const std::string travelled = waiting_inputs + R"(
output:
  type: state_machine
  travel: goal
  any: [{to: e, when: hit, duration: 0}]
  states:
    a: {pose: p0, transitions: [{to: c, when: 'false', travel: false}, {to: b, travel: only, duration: 0.4, bidirectional: true}]}
    b: {pose: run1, transitions: [{to: a, when: go}, {to: c, travel: only, exit_time: 0.7, duration: 0}]}
    c: p2
    d: p3
    e: {pose: p4, transitions: [{to: c, travel: only}]}
)";

}  // namespace

TEST_CASE("an exit time is a point of each lap of a loop, and the rest of any other clip") {
  const std::string late = "curves: {go: [[0, false], [1.75, true]]}";
  CHECK(leaves_on("run2", "exit_time: 0.25") == Frames{5});
  CHECK(leaves_on("run1", "exit_time: 0.55") == Frames{6});
  CHECK(leaves_on("run1", "exit_time: 1") == Frames{10});
  CHECK(leaves_on("run1", "exit_time: 0") == Frames{10});
  CHECK(leaves_on("run1", "exit_time: 2.5") == Frames{25});
  CHECK(leaves_on("run1", "exit_time: 0.5, when: go", late) == Frames{25});
  CHECK(leaves_on("{type: clip, clip: run1, loop: false}", "exit_time: 0.5, when: go", late) == Frames{18});
  CHECK(leaves_on("{type: clip, clip: run1, loop: false}", "exit_time: 3") == Frames{10});
}

TEST_CASE("an exit time follows the state's heaviest player, whatever its kind and direction") {
  CHECK(leaves_on("{type: clip, clip: run1, rate: 3}", "exit_time: 2") == Frames{7});
  CHECK(leaves_on("{type: clip, clip: run1, rate: -1}", "exit_time: 1.3") == Frames{13});
  CHECK(leaves_on("{type: clip, clip: run1, loop: ping_pong}", "exit_time: 0.75") == Frames{15});
  CHECK(leaves_on("{type: lerp, poses: [run1, run4], value: 0.6}", "exit_time: 0.5") == Frames{20});
  CHECK(leaves_on("{type: time_scale, pose: run4, rate: 2}", "exit_time: 0.5") == Frames{10});
  CHECK(leaves_on("{type: state_machine, states: {x: run2}}", "exit_time: 0.5") == Frames{10});
  CHECK(leaves_on("{type: slot, source: run1, montages: {m: {clip: run4, play: true, blend_in: 0}}}",
                  "exit_time: 0.5") == Frames{20});
  CHECK(leaves_on("{type: slot, source: p0, montages: {m: {clip: run1, play: true, loop: true, blend_in: 0}}}",
                  "exit_time: 1.5") == Frames{15});
  // Half of 1 s and half of 2 s make a cycle of 1.5 s.
  CHECK(leaves_on("{type: blend_space, axes: [{value: 0.5}], samples: [{clip: run1, at: 0}, {clip: run2, at: 1}]}",
                  "exit_time: 1.2") == Frames{18});
}

TEST_CASE("a transition that waits for its exit time lets a later one go") {
  const Stage stage(R"(
output:
  type: state_machine
  states: {a: {pose: run1, transitions: [{to: b, exit_time: 0.9}, {to: c, when: time > 0.25}]}, b: p1, c: p2})");
  CHECK(stage.frames_of("transition", "c") == Frames{3});
  CHECK(stage.node(2, "output").rules[0].verdict == RuleReport::Verdict::waits_for_exit_time);
}

TEST_CASE("an offset starts every player of the target that far through its clip") {
  const auto clock_after = [](const std::string& target) {
    return Stage(leaving("p0", "when: time > 0.25, duration: 0, offset: 0.25", target)).clock(5);
  };
  CHECK(near(clock_after("run4"), {0, 0, 1.2}));
  CHECK(near(clock_after("{type: clip, clip: run4, rate: -1}"), {0, 0, 2.8}));
  CHECK(near(clock_after("{type: clip, clip: run4, sync_group: feet}"), {0, 0, 1.2}));
  CHECK(near(clock_after("{type: state_machine, states: {x: run2}}"), {0, 0.7, 0}));
  // This one is left alone until it has weight.
  CHECK(near(clock_after("{type: lerp, poses: [p0, run4], value: 'if(time > 0.45, 1, 0)'}"), {0, 0, 1.2}));
  for (const char* sync : {"phase", "none"}) {
    CHECK(near(clock_after("{type: blend_space, axes: [{value: 0}], samples: [{clip: run2, at: 0}], sync: " +
                           std::string(sync) + "}"),
               {0, 0.7, 0}));
  }
}

TEST_CASE("an offset skips the notifies and the root motion before it") {
  const Stage stage(R"(
clips:
  east: {file: ruler, take: run1, root_motion: {joint: clock}, notifies: [{name: early, time: 0.2}, {name: late, time: 0.7}]}
)" + leaving("p0", "when: time > 0.55, duration: 0, offset: 0.5", "east"));
  CHECK(stage.frames_of("notify", "early").empty());
  CHECK(stage.frames_of("notify", "late") == Frames{8});
  CHECK(near(stage.shots[10].root.offset, {0.4, 0, 0}));
}

TEST_CASE("a fade that is not interruptible holds back every transition, and a switch's next choice") {
  const Stage machine(R"(
output:
  type: state_machine
  any: [{to: c, when: time > 0.25}]
  states: {a: {pose: p0, transitions: [{to: b, when: time > 0.05, duration: 0.5, interruptible: false}]}, b: p1, c: p2})");
  CHECK(machine.frames_of("transition", "c") == Frames{6});
  CHECK(machine.node(4, "output").rules[0].verdict == RuleReport::Verdict::waits_for_fade);

  const Stage choice(
      "output: {type: switch, poses: [p0, p1, p2], index: time * 10, duration: 0.4, interruptible: false}");
  CHECK(near(choice.gauges(4, 3), {0.25, 0.75, 0}));
  CHECK(near(choice.gauges(7, 3), {0, 0.5, 0.5}));
}

TEST_CASE("a trigger that waits stays set until a transition takes it, or its time is up") {
  CHECK(leaves_on("run1", "exit_time: 0.8, when: hit", "triggers: {hit: [0.2]}").empty());
  CHECK(leaves_on("run1", "exit_time: 0.8, when: tap", "triggers: {tap: [0.4]}").empty());
  CHECK(leaves_on("run1", "exit_time: 0.8, when: tap", "triggers: {tap: [0.5]}") == Frames{8});
  const Stage stage(leaving("run1", "exit_time: 0.4, when: press"), "{duration: 0.6, triggers: {press: [0.2]}}");
  CHECK(stage.values("press") == std::vector<double>{0, 0, 1, 1, 1, 0, 0});
}

TEST_CASE("a montage, a jump and a restart each use a waiting trigger up") {
  const Stage slot(waiting_inputs + R"(
output:
  type: slot
  source: p0
  montages:
    swing:
      clip: run2
      play: press and time > 0.25
      sections: {one: {start: 0, last: true, jumps: [{to: two, when: tap}]}, two: {start: 1}})",
                   "{duration: 2, triggers: {press: [0.1], tap: [0.3]}}");
  CHECK(slot.frames_of("montage_start", "swing") == Frames{3});
  CHECK(slot.frames_of("section_start", "two") == Frames{13});
  CHECK(slot.values("tap")[5] == 0);
  const Stage clip(waiting_inputs + "output: {type: clip, clip: run4, restart: press}",
                   "{duration: 1, triggers: {press: [0.3]}}");
  CHECK(clip.clock(10).z == Approx(0.7));
}

TEST_CASE("a travel goes the shortest way, waiting for fades and exit times and not for rules") {
  const Stage stage(travelled, "{duration: 2, requests: {goal: [[0.2, c]]}, curves: {go: true}}");
  CHECK(stage.frames_of("transition", "b") == Frames{2});
  CHECK(stage.frames_of("transition", "c") == Frames{9});
  CHECK(stage.frames_of("transition", "a").empty());
  CHECK(stage.node(4, "output").path == std::vector{2});
  CHECK(stage.node(9, "output").path.empty());
}

TEST_CASE("a travel ends at another request or at a transition of `any`, and jumps where no path leads") {
  const auto states_of = [](const std::string& timeline) {
    std::string entered;
    const Stage stage(travelled, "{duration: 2, " + timeline + "}");
    for (size_t frame = 0; frame < stage.shots.size(); ++frame) {
      for (const Event& event : stage.shots[frame].events) {
        if (event.type == EventType::transition) entered.append(event.name).append(std::to_string(frame));
      }
    }
    return entered;
  };
  CHECK(states_of("requests: {goal: [[0.2, c], [0.4, b]]}") == "b2");
  CHECK(states_of("requests: {goal: [[0.2, c], [0.4, a]]}") == "b2a6");
  CHECK(states_of("requests: {goal: [[0.2, c]]}, triggers: {hit: [0.4]}") == "b2e4");
  CHECK(states_of("requests: {goal: [[0.2, b], [0.3, d]]}") == "b2d6");
  CHECK(states_of("requests: {goal: [[0.2, a]]}").empty());
}

TEST_CASE("keys for waiting and travel that cannot work are refused") {
  CHECK(says(refusal_of(leaving("p0", "travel: only")), "this machine takes no travels"));
  CHECK(says(refusal_of(leaving("p0", "exit_time: 1, bidirectional: true")), "no `when` to reverse"));
  CHECK(says(refusal_of(leaving("p0", "duration: 1")), "a transition needs `when`"));
  CHECK(!refusal_of(leaving("p0", "when: go, offset: 1.5")).empty());
  CHECK(says(refusal_of(waiting_inputs + "output: {type: state_machine, travel: go, states: {a: p0}}"),
             "\"go\" is not a request with options"));
  CHECK(says(refusal_of(waiting_inputs + "output: {type: state_machine, travel: goal, states: {a: p0}}"),
             "no state \"b\""));
  CHECK(says(refusal_of("inputs: {x: {type: bool, waits: true}}\noutput: p0"), "only a trigger waits"));
}
