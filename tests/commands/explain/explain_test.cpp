#include "support/mannequin_project.h"

namespace posebake::test {
namespace {

std::string explained(const std::string& graph, const std::string& timeline, int frame, const char* joint = "head") {
  const MannequinProject project(graph);
  project.write("run.yaml", "duration: 3\nfps: 10\n" + timeline);
  const Finished done =
      project.run({"explain", "graph.yaml", "run.yaml", "--frame", std::to_string(frame), "--joint", joint});
  INFO(done.err);
  REQUIRE(done.status == 0);
  return done.out;
}

const std::string gated_machine = R"(
inputs: {speed: float, hit: trigger, shield: bool}
variables: {fast: speed * 2 > 6}
output:
  type: state_machine
  any: [{to: gate, when: hit}]
  conduits: {gate: {when: not shield, transitions: [{to: c, when: speed > 9}, {to: b, duration: 1, joint_durations: {head: 0.5}}]}}
  states:
    a: {pose: idle, transitions: [{to: b, when: fast and state_time > 0.2}, {to: c, when: hit and not shield}]}
    b: {pose: walk}
    c: {pose: run}
)";

}  // namespace

TEST_CASE("explain fills in a rule and says what decides it") {
  const std::string text = explained(gated_machine, "curves: {speed: 2.9}", 5);
  CHECK(says(text, "-> b: not taken: its rule is false"));
  CHECK(says(text, "fast and state_time > 0.2  =>  false and 0.5 > 0.2  =>  false"));
  CHECK(says(text, "2.9 * 2 > 6"));
  CHECK(says(text, "speed * 2 is 5.8, 0.2 below 6"));
  CHECK(!says(text, "state_time is"));
}

TEST_CASE("explain follows a conduit, also on a tick between frames") {
  CHECK(
      says(explained(gated_machine, "curves: {shield: true}\ntriggers: {hit: [1]}", 10), "but the conduit's does not"));
  for (const char* timeline : {"triggers: {hit: [1]}", "tick_rate: 40\ntriggers: {hit: [0.95]}"}) {
    const std::string text = explained(gated_machine, timeline, 10);
    CHECK(says(text, "any -> conduit gate: TAKEN"));
    CHECK(says(text, "speed is 0, 9 below 9"));
    CHECK(says(text, "-> b: TAKEN, with a fade of 1 s"));
    CHECK(says(text, "-> c: not taken: its rule holds, but an earlier transition was taken"));
  }
}

TEST_CASE("explain says what a transition waits for, and where a travel goes") {
  const std::string graph = R"(
inputs: {hit: {type: trigger, waits: true}, goal: {type: request, options: [c, d]}}
output:
  type: state_machine
  travel: goal
  states:
    a: {pose: walk, transitions: [{to: b, when: hit, exit_time: 0.8, offset: 0.5, duration: 1, interruptible: false}]}
    b: {pose: run, transitions: [{to: a, when: state_time > 0.1}, {to: c, travel: only}]}
    c: idle
    d: fall
)";
  const std::string pressed = "triggers: {hit: [0.2]}", sent = "requests: {goal: [[0.2, c]]}";
  const std::string waiting = explained(graph, pressed, 5);
  CHECK(says(waiting, "its rule holds, but it waits for its exit time"));
  CHECK(says(waiting, "its exit time is 0.8, and the state has played 0.5 of its length"));
  CHECK(says(waiting, "nothing has acted on it"));
  CHECK(says(explained(graph, pressed, 8), "TAKEN, with a fade of 1 s, from 0.5 of its target, not interruptible"));
  const std::string fading = explained(graph, pressed, 12);
  CHECK(says(fading, "-> a: not taken: its rule holds, but it cannot interrupt the fade"));
  CHECK(says(fading, "-> c: not taken: only a travel takes it"));
  CHECK(says(explained(graph, sent, 5), "output is travelling: a -> b -> c"));
  CHECK(says(explained(graph, sent, 12), "-> a: not taken: its rule holds, but a travel is under way"));
  CHECK(says(explained(graph, sent, 18), "-> c: TAKEN by a travel"));
  CHECK(says(explained(graph, "requests: {goal: [[0.2, d]]}", 3), "a travel found no path"));
}

TEST_CASE("explain gives a joint the weight of its own part of a fade") {
  CHECK(says(explained(gated_machine, "triggers: {hit: [1]}", 12, "head"), "40%  walk at 0.2 s"));
  CHECK(says(explained(gated_machine, "triggers: {hit: [1]}", 12, "hand_l"), "20%  walk at 0.2 s"));
}

TEST_CASE("explain follows a joint through layers, additives, a mirror and IK") {
  const std::string graph = R"(
nodes:
  layers:
    type: layered
    base: {type: lerp, poses: [idle, walk], value: 0.25}
    layers: [{pose: reload, weight: 0.8, mask: {hand_r: 0.5}}]
  added: {type: additive, base: layers, pose: run, reference: idle, weight: 0.3}
output: {type: two_bone_ik, base: {type: mirror, pose: added}, chain: [upper_arm_l, forearm_l, hand_l], target: [0, 1, 0.3]}
)";
  const std::string hand = explained(graph, "", 1, "hand_l"), head = explained(graph, "", 1);
  for (const char* part : {"45%   idle at 0.1 s, its hand_r", "40%   reload", "15%   walk", "+30%  run at 0.1 s",
                           "mirrors hand_l from hand_r", "then turns hand_l with weight 1"})
    CHECK(says(hand, part));
  CHECK(hand.find("mask weight") < hand.find("mirrors hand_l"));
  CHECK(hand.find("mirrors hand_l") < hand.find("then turns hand_l"));
  CHECK(says(head, "75%   idle"));
  CHECK(!says(head, "then turns"));
}

TEST_CASE("explain gives a section's state_time in seconds of the run, though its rate has changed") {
  const std::string graph = R"(
inputs: {go: trigger, pace: float}
output:
  type: slot
  source: idle
  montages:
    m: {clip: reload, play: go, rate: pace, sections: {a: {start: 0, jumps: [{to: b, when: state_time > 5}]}, b: {start: 1.5}}}
)";
  CHECK(says(explained(graph, "triggers: {go: [0]}\ncurves: {pace: [[0, 1], [0.5, 0.25]]}", 10), "=>  1 > 5"));
}

TEST_CASE("explain needs no timeline, and takes a frame as --from does") {
  const MannequinProject project("output: walk");
  const Finished alone = project.run({"explain", "graph.yaml", "--frame", "12f"});
  CHECK(alone.status == 0);
  CHECK(alone.err.empty());
  CHECK(alone.out == project.run({"explain", "graph.yaml", "--frame", "12", "--duration", "0.4"}).out);
}

TEST_CASE("explain refuses a frame past the end and an unknown joint") {
  const MannequinProject project("output: idle");
  CHECK(says(project.run({"explain", "graph.yaml", "--duration", "1", "--frame", "31"}).err, "frames 0 to 30"));
  CHECK(says(project.run({"explain", "graph.yaml", "--frame", "0", "--joint", "haed"}).err, "did you mean \"head\""));
}

}  // namespace posebake::test
