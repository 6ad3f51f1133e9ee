#include <catch2/catch.hpp>

#include "commands/check/check.h"
#include "maker.h"
#include "support/program.h"

namespace posebake::test {
namespace {

using Catch::Contains;

// With nothing to find but that B and C are not reached, and the parameters not read.
struct Checked : ControllerMaker {
  Checked() {
    parameter("go", boolean);
    parameter("speed", number);
    parameter("fire", trigger);
  }

  // The messages under one code, a line each.
  std::string found(std::string_view code) {
    std::string text;
    for (const Finding& finding : graph_findings(*graph_from(graph())->graph)) {
      if (finding.code == code) text.append(finding.message).append("\n");
    }
    return text;
  }

  Finished command(const char* name, std::vector<std::string> more) {
    more.insert(more.begin(), {name, write().string(), "--skeleton", skeleton().string()});
    return run_posebake(folder(), more);
  }

  Id a = state("A", clip(0, 1, false)), b = state("B", clip(1, 1, false)), c = state("C", clip(2, 1, false));
};

}  // namespace

TEST_CASE_METHOD(Checked, "Any State into itself is a trap on a bool, and not on a trigger") {
  const Keys to_self{{"m_CanTransitionToSelf", "1"}};
  transition(any_state, b, "fire, go", to_self);
  transition(any_state, c, "speed > 1");
  CHECK(found("any-state-to-self").empty());
  transition(any_state, a, "!go", to_self);
  CHECK_THAT(found("any-state-to-self"), Contains("Any State -> A") && Contains("`not go`"));
  CHECK(found("thrash").empty());
}

TEST_CASE_METHOD(Checked, "a trigger that some state leaves set is noted") {
  transition(a, b, "fire");
  CHECK(found("trigger-stays-set").empty());
  transition(b, a, "", timed(1, 0));
  CHECK_THAT(found("trigger-stays-set"), Contains("set in \"B\"") && Contains("A -> B"));
  transition(any_state, c, "fire", {{"m_CanTransitionToSelf", "1"}});
  CHECK(found("trigger-stays-set").empty());
}

TEST_CASE_METHOD(Checked, "an exit time misses a condition, unless that waits or the choice is complete") {
  transition(b, c, "fire", timed(0.5, 0));
  transition(a, b, "go", timed(0.5, 0));
  CHECK_THAT(found("exit-time-misses"), Contains("A -> B") && !Contains("B -> C"));
  transition(a, c, "!go", timed(0.5, 0));
  CHECK(found("exit-time-misses").empty());
  transition(b, a, "", timed(0.4, 0));
  CHECK_THAT(found("exit-time-misses"), Contains("B -> A has left at 0.4"));
}

TEST_CASE_METHOD(Checked, "mixed Write Defaults are found across layers") {
  CHECK(found("mixed-write-defaults").empty());
  layer("Top");
  state("Odd", "", {{"m_WriteDefaultValues", "0"}});
  CHECK_THAT(found("mixed-write-defaults"), Contains("off in Odd, and on in 3 of the 4"));
}

TEST_CASE_METHOD(Checked, "parameters that are unused, missing or of another type are found") {
  transition(a, b, "sped > 1");
  transition(a, c, "go > 0");
  CHECK(found("unused-parameter") ==
        "no transition, tree or state reads the float \"speed\"\nno transition, tree or state reads the trigger "
        "\"fire\"\n");
  CHECK_THAT(found("missing-parameter"), Contains("no parameter \"sped\"") && Contains("\"go\" has the type bool"));
  CHECK(found("unreachable-state").empty());
}

TEST_CASE_METHOD(Checked, "a clip that the project lacks is found") {
  CHECK(found("missing-clip").empty());
  set(b, "m_Motion", "{fileID: 7400000, guid: 0123456789abcdef0123456789abcdef, type: 2}");
  const Finished checked = command("check", {});
  CHECK(checked.status == 1);
  CHECK_THAT(checked.out + checked.err, Contains("[missing-clip]"));
}

TEST_CASE_METHOD(Checked, "a transition is shadowed only by one that is sure to be taken in its place") {
  const Id first = transition(a, b, "speed > 1");
  const Id second = transition(a, c, "speed > 2");
  CHECK_THAT(found("shadowed-transition"), Contains("A -> C is never taken"));
  CHECK_THAT(found("unreachable-state"), Contains("\"C\""));
  SECTION("muted") { set(first, "m_Mute", "1"); }
  SECTION("with an exit time") { set(first, "m_HasExitTime", "1"); }
  SECTION("with another exit time") {
    for (const Id each : {first, second}) set(each, "m_HasExitTime", "1");
    set(first, "m_ExitTime", "0.9");
  }
  SECTION("interrupted by the later one") {
    set(first, "m_InterruptionSource", "1");
    set(first, "m_OrderedInterruption", "0");
  }
  CHECK(found("shadowed-transition").empty());
  CHECK_THAT(found("unreachable-state"), !Contains("to \"C\""));
}

TEST_CASE_METHOD(Checked, "two transitions of Any State on one bool take turns, and neither is shadowed") {
  transition(any_state, b, "go");
  transition(any_state, c, "go");
  CHECK(found("shadowed-transition").empty());
  CHECK_THAT(found("thrash"), Contains("B -> C -> B"));
}

TEST_CASE_METHOD(Checked,
                 "a state that only Entry leads to is reached, and a default that nothing falls to is no fault") {
  transition(base, b, "go");
  transition(base, c, "!go");
  CHECK(found("shadowed-transition").empty());
  CHECK_THAT(found("unreachable-state"), Contains("to \"A\"") && !Contains("to \"B\"") && !Contains("to \"C\""));
}

TEST_CASE_METHOD(Checked, "behaviours, the IK pass and Foot IK are named as not honoured") {
  set(a, "m_StateMachineBehaviours", "[{fileID: 1}]");
  set(b, "m_IKOnFeet", "1");
  layer("Top", {{"m_IKPass", "1"}});
  std::string text;
  const auto loaded = graph_from(graph());
  for (const Diagnostic& warning : loaded->warnings) text += warning.headline();
  CHECK_THAT(text, Contains("StateMachineBehaviour is not honoured, in \"A\"") &&
                       Contains("Foot IK is not honoured, in \"B\"") &&
                       Contains("IK pass is not honoured, in \"Top\""));
}

TEST_CASE_METHOD(Checked, "explain says why a controller's transition did not fire") {
  transition(a, c, "!go", {{"m_Mute", "1"}});
  transition(a, b, "!go", timed(0.5, 1));
  transition(b, c, "!go");
  const auto at = [&](const char* frame) {
    return command("explain", {"--duration", "2", "--frame", frame, "--joint", "g1"}).out;
  };
  CHECK_THAT(at("6"), Contains("it is muted") && Contains("waits for its exit time") && Contains("played 0.2 of"));
  CHECK_THAT(at("30"), Contains("cannot interrupt the fade") && Contains("p1 at 0.5 s"));
}

TEST_CASE_METHOD(Checked, "explore reaches states behind exit times, triggers and Entry", "[slow]") {
  const Id inner = machine("Inner", base), d = state("D", clip(3), {}, inner), e = state("E", clip(4), {}, inner);
  transition(base, c, "speed < -1");
  transition(a, b, "fire, go", timed(2.5, 0.3));
  transition(b, inner, "fire", timed({}, 0.2));
  transition(b, a, "", timed(0.9, 0.2));
  transition(inner, e, "speed > 1");
  transition(d, exit, "go", timed(0.5, 0.1));
  transition(d, c, "!go", timed(0.5, 0.1));
  CHECK_THAT(command("explore", {"-o", "suite"}).out, Contains("6/6 states, 11/11 transitions"));
}

}  // namespace posebake::test
