#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "engines/engines.h"
#include "maker.h"

namespace posebake::test {
namespace {

struct WithAxes : ControllerMaker {
  WithAxes() {
    parameter("x", number);
    parameter("y", number);
  }

  Stage at(double x, double y) { return run(fmt::format("{{duration: 1, curves: {{x: {}, y: {}}}}}", x, y)); }

  // +x, +y, -x and -y are the gauges 0 to 3, and the centre is 4.
  void cross(int kind, bool has_centre = true) {
    std::vector<std::string> children{child(clip(0), 1, 0), child(clip(1), 0, 1), child(clip(2), -1, 0),
                                      child(clip(3), 0, -1)};
    if (has_centre) children.push_back(child(clip(4), 0, 0));
    state("A", tree(kind, children));
  }
};

using Weights = std::vector<double>;

}  // namespace

TEST_CASE_METHOD(WithAxes, "a state's time goes by its speed times its speed parameter") {
  state("A", clip(0, 4), {{"m_Speed", "2"}, {"m_SpeedParameterActive", "1"}, {"m_SpeedParameter", "x"}});
  CHECK(at(1.5, 0).clock(5).y == Approx(1.5));
  CHECK(at(-1, 0).clock(5).y == Approx(3));
}

TEST_CASE_METHOD(WithAxes, "a state of negative speed plays from its end, and meets its exit time") {
  const Id first = state("A", clip(0, 2, false), {{"m_Speed", "-2"}});
  transition(first, state("B", ""), "", timed(0.8, 0));
  const Stage stage = at(0, 0);
  CHECK(stage.clock(3).y == Approx(1.4));
  CHECK(stage.frames_of("state_start", "B") == std::vector{8});
}

TEST_CASE_METHOD(WithAxes, "the cycle offsets of a state, a child and a clip add up, and each leaf wraps or holds") {
  state("A",
        tree(0, {child(clip(0, 1, true, "    m_CycleOffset: 0.1\n"), 0, 0, "m_CycleOffset: 0.2"),
                 child(clip(1, 1, false), 1)}),
        {{"m_CycleOffset", "0.4"}});
  CHECK(at(0, 0).clock(8).y == Approx(0.5));
  CHECK(at(1, 0).clock(8).y == Approx(1));
}

TEST_CASE_METHOD(WithAxes, "a time parameter says where a state is sampled, whatever its cycle offset") {
  const Id own =
      state("A", clip(0, 2),
            {{"m_CycleOffsetParameterActive", "1"}, {"m_CycleOffsetParameter", "y"}, {"m_TimeParameter", "x"}});
  CHECK(at(0.3, 0.25).clock(5).y == Approx(1));
  set(own, "m_TimeParameterActive", "1");
  CHECK(at(0.3, 0.25).clock(5).y == Approx(0.6));
}

TEST_CASE_METHOD(WithAxes, "a tree's length is the weighted sum of its children's, each over its time scale") {
  state("A", tree(0, {child(clip(0, 1), 0), child(clip(1, 6), 1, 0, "m_TimeScale: 2")}));
  // It lasts 0.75 * 1 + 0.25 * 3 = 1.5 s, so 0.6 s is 0.4 of each clip.
  CHECK(at(0.25, 0).clock(6).y == Approx(0.75 * 0.4 + 0.25 * 2.4));
}

TEST_CASE_METHOD(WithAxes, "an empty state and a clip of one key last a second") {
  const Id first = state("A", ""), second = state("B", clip(1, 0));
  transition(first, second, "", timed(0.5, 0));
  transition(second, first, "", timed(0.3, 0));
  CHECK(at(0, 0).frames_of("state_start", "A") == std::vector{0, 8});
}

TEST_CASE_METHOD(WithAxes, "a 1D tree clamps, and interpolates between neighbouring thresholds") {
  const auto [x, weights] = GENERATE(table<double, Weights>(
      {{-5, {1, 0, 0}}, {-0.5, {0.75, 0.25, 0}}, {1, {0, 1, 0}}, {4, {0, 0.25, 0.75}}, {9, {0, 0, 1}}}));
  state("A", tree(0, {child(clip(0), -1), child(clip(2), 5), child(clip(1), 1)}));
  CHECK(near(weights_at(at(x, 0), 0, 3), weights));
}

TEST_CASE_METHOD(WithAxes, "a simple directional tree shares between two directions and the centre") {
  const auto [x, y, weights] = GENERATE(table<double, double, Weights>({{0.25, 0.5, {0.25, 0.5, 0, 0, 0.25}},
                                                                        {-3, -1, {0, 0, 0.75, 0.25, 0}},
                                                                        {-0.4, 0, {0, 0, 0.4, 0, 0.6}},
                                                                        {0, 0, {0, 0, 0, 0, 1}}}));
  cross(1);
  CHECK(near(weights_at(at(x, y), 0, 5), weights));
}

TEST_CASE_METHOD(WithAxes, "with no child at the origin, all children share the centre's weight") {
  cross(1, false);
  CHECK(near(weights_at(at(0.2, 0.4), 0, 4), {0.3, 0.5, 0.1, 0.1}));
}

TEST_CASE_METHOD(WithAxes, "the centre gets everything where no two directions enclose the input") {
  const auto [x, y] = GENERATE(table<double, double>({{-1, -1}, {1, -0.5}}));
  state("A", tree(1, {child(clip(0), 1, 0), child(clip(1), 0, 1), child(clip(2), 0, 0)}));
  CHECK(near(weights_at(at(x, y), 0, 3), {0, 0, 1}));
}

TEST_CASE_METHOD(WithAxes, "the freeform trees weigh by gradient bands") {
  const auto [kind, place, centre, neighbour] = GENERATE(table<int, double, double, double>(
      {{3, 0.5, 0.5, 0.5}, {3, 0.25, 0.75, 0.25}, {2, 0.5, 0.279, 0.360}, {2, 0.25, 0.531, 0.234}}));
  cross(kind);
  const double sum = centre + 2 * neighbour;
  CHECK(near(weights_at(at(place, place), 0, 5), {neighbour / sum, neighbour / sum, 0, 0, centre / sum}, 1e-3));
}

TEST_CASE_METHOD(WithAxes, "a direct tree's weights are its parameters, and what they lack goes to the defaults") {
  const auto [normalizes, x, y, weights] = GENERATE(table<std::string, double, double, Weights>(
      {{"0", 0.2, 0.3, {0.2, 0.3}}, {"0", 1, 0.8, {1, 0.8}}, {"1", 0.2, 0.3, {0.4, 0.6}}, {"1", 0, 0, {0, 0}}}));
  state("A",
        tree(4, {child(clip(0), 0, 0, "m_DirectBlendParameter: x"), child(clip(1), 0, 0, "m_DirectBlendParameter: y")},
             {{"m_NormalizedBlendValues", normalizes}}));
  CHECK(near(weights_at(at(x, y), 3, 2), weights));
}

TEST_CASE_METHOD(WithAxes, "nested trees' weights multiply") {
  const std::string inner = tree(0, {child(clip(1), 0), child(clip(2), 1)}, {{"m_BlendParameter", "y"}});
  state("A", tree(0, {child(clip(0), 0), child(inner, 1)}));
  CHECK(near(weights_at(at(0.5, 0.2), 0, 3), {0.5, 0.4, 0.1}));
}

TEST_CASE_METHOD(WithAxes, "a tree that is inside itself is refused") {
  const Id own = state("A", "");
  set(own, "m_Motion", tree(0, {child(reference(own + 1), 0)}));
  CHECK_THAT(refusal_of(graph()), Catch::Contains("inside itself"));
}

TEST_CASE_METHOD(WithAxes, "a clip's events fire on each lap, and while it fades out") {
  const Id first = state("A", clip(0, 1, true, "", "  m_Events:\n  - {time: 0.25, functionName: Step}\n"));
  transition(first, state("B", ""), "", timed(2.1, 0.5));
  CHECK(run("duration: 4").frames_of("notify", "Step") == std::vector{3, 13, 23});
}

TEST_CASE("root motion is blended by the mean weight over each update") {
  // Only a model's clips have root motion, so these nodes are written by hand. The clock goes a metre a second.
  REQUIRE(engine_of("hero.controller") != nullptr);
  const Stage stage(R"(
clips: {walk: {file: ruler, take: run1, root_motion: {joint: clock}}}
output:
  type: unity.layer
  states: [{name: A, pose: {type: unity.state, motion: {clip: walk}}}, {name: B, pose: {type: unity.state}}]
  transitions: [{from: 0, to: 1, exit_time: 1.45, duration: 0.5}])",
                    "duration: 3");
  CHECK(near(stage.shots[14].root.offset, Vec3{1.4, 0, 0}));
  CHECK(near(stage.shots[30].root.offset, Vec3{1.45 + 0.25, 0, 0}));
}

TEST_CASE_METHOD(WithAxes, "an override controller replaces clips, in trees too, and their lengths count") {
  const std::string original = clip(0);
  const Id first = state("A", original);
  transition(first, state("B", tree(0, {child(original, 0), child(clip(1), 1)})), "", timed(1, 0));
  const Stage stage(graph(write_overrides(original, clip(2, 2))), "{duration: 3, curves: {x: 0.25}}");
  CHECK(near(weights_at(stage, 19, 3), {0, 0, 1}));
  CHECK(near(weights_at(stage, 20, 3), {0, 0.25, 0.75}));
}

}  // namespace posebake::test
