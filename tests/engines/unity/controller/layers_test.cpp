#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "maker.h"
#include "run/player.h"

namespace posebake::test {
namespace {

// Turns `arm` from one rotation to another in a second. Unity's x axis is ours mirrored, which keeps turns about it.
std::string arm_turn(const Quat& from, const Quat& to) {
  const auto key = [](int time, const Quat& q) {
    return fmt::format("      - {{time: {}, value: {{x: {}, y: {}, z: {}, w: {}}}}}\n", time, q.x, -q.y, -q.z, q.w);
  };
  return fmt::format("  m_RotationCurves:\n  - path: arm\n    curve:\n      m_Curve:\n{}{}", key(0, from), key(1, to));
}

Quat turn_about(const Vec3& axis, double degrees) {
  const Vec3 part = axis * std::sin(math::radians(degrees / 2));
  return {part.x, part.y, part.z, std::cos(math::radians(degrees / 2))};
}

const ControllerMaker::Keys defaults_off{{"m_WriteDefaultValues", "0"}};

}  // namespace

TEST_CASE_METHOD(ControllerMaker, "the first layer has weight 1, and the others' weights are inputs") {
  state("A", clip(0, 4));
  layer("Top", {{"m_DefaultWeight", "0.25"}});
  state("B", clip(1, 4), {{"m_Speed", "3"}});
  const Stage stage = run("duration: 1");
  CHECK(stage.clock(10).y == Approx(0.75 * 1 + 0.25 * 3));
  CHECK(near(weights_at(stage, 10, 2), {1, 0.25}));
  CHECK(run("{duration: 1, curves: {Top/weight: 0.5}}").clock(10).y == Approx(2));
}

TEST_CASE_METHOD(ControllerMaker, "an empty state, and channels without keys, let the layers below through") {
  state("A", clip(0, 4));
  layer("Top");
  const Id first = state("B", clip(1, 4), {{"m_Speed", "2"}});
  transition(first, state("Empty", ""), "", timed(0.25, 1));
  const Stage stage = run("duration: 2");
  CHECK(near(weights_at(stage, 10, 2), {1, 0.5}));
  CHECK(stage.clock(10).y == Approx(0.5 * 1 + 0.5 * 2));
  CHECK(stage.clock(20).y == Approx(2));
}

TEST_CASE_METHOD(ControllerMaker, "a mask keeps a layer to its joints") {
  state("A", clip(0, 4));
  layer("Top", {{"m_Mask", mask({"g1"})}, {"m_DefaultWeight", "0.5"}, {"m_BlendingMode", GENERATE("0", "1")}});
  state("B", clip(1, 4), {{"m_Speed", "2"}});
  CHECK(run("duration: 1").clock(10).y == Approx(1));
}

TEST_CASE_METHOD(ControllerMaker, "an additive layer adds each clip's change from its start or its reference time") {
  const auto [settings, reference] = GENERATE(table<std::string, double>(
      {{"", 0}, {"    m_HasAdditiveReferencePose: 1\n    m_AdditiveReferencePoseTime: 3\n", 3}}));
  state("A", clip(0, 4));
  layer("Top", {{"m_BlendingMode", "1"}, {"m_DefaultWeight", "0.5"}});
  state("B", clip(1, 4, true, settings), {{"m_Speed", "2"}});
  const Stage stage = run("duration: 1");
  CHECK(stage.clock(10).y == Approx(1 + 0.5 * (2 - reference)));
  CHECK(near(weights_at(stage, 10, 2), {1, 0}));
}

TEST_CASE_METHOD(ControllerMaker, "an additive turn follows the pose below, and its weight scales x, y and z") {
  const Quat below = turn_about({1, 0, 0}, 90), start = turn_about({0, 0, 1}, 40);
  state("A", clip(0, 1, false, "", arm_turn(below, below)));
  layer("Top", {{"m_BlendingMode", "1"}, {"m_DefaultWeight", "0.5"}});
  state("B", clip(1, 1, false, "", arm_turn(start, start * turn_about({0, 1, 0}, 90))));
  // Half the sine of 45 degrees, over its cosine.
  const Quat wanted = below * turn_about({0, 1, 0}, 2 * math::degrees(std::atan(0.5)));
  CHECK(angle_between(run("duration: 1").local(10, "arm").rotation, wanted) < 1e-3);
}

TEST_CASE_METHOD(ControllerMaker, "a synced layer swaps motions, and with Timing has a say in their lengths") {
  const auto [timing, frame] = GENERATE(table<std::string, int>({{"0", 10}, {"1", 15}}));
  const Id first = state("A", clip(0));
  transition(first, state("B", clip(1)), "", timed(1, 0));
  layer("Hurt", {{"m_SyncedLayerIndex", "0"},
                 {"m_SyncedLayerAffectsTiming", timing},
                 {"m_DefaultWeight", "0.25"},
                 {"m_Motions", fmt::format("[{{m_State: {}, m_Motion: {}}}]", reference(first), clip(2, 3))}});
  const Stage stage = run("duration: 2");
  CHECK(stage.frames_of("state_start", "B") == std::vector{frame});
  CHECK(stage.clock(5).y == Approx((0.75 * 1 + 0.25 * 3) * 5 / frame));
  CHECK(near(weights_at(stage, 5, 3), {1, 0, 0.25}));
  CHECK(near(weights_at(stage, 20, 3), {0, 1, 0}));
}

TEST_CASE_METHOD(ControllerMaker, "without Write Defaults, in any state, what nothing animates keeps its last value") {
  const auto [in_first, in_second, kept] =
      GENERATE(table<std::string, std::string, double>({{"1", "1", 0}, {"0", "0", 1}, {"0", "1", 1}, {"1", "0", 1}}));
  const Id first = state("A", clip(0), {{"m_WriteDefaultValues", in_first}});
  transition(first, state("B", clip(1), {{"m_WriteDefaultValues", in_second}}), "", timed(0.5, 0.3));
  CHECK(near(weights_at(run("duration: 30"), 300, 1), {kept}));
}

TEST_CASE_METHOD(ControllerMaker, "what an additive layer adds to a kept value does not pile up") {
  const Id first = state("A", clip(0), defaults_off);
  transition(first, state("Empty", "", defaults_off), "", timed(0.55, 0));
  layer("Top", {{"m_BlendingMode", "1"}});
  state("B", clip(1, 4), defaults_off);
  CHECK(run("duration: 2").clock(20).y == Approx(0.5 + 2));
}

TEST_CASE_METHOD(ControllerMaker,
                 "a copy of a controller's run carries on alike, with its triggers and its frozen pose") {
  parameter("fire", trigger);
  const Id first = state("A", clip(0)), second = state("B", clip(1)), third = state("C", clip(2));
  transition(first, second, "", timed(0.1, 1, {{"m_InterruptionSource", "2"}}));
  transition(second, third, "", timed(0.2, 0.5));
  transition(third, first, "fire");
  const auto loaded = graph_from(graph());
  Player player(*loaded->graph, {10}, nullptr, {.reports = true});
  player.set(loaded->graph->program.inputs()[0], {1});
  for (int tick = 0; tick <= 4; ++tick) player.step();
  Player copy = player;
  for (Player* each : {&player, &copy}) {
    TickReport report;
    const auto next = [&] {
      each->step();
      each->report(report);
      return *report.find(*loaded->graph->find_node("Base"));
    };
    CHECK(next().weights.at(0).value == Approx(0.9 * 0.6));
    next();
    next();
    CHECK(next().state == "A");
  }
}

}  // namespace posebake::test
