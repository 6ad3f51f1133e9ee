#include <catch2/catch.hpp>
#include <cmath>

#include "maker.h"

namespace posebake::test {
namespace {

using Frames = std::vector<int>;
using Maker = ControllerMaker;

// A, B, C and D show the gauges 0 to 3, and loop in a second.
struct FourStates : Maker {
  FourStates() {
    parameter("go", boolean);
    parameter("more", boolean);
    parameter("fire", trigger);
    parameter("n", integer);
  }

  Id a = state("A", clip(0)), b = state("B", clip(1)), c = state("C", clip(2)), d = state("D", clip(3));
};

Frames starts(const Stage& run, const char* state) { return run.frames_of("state_start", state); }

double normalized_time(const Stage& run, int frame) { return run.node(frame, "Base").reading("normalized_time", -1); }

constexpr const char* go_at_1 = "{duration: 3, curves: {go: [[0, 0], [1, 1]], more: [[0, 0], [1.2, 1]]}}";

}  // namespace

TEST_CASE_METHOD(FourStates, "Any State is tried before a state's own transitions, and each list in order") {
  transition(a, b, "go");
  transition(a, c, "go");
  CHECK(run(go_at_1).node(10, "Base").state == "B");
  transition(any_state, d, "go");
  const Stage with_any = run(go_at_1);
  CHECK(with_any.node(10, "Base").state == "D");
  CHECK(starts(with_any, "B").empty());
}

TEST_CASE_METHOD(FourStates, "all of a transition's conditions must hold") {
  const auto [conditions, frame] = GENERATE(table<std::string, int>(
      {{"n > 1", 20}, {"n == 1", 10}, {"n != 0", 10}, {"n < 0", 30}, {"n > 0, !go", 25}, {"n > 0, go", 10}}));
  transition(a, b, conditions);
  CHECK(starts(run("{duration: 3, curves: {n: [[0, 0], [1, 1], [2, 2], [3, -1]], go: [[0, 1], [2.5, 0]]}}"), "B") ==
        Frames{frame});
}

TEST_CASE_METHOD(FourStates, "mute removes a transition, solo removes its siblings, and mute beats solo") {
  const Id first = transition(a, b, "go"), second = transition(a, c, "go"), third = transition(a, d, "go");
  set(first, "m_Mute", "1");
  CHECK(run(go_at_1).node(10, "Base").state == "C");
  set(third, "m_Solo", "1");
  CHECK(run(go_at_1).node(10, "Base").state == "D");
  set(second, "m_Solo", "1");
  set(second, "m_Mute", "1");
  CHECK(run(go_at_1).node(10, "Base").state == "D");
}

TEST_CASE_METHOD(FourStates, "an exit time is a crossing, on which the conditions must hold") {
  // `go` turns true at 1 s, and stays so.
  const auto [exit_time, frames] = GENERATE(table<double, Frames>(
      {{0.45, {15}}, {0.5, {15}}, {1, {10}}, {0, {10}}, {2.25, {23}}, {0.95, {10}}, {0.9, {19}}}));
  set(a, "m_Motion", clip(0, 1, GENERATE(true, false)));
  transition(a, b, "go", timed(exit_time, 0));
  CHECK(starts(run(go_at_1), "B") == frames);
}

TEST_CASE_METHOD(FourStates, "an exit time above 1 comes once") {
  transition(a, b, "more", timed(1.1, 0));
  CHECK(starts(run(go_at_1), "B").empty());
}

TEST_CASE_METHOD(FourStates, "an exit time of 0 does not fire on entry") {
  transition(a, b, "", timed(0, 0));
  transition(b, c, "", timed(0, 0));
  const Stage stage = run("duration: 3");
  CHECK(starts(stage, "B") == Frames{10});
  CHECK(starts(stage, "C") == Frames{20});
}

TEST_CASE_METHOD(FourStates, "a transition with neither a condition nor an exit time is ignored") {
  transition(a, b, "");
  CHECK(starts(run("duration: 2"), "B").empty());
}

TEST_CASE_METHOD(FourStates, "a fade is linear, lasts seconds or a part of its source, and both states play") {
  const auto [fixed, seconds] = GENERATE(table<std::string, double>({{"1", 0.4}, {"0", 0.8}}));
  set(a, "m_Motion", clip(0, 2));
  transition(a, b, "go", timed({}, 0.4, {{"m_HasFixedDuration", fixed}}));
  const Stage stage = run(go_at_1);
  // It starts with the update from 0.9 s.
  const double weight = 0.3 / seconds;
  CHECK(near(weights_at(stage, 12, 2), {1 - weight, weight}));
  CHECK(stage.clock(12).y == Approx((1 - weight) * 1.2 + weight * 0.3));
  CHECK(stage.frames_of("state_end", "A") == Frames{9 + static_cast<int>(std::lround(seconds * 10))});
}

TEST_CASE_METHOD(FourStates, "a destination starts at its offset, and gets the rest of the update") {
  transition(a, b, "", timed(0.43, 0.5, {{"m_TransitionOffset", "0.25"}}));
  const Stage stage = run("duration: 1");
  CHECK(normalized_time(stage, 5) == Approx(0.25 + 0.07));
  CHECK(near(weights_at(stage, 5, 2), {0.86, 0.14}));
}

TEST_CASE_METHOD(FourStates, "several transitions can be taken in an update, but each state is entered once") {
  transition(a, b, "", timed(0.42, 0));
  transition(b, c, "", timed(0.03, 0.02));
  transition(c, d, "!go");
  transition(d, c, "!go");
  const Stage stage = run("duration: 0.5");
  for (const char* state : {"B", "C", "D"}) CHECK(starts(stage, state) == Frames{5});
  CHECK(normalized_time(stage, 5) == Approx(0.03));
}

TEST_CASE_METHOD(FourStates, "Any State fades a state into a restarted copy of itself only if it may") {
  const Id again = transition(any_state, a, "fire", timed({}, 0.4));
  const char* timeline = "{duration: 1, triggers: {fire: [0.6]}}";
  CHECK(run(timeline).clock(7).y == Approx(0.7));
  set(again, "m_CanTransitionToSelf", "1");
  const Stage stage = run(timeline);
  CHECK(stage.clock(7).y == Approx(0.5 * 0.7 + 0.5 * 0.2));
  CHECK(stage.clock(10).y == Approx(0.5));
}

TEST_CASE_METHOD(FourStates, "a trigger stays set until a transition that reads it is taken") {
  transition(a, b, "go");
  transition(b, c, "fire");
  transition(c, d, "fire");
  const Stage stage = run("{duration: 3, curves: {go: [[0, 0], [1, 1]]}, triggers: {fire: [0.2, 0.3, 2]}}");
  CHECK(starts(stage, "C") == Frames{10});
  CHECK(starts(stage, "D") == Frames{20});
}

TEST_CASE_METHOD(FourStates, "every layer sees a trigger on the update on which one takes it") {
  transition(a, b, "fire");
  layer("Top");
  const Id first = state("E", ""), second = state("F", ""), third = state("G", "");
  transition(first, second, "fire");
  transition(second, third, "fire");
  const Stage stage = run("{duration: 1, triggers: {fire: [0.5]}}");
  CHECK(starts(stage, "B") == Frames{5});
  CHECK(starts(stage, "F") == Frames{5});
  CHECK(starts(stage, "G").empty());
}

TEST_CASE_METHOD(FourStates, "a fade is interrupted from the lists that its transition names") {
  // The fade from A to B runs from 0.9 s to 1.9 s, and `more` turns true on frame 12.
  const auto [source, ordered, state] = GENERATE(table<std::string, std::string, std::string>({{"0", "0", "B"},
                                                                                               {"1", "0", "C"},
                                                                                               {"2", "0", "D"},
                                                                                               {"3", "0", "C"},
                                                                                               {"4", "0", "D"},
                                                                                               {"1", "1", "B"},
                                                                                               {"2", "1", "D"},
                                                                                               {"3", "1", "B"},
                                                                                               {"4", "1", "D"}}));
  transition(a, b, "go", timed({}, 1, {{"m_InterruptionSource", source}, {"m_OrderedInterruption", ordered}}));
  transition(a, c, "more");
  transition(b, d, "more");
  const Stage stage = run(go_at_1);
  CHECK(stage.node(12, "Base").state == state);
  CHECK(starts(stage, "B") == Frames{10});
  if (state == "B") CHECK(starts(stage, "D") == Frames{19});
}

TEST_CASE_METHOD(FourStates, "an earlier transition of the source interrupts an ordered one") {
  transition(a, c, "more");
  transition(a, b, "go", timed({}, 1, {{"m_InterruptionSource", "1"}}));
  CHECK(starts(run(go_at_1), "C") == Frames{12});
}

TEST_CASE_METHOD(FourStates, "Any State interrupts any fade, but in order only from before the running transition") {
  SECTION("a state's own") {
    transition(a, b, "go", timed({}, 1));
    transition(any_state, c, "more");
    CHECK(starts(run(go_at_1), "C") == Frames{12});
  }
  SECTION("its own") {
    const bool ordered = GENERATE(true, false);
    transition(any_state, b, "fire", timed({}, 1, {{"m_OrderedInterruption", ordered ? "1" : "0"}}));
    transition(any_state, c, "more");
    const Stage stage = run("{duration: 3, curves: {more: [[0, 0], [1.2, 1]]}, triggers: {fire: [1]}}");
    CHECK(starts(stage, "C") == Frames{ordered ? 19 : 12});
  }
}

TEST_CASE_METHOD(FourStates, "Any State on a bool interrupts itself on every update, in bounded work") {
  transition(any_state, b, "go", timed({}, 0.5, {{"m_CanTransitionToSelf", "1"}}));
  const Stage stage = run(go_at_1);
  CHECK(starts(stage, "B").size() == 21);
  CHECK(near(weights_at(stage, 12, 2), {0.8 * 0.8 * 0.8, 1 - 0.8 * 0.8 * 0.8}));
  CHECK(stage.shots[30].clips_sampled == 3);
}

TEST_CASE_METHOD(FourStates, "an interruption fades from the frozen pose, over a part of the source's length") {
  set(a, "m_Motion", clip(0, 2));
  transition(a, b, "go", timed({}, 1, {{"m_InterruptionSource", "2"}}));
  transition(b, c, "more", timed({}, 0.25, {{"m_HasFixedDuration", "0"}}));
  const Stage stage = run(go_at_1);
  // Frame 11 had A at 1.1 s by 0.8 and B at 0.2 s by 0.2. The new fade takes 0.5 s.
  CHECK(near(weights_at(stage, 13, 3), {0.6 * 0.8, 0.6 * 0.2, 0.4}));
  CHECK(stage.clock(13).y == Approx(0.6 * (0.8 * 1.1 + 0.2 * 0.2) + 0.4 * 0.2));
  CHECK(near(weights_at(stage, 16, 3), {0, 0, 1}));
}

TEST_CASE_METHOD(FourStates,
                 "a sub-state machine is entered by its Entry list or its default, with the first leg's fade") {
  const Id inner = machine("Inner", base);
  state("E", clip(4), {}, inner);
  transition(inner, state("F", clip(5), {}, inner), "n == 1");
  transition(a, inner, "go", timed({}, 0.5));
  CHECK(near(weights_at(run(go_at_1), 10, 6), {0.8, 0, 0, 0, 0.2, 0}));
  CHECK(near(weights_at(run("{duration: 1, curves: {go: [[0, 0], [1, 1]], n: 1}}"), 10, 6), {0.8, 0, 0, 0, 0, 0.2}));
}

TEST_CASE_METHOD(FourStates, "Exit tries the parent's transitions from the machine, and then the parent's default") {
  const Id inner = machine("Inner", base), own = state("A", clip(4), {}, inner);
  transition(a, own, "fire");
  transition(own, exit, "go");
  transition(inner, c, "n == 1", {}, base);
  const Stage plain = run("{duration: 1, curves: {go: [[0, 0], [1, 1]]}, triggers: {fire: [0.5]}}");
  CHECK(plain.node(5, "Base").state == "Inner.A");
  CHECK(plain.node(10, "Base").state == "A");
  CHECK(run("{duration: 1, curves: {go: [[0, 0], [1, 1]], n: 1}, triggers: {fire: [0.5]}}").node(10, "Base").state ==
        "C");
}

TEST_CASE_METHOD(FourStates, "a layer starts through Entry, and its Exit goes there again") {
  transition(base, b, "n == 1");
  transition(base, c, "n == 2");
  transition(b, exit, "", timed(1, 0));
  CHECK(run("duration: 0").node(0, "Base").state == "A");
  const Stage stage = run("{duration: 2, curves: {n: [[0, 1], [1.5, 2]]}}");
  CHECK(starts(stage, "A").empty());
  CHECK(starts(stage, "B") == Frames{0, 10});
  CHECK(starts(stage, "C") == Frames{20});
}

TEST_CASE_METHOD(FourStates, "Entry transitions that lead round in a loop are refused") {
  const Id inner = machine("Inner", base);
  state("E", "", {}, inner);
  transition(base, inner, "go");
  transition(inner, base, "more");
  CHECK_THAT(refusal_of(graph()), Catch::Contains("in a loop"));
}

TEST_CASE("a controller's run goes the same way at any frame rate") {
  FourStates maker;
  maker.transition(maker.a, maker.b, "", timed(0.37, 0.21));
  maker.transition(maker.b, maker.c, "", timed(0.83, 0.6, {{"m_TransitionOffset", "0.1"}}));
  maker.transition(maker.c, maker.a, "", timed(1.13, 0.07));
  const Stage coarse = maker.run("{duration: 6, fps: 4}"), fine = maker.run("{duration: 6, fps: 28}");
  for (int frame = 0; frame <= 24; ++frame) {
    CHECK(near(weights_at(coarse, frame, 3), weights_at(fine, 7 * frame, 3)));
    CHECK(near(coarse.clock(frame), fine.clock(7 * frame)));
  }
}

}  // namespace posebake::test
