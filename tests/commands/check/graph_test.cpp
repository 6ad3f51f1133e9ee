#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "checking.h"
#include "support/files.h"

namespace posebake::test {
namespace {

using Catch::Contains;

// States a, b, c and so on, each with these transitions.
std::string machine_of(const std::vector<std::string>& exits, const std::string& keys = {}) {
  std::string states;
  for (size_t i = 0; i < exits.size(); ++i)
    states += fmt::format("\n    {:c}: {{pose: idle, transitions: [{}]}}", 'a' + i, exits[i]);
  return "inputs: {speed: float, other: float, n: int, go: bool, stop: bool, hit: trigger, v: vector}\n"
         "variables: {pace: size2d(v), fast: speed > 5, twice: speed * 2}\n"
         "output:\n  type: state_machine\n  states:" +
         states + "\n  " + keys;
}

std::string to(const char* state, const std::string& rule) {
  return fmt::format("{{to: {}, when: '{}'}},", state, rule);
}

std::string aim_faults(const std::string& value, const std::string& keys = {},
                       const std::string& rest = "output: aimed") {
  return faults(aim_graph(value, keys) + rest);
}

}  // namespace

TEST_CASE("unreachable-state") {
  const Finding finding = finding_of(check(machine_of({to("b", "go"), "", to("a", "stop")})), "unreachable-state");
  CHECK_THAT(finding.message, Contains("to \"c\": no transition leads to it"));
  CHECK(finding.place.line == 8);
  CHECK(faults(machine_of({to("b", "go"), to("c", "stop"), ""})).empty());
  CHECK(faults(machine_of({"", ""}, "any: [{to: b, when: hit}]")).empty());
  CHECK(faults(machine_of({to("b", "go"), ""}, "entry: b")) == "unreachable-state");
  const std::string gate = "conduits: {gate: {when: speed > 3, transitions: [{to: b}]}}";
  CHECK(faults(machine_of({to("gate", "speed < 2"), ""}, gate)) == "unreachable-state");
  CHECK(faults(machine_of({to("gate", "speed < 4"), ""}, gate)).empty());
}

TEST_CASE("a transition that waits hides no other, and goes round with none") {
  const std::string timed = "{to: b, when: go, exit_time: 0.5},";
  CHECK(faults(machine_of({timed + to("c", "go"), "", ""})).empty());
  CHECK(faults(machine_of({"{to: b, exit_time: 0.9}, {to: c, when: go, exit_time: 0.5}", "", ""})).empty());
  CHECK(faults(machine_of({timed, to("a", "go")}), "{duration: 5, curves: {go: true}}").empty());
  CHECK_THAT(faults(machine_of({timed + "{to: c, when: go and stop, exit_time: 0.5}", "", ""})),
             Contains("shadowed-transition"));
  CHECK_THAT(faults(machine_of({to("c", "go") + timed, "", ""})), Contains("shadowed-transition"));
  const Findings missed = check(machine_of({"{to: b, when: hit, exit_time: 0.5}", ""}), "triggers: {hit: [0.2]}");
  CHECK_THAT(finding_of(missed, "never-taken").message, Contains("but it waits for its exit time"));
}

TEST_CASE("a travel reaches states, but not those that it has no way to") {
  const std::string graph = R"(
inputs: {goal: {type: request, options: [a, c, d]}}
output:
  type: state_machine
  travel: goal
  states:
    a: {pose: idle, transitions: [{to: b, travel: only, bidirectional: true}]}
    b: {pose: idle, transitions: [{to: c, travel: only, bidirectional: true}]}
    c: idle
    d: idle
)";
  CHECK(faults(graph, "{duration: 3, requests: {goal: [[0, c], [0.4, a], [0.8, c], [1.2, a], [1.6, d]]}}").empty());
  CHECK(faults(graph + "    e: idle") == "unreachable-state");
}

TEST_CASE("constant-rule") {
  for (const char* rule : {"speed > 1 or speed <= 1", "true", "pace >= 0", "go or not go", "fast or twice <= 10",
                           "n < 1 or n > 0", "abs(speed) > -1"}) {
    INFO(rule);
    CHECK(faults(machine_of({to("b", rule), ""})) == "constant-rule");
  }
  for (const char* rule : {"speed > 2 and speed < 1", "time_remaining < 0", "n > 1 and n < 2", "clamp(speed, 0, 1) > 1",
                           "speed > other and other > speed", "weight_of(\"a\") > 1"}) {
    INFO(rule);
    CHECK(faults(machine_of({to("b", rule), ""})) == "constant-rule unreachable-state");
  }
  for (const char* rule : {"speed > 1 or speed < 1", "pace > 0", "time_remaining <= 0", "speed > 1 and speed < 1.001",
                           "speed > 1 and other < 1"}) {
    INFO(rule);
    CHECK(faults(machine_of({to("b", rule), ""})).empty());
  }
  const std::string slot = "inputs: {n: int}\noutput: {type: slot, source: idle, montages: {m: {clip: reload, play: ";
  CHECK(faults(slot + "n == 1 and n == 2}}}") == "constant-rule");
  CHECK(faults(slot + "true}}}").empty());
}

TEST_CASE("shadowed-transition") {
  const auto two_ways = [](const char* first, const char* second) {
    return machine_of({to("b", first) + to("b", second), ""});
  };
  CHECK_THAT(finding_of(check(two_ways("not (speed <= 1)", "speed > 5")), "shadowed-transition").message,
             Contains("`not (speed <= 1)`"));
  CHECK(faults(two_ways("twice > 2", "fast and go")) == "shadowed-transition");
  CHECK(faults(two_ways("speed > 5", "speed > 1")).empty());
  CHECK(faults(two_ways("speed > 1", "speed >= 1")).empty());
  CHECK(faults(two_ways("speed > 1 and go", "speed > 5")).empty());
  CHECK(faults(machine_of({to("b", "go") + to("b", "not go") + to("b", "fast"), ""})) == "shadowed-transition");
  CHECK(faults(machine_of({to("b", "go and stop"), ""}, "any: [{to: b, when: go}]")) == "shadowed-transition");
  CHECK(faults(machine_of({"", "", ""}, "any: [{to: b, when: hit}, {to: c, when: hit and go}]")) ==
        "shadowed-transition");
  CHECK(faults(machine_of({"", "", ""}, "any: [{to: c, when: hit and go}, {to: b, when: hit}]")).empty());
  CHECK(faults(machine_of({to("k", "go"), ""}, "conduits: {k: {transitions: [{to: b}, {to: b, when: fast}]}}")) ==
        "shadowed-transition");
}

TEST_CASE("thrash by the rules") {
  const auto there_and_back = [](const char* there, const char* back) {
    return machine_of({to("b", there), to("a", back)});
  };
  CHECK_THAT(finding_of(check(there_and_back("speed > 1", "speed < 2")), "thrash").message,
             Contains("`speed` is between 1 and 2"));
  CHECK(faults(there_and_back("go", "go")) == "thrash");
  CHECK(faults(there_and_back("speed >= 1", "speed <= 1")) == "thrash");
  CHECK(faults(there_and_back("interp_to(speed, 5) > 1", "speed < 2")) == "thrash");
  CHECK(faults(machine_of({to("b", "go"), to("c", "go"), to("a", "go and fast")})) == "thrash");
  CHECK(faults(there_and_back("speed > 2", "speed < 1")).empty());
  CHECK(faults(there_and_back("speed > 1", "speed < 1")).empty());
  CHECK(faults(there_and_back("hit", "hit")).empty());
  CHECK(faults(there_and_back("go", "stop")).empty());
  CHECK(faults(there_and_back("go", "go and state_time > 1")).empty());
  CHECK(faults(there_and_back("go", "time_remaining < 0.2")).empty());
  CHECK(faults(there_and_back("pace < 1", "pace < 2 and v.x > 3")).empty());
  CHECK(faults(machine_of({to("b", "go"), to("c", "fast") + to("a", "go and speed > 4"), ""})) == "thrash");
  CHECK(faults(machine_of({to("b", "go"), to("c", "fast") + to("a", "go == fast"), ""})).empty());
}

TEST_CASE("states-for-a-continuum") {
  const auto ladder = [](const char* first, const char* second) {
    return machine_of({fmt::format("{{to: b, when: {}, bidirectional: true}}", first),
                       fmt::format("{{to: c, when: {}, bidirectional: true}}", second), ""});
  };
  CHECK_THAT(finding_of(check(ladder("speed > 2", "fast")), "states-for-a-continuum").message,
             Contains("{type: blend_space, axes: [{value: speed}]"));
  CHECK(faults(machine_of({to("b", "pace > 2.2"), to("a", "pace < 1.8") + to("c", "pace > 5.2"),
                           to("b", "pace < 4.8")})) == "states-for-a-continuum");
  CHECK(faults(machine_of({"", "", ""}, "any: [" + to("a", "speed < 1") + to("b", "speed >= 1 and speed < 3") +
                                            to("c", "speed >= 3") + "]")) == "states-for-a-continuum");
  CHECK(faults(ladder("n > 0", "n > 1")).empty());
  CHECK(faults(machine_of({to("b", "speed > 1"), to("a", "speed < 1") + to("c", "hit"), to("d", "speed > 9"),
                           to("c", "speed < 9")}))
            .empty());
  CHECK(faults(ladder("speed > 2", "other > 5")).empty());
  CHECK(faults(machine_of({to("b", "state_time > 1"), to("c", "state_time > 2"), ""})).empty());
  CHECK(faults(machine_of({to("b", "speed > 2"), to("a", "speed < 1")})).empty());
}

TEST_CASE("a machine of 200 states is reasoned about in full") {
  std::string any, states;
  for (int i = 0; i < 200; ++i) {
    any += fmt::format("{{to: s{0}, when: mode == {0}}}, ", i);
    states +=
        fmt::format("s{}: {{pose: idle, transitions: [{{to: s{}, when: mode < 0 and time_remaining < 0.2}}{}]}}, ", i,
                    (i + 1) % 200, i == 199 ? ", {to: s0, when: mode == 7 and time_remaining < 0.1}" : "");
  }
  const Findings findings =
      check("inputs: {mode: int}\noutput: {type: state_machine, any: [" + any + "], states: {" + states + "}}");
  REQUIRE(findings.size() == 1);
  CHECK_THAT(findings[0].message, Contains("s199 -> s0 is never taken") && Contains("any -> s7"));
}

TEST_CASE("variables that double at every step do not make the search endless") {
  std::string variables = "v0: x > 0";
  for (int i = 1; i < 300; ++i)
    variables += fmt::format(", v{0}: (v{1} and x < {0}) or (not v{1} and y > {0})", i, i - 1);
  CHECK(faults(
            "inputs: {x: float, y: float}\nvariables: {" + variables +
                "}\n"
                "output: {type: state_machine, states: {a: {pose: idle, transitions: [{to: b, when: v299}]}, b: idle}}",
            "duration: 1")
            .empty());
}

TEST_CASE("unused-node") {
  const std::string nodes = "nodes: {inner: {type: clip, clip: walk}, outer: {type: mirror, pose: inner}}\n";
  const Findings findings = check(nodes + "output: idle");
  REQUIRE(findings.size() == 1);
  CHECK(std::string(findings[0].code) + " " + findings[0].node == "unused-node outer");
  CHECK(faults(nodes + "output: outer").empty());
  CHECK(faults(nodes + "output: {like: outer}").empty());
}

TEST_CASE("double-smoothing") {
  CHECK(aim_faults("pitch", "axes: [{value: 'interp_to(pitch, 12)', smoothing: 0.1}]") == "double-smoothing");
  CHECK(aim_faults("soft.pitch", "weight_speed: 3", "variables: {soft: 'interp_to(look, 9)'}\noutput: aimed") ==
        "double-smoothing");
  CHECK(aim_faults("interp_to(2 * interp_angle_to(pitch, 5), 12)") == "double-smoothing");
  CHECK(aim_faults("pitch", "axes: [{value: 'interp_to(pitch, 0)', smoothing: 0.1}]").empty());
  CHECK(aim_faults("interp_to(replicate(interp_to(pitch, 5), 10, 0), 12)").empty());
  CHECK(aim_faults("interp_to(if(interp_to(pitch, 5) > 1, pitch, 0), 12)").empty());
  CHECK(aim_faults("interp_to(rotator(pitch, interp_to(pitch, 5), 0).pitch, 12)").empty());
}

TEST_CASE("clamped-early") {
  CHECK_THAT(finding_of(check(aim_graph("interp_to(clamp(look.pitch, -30, 45), 9)") + "output: aimed"), "clamped-early")
                 .message,
             Contains("`clamp(look.pitch, -30, 45)` keeps an axis of \"aimed\" within -30 to 45"));
  for (const char* value : {"min(pitch, 20)", "clamp(pitch, -1, 1) * 30", "clamp(clamp(pitch, -20, 20), -60, 60)"})
    CHECK(aim_faults(value) == "clamped-early");
  for (const char* value :
       {"clamp(pitch, -60, 60)", "clamp(pitch, -1, 1) * 60", "clamp(abs(pitch), 0, 90)", "20 * sin(pitch)"})
    CHECK(aim_faults(value).empty());
}

TEST_CASE("additive-mismatch") {
  CHECK_THAT(
      finding_of(check(aim_graph("pitch", "reference: aim_up_centre") + "output: aimed"), "additive-mismatch").remedy,
      Contains("reference: aim_level_centre"));
  CHECK(aim_faults("pitch", "reference: idle").empty());
  CHECK(
      aim_faults(
          "pitch",
          "samples: [{clip: aim_down_centre, at: 0}, {clip: aim_level_centre, at: 0.5}, {clip: aim_up_centre, at: 1}]")
          .empty());
  CHECK_THAT(aim_faults("pitch", "samples: [{clip: aim_level_centre, at: 0}, {clip: fall, at: 60}]"),
             Contains("additive-mismatch"));
  const std::string kick =
      "inputs: {go: trigger}\noutput: {type: slot, source: idle, montages: {m: {clip: recoil, play: go, reference: ";
  CHECK(faults(kick + "rest}}}") == "additive-mismatch");
  CHECK(faults(kick + "identity}}}") == "additive-mismatch");
  CHECK(faults(kick + "idle}}}").empty());
  CHECK(faults("output: {type: additive, base: walk, pose: stunned, reference: idle}").empty());
}

TEST_CASE("aim-range-too-wide") {
  const std::string ends = "samples: [{clip: aim_level_left, at: -90}, {clip: aim_level_right, at: 90}";
  CHECK_THAT(finding_of(check(aim_graph("pitch", ends + "]") + "output: aimed"), "aim-range-too-wide").message,
             Contains("are neighbours"));
  CHECK(aim_faults("pitch", ends + ", {clip: aim_level_centre, at: 0}]").empty());
  CHECK(aim_faults("pitch",
                   "reference: aim_level_left, samples: [{clip: aim_level_left, at: 0}, {clip: aim_level_centre, at: "
                   "90}, {clip: aim_level_right, at: 180}]") == "aim-range-too-wide");
}

TEST_CASE("aim-moves-legs") {
  const std::string turning = "samples: [{clip: aim_level_centre, at: 0}, {clip: turned, at: 90}]";
  const std::string clips = "clips: {turned: {file: mannequin.glb, take: turn_right, range: [1, 1]}}\n";
  const auto layer = [](const char* base, const char* joint) {
    return fmt::format("output: {{type: layered, base: {}, layers: [{{pose: aimed, branches: [{}]}}]}}", base, joint);
  };
  CHECK(aim_faults("pitch", turning, clips + "output: aimed") == "aim-moves-legs");
  CHECK(aim_faults("pitch", turning, clips + layer("walk", "spine1")).empty());
  CHECK(aim_faults("pitch", "", layer("walk", "hips")) == "aim-moves-legs");
  CHECK(aim_faults("pitch", "", layer("idle", "hips")).empty());
}

TEST_CASE("unbound-channel") {
  const Scratch scratch;
  const auto wagging = [&](const char* name, const char* last_row, const char* keys) {
    const std::string joint = "{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n";
    const auto file = scratch.write(name, "HIERARCHY\nROOT hips\n" + joint + "JOINT tail\n" + joint +
                                              "End Site\n{\nOFFSET 0 1 0\n}\n}\n}\n"
                                              "MOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0 0 0 0\n" +
                                              last_row + "\n");
    return check(fmt::format("clips: {{wag: {{file: '{}', loop: false, {}}}}}\noutput: wag", file.string(), keys));
  };
  CHECK_THAT(finding_of(wagging("tail.bvh", "5 0 0 30 0 0", ""), "unbound-channel").message, Contains("lacks: tail"));
  CHECK(wagging("tail.bvh", "5 0 0 30 0 0", "silence: unbound-channel").empty());
  CHECK(wagging("hips.bvh", "5 0 0 0 0 0", "").empty());
}

TEST_CASE("loop-seam") {
  CHECK(faults("output: {type: clip, clip: jump, loop: true}") == "loop-seam");
  CHECK(faults("output: {type: blend_space, axes: [{value: 0}], samples: [{clip: jump, at: 0}]}") == "loop-seam");
  CHECK_THAT(finding_of(check("clips: {walk: mannequin.glb#walk}\noutput: walk"), "loop-seam").message,
             Contains("\"root\" jumps 1.4 m"));
  CHECK(faults("clips: {part: {file: mannequin.glb, take: walk, range: [0, 0.5], root_motion: root}}\noutput: part") ==
        "loop-seam");
  CHECK(faults("clips: {part: {file: mannequin.glb, take: walk, range: [0, 0.96667], root_motion: root}}\noutput: part")
            .empty());
  CHECK(faults("output: jump").empty());
}

TEST_CASE("opposed-samples") {
  const auto gaits = [](const char* middle) {
    return fmt::format(
        "inputs: {{x: float, y: float}}\noutput: {{type: blend_space, axes: [{{value: x}}, {{value: y}}], samples: "
        "[{{clip: walk, at: [0, 1]}}, {{clip: walk_back, at: [0, -1]}}, {{clip: strafe_right, at: [1, 0]}}, {}]}}",
        middle);
  };
  CHECK_THAT(finding_of(check(gaits("")), "opposed-samples").message,
             Contains("\"walk\" with \"walk_back\", whose directions are 180 degrees apart"));
  CHECK(faults(gaits("{clip: idle, at: [0, 0]}")).empty());
  CHECK(faults("clips: {walk_back: {file: mannequin.glb, take: walk, rate: -1, root_motion: root}}\n" + gaits("")) ==
        "opposed-samples");
}

TEST_CASE("a code is silenced by its node, its clip or the graph, and by nothing else") {
  const std::string seam = "output: {type: mirror, pose: {type: clip, clip: jump, loop: true";
  CHECK(faults(seam + ", silence: loop-seam}}").empty());
  CHECK(faults(seam + "}, silence: [pop, loop-seam]}").empty());
  CHECK(faults(seam + "}}\nsilence: loop-seam").empty());
  CHECK(faults(seam + "}}\nclips: {jump: {file: mannequin.glb, take: jump, silence: loop-seam}}").empty());
  CHECK(faults(seam + ", silence: pop}}") == "loop-seam");
  CHECK(faults("output: {type: lerp, value: 0, poses: [{type: clip, clip: jump, loop: true, silence: loop-seam}, "
               "{type: clip, clip: jump, loop: true}]}") == "loop-seam");
  CHECK_THROWS_WITH(check("output:\n  type: rest\n  silence: [pop, loop-seem]"),
                    Contains("graph.yaml:3:18: error") && Contains("did you mean \"loop-seam\"?"));
}

}  // namespace posebake::test
