#include "engines/godot/scene_maker.h"
#include "engines/godot/tree/advance_expressions.h"
#include "support/program.h"

namespace posebake::test {
namespace {

using Catch::Contains;

std::string said(const SceneMaker& scene, const std::vector<std::string>& words) {
  const Finished finished = run_posebake(scene.scratch.folder(), words);
  return finished.out + finished.err;
}

}  // namespace

TEST_CASE("what only the game knows in an advance expression becomes an input") {
  const auto [written, ours] = GENERATE(table<std::string, std::string>(
      {{"speed > 2.5 && !grounded", "speed > 2.5 and not grounded"},
       {"a or b", "(a or b)"},
       {"!a == true", "not (a == true)"},
       {"body.is_on_floor() == false", "`body.is_on_floor()` == false"},
       {"absf(self.velocity.y - 1) <= -(a + 2) * 3", "abs(`velocity.y` - 1) <= -(a + 2) * 3"},
       {"weapon != \"HEAVY\"", "not `weapon == \"HEAVY\"`"},
       {"state == State.IDLE and item == null", "`state == State.IDLE` and `item == null`"},
       {"get(\"a\", [1, 2])[0] > 7 / 2", "`get(\"a\", [1, 2])[0]` > floor(7 / 2)"},
       {"count % 2 == 0", "`count % 2` == 0"},
       {"time > 1e-3", "`self.time` > 1e-3"},
       {"speed >", ""},
       {"a = 'b", ""}}));
  CHECK(godot::AdvanceExpressions().translate(written, {}).value_or("") == ours);
}

TEST_CASE("a member that is both tested and compared is a number") {
  SceneMaker scene;
  const Stage stage = scene.run(scene.machine({{"x", "y", "advance_mode = 2\nadvance_expression = \"hits\""},
                                               {"y", "z", "advance_mode = 2\nadvance_expression = \"hits > 1\""}}),
                                "curves: {hits: [[0.25, 0], [0.26, 1], [0.65, 1], [0.66, 2]]}");
  CHECK(stage.frames_of("transition", "y") == std::vector{3});
  CHECK(stage.frames_of("transition", "z") == std::vector{7});
}

TEST_CASE("check knows Godot's traps, and is silent once they are fixed") {
  SceneMaker scene;
  const auto check = [&](const std::string& root) {
    return said(scene, {"check", scene.write(root), "--silence", "loop-seam"});
  };
  const std::string hit = "advance_mode = 2\nadvance_condition = &\"hit\"",
                    at_end = "advance_mode = 2\nswitch_mode = 2";
  CHECK_THAT(check(scene.machine({{"x", "y", at_end}, {"y", "z", hit}, {"y", "x", at_end}})),
             Contains("x -> y is never taken: it waits for the end of \"x\", which loops [waits-for-a-loop]") &&
                 Contains("y -> z is taken only by a travel") && Contains("[shadowed-transition]"));
  CHECK_THAT(check(scene.machine({{"x", "y"}})),
             Contains("to \"z\": no transition leads to it") && !Contains("\"End\""));
  CHECK_THAT(check(scene.over("Blend2", "filter_enabled = true\nfilters = [\"Skeleton3D:trun\", \"Skeleton3D:clock\"]",
                              {"x", "y"})),
             Contains("Skeleton3D:trun [filter-names-no-bone]"));
  CHECK_THAT(check(scene.over("Blend2", "", {"x", "yy"})),
             Contains("[missing-clip]") && Contains("did you mean \"y\""));
  CHECK_THAT(
      check(scene.machine({{"x", "y", at_end + "\nbreak_loop_at_end = true"}, {"y", "x", at_end}, {"y", "z", hit}})),
      !Contains("warning:") && !Contains("error:"));
}

TEST_CASE("a clip that no library has gets a warning, and plays nothing") {
  SceneMaker scene;
  const Stage stage = scene.run(scene.over("Blend2", "", {"x", "w"}), "", "parameters/n/blend_amount = 0.25");
  CHECK(weighs(stage, 1, {0.75, 0, 0}));
  REQUIRE(stage.loaded->warnings.size() == 1);
  CHECK(stage.loaded->warnings[0].code == "missing-clip");
}

TEST_CASE("a tree that would never finish a frame, or whose step grows without bound, is refused", "[slow]") {
  SceneMaker scene;
  std::string nested = scene.clip("x");
  for (int depth = 0; depth < 30; ++depth) nested = scene.machine({{"inner", nested}}, {}, "");
  CHECK_THAT(refusal_of(fmt::format("include: '{}'", scene.write(nested))), Contains("more than the limit of 1000000"));
  const std::string scaled = scene.tree(
      {{"a", scene.node("TimeScale"), {"b"}}, {"b", scene.node("TimeScale"), {"x"}}, {"x", scene.clip("x")}});
  const std::string scales = "parameters/a/scale = 1e8\nparameters/b/scale = 1e8";
  CHECK_THAT(refusal_of(fmt::format("include: '{}'", scene.write(scaled, scales))), Contains("\"b\" makes a step of"));
}

TEST_CASE("explain says why a transition waits, and what a joint is made of") {
  SceneMaker scene;
  const std::string file =
      scene.write(scene.machine({{"y", scene.clip("y")}, {"x", scene.clip("x")}, {"z", scene.clip("z")}},
                                {{"y", "z", "advance_mode = 2\nadvance_expression = \"!body.is_on_floor()\""},
                                 {"y", "x", "advance_mode = 2\nswitch_mode = 2\nxfade_time = 0.2"}}));
  CHECK_THAT(said(scene, {"explain", file, "--fps", "10", "--duration", "1", "--frame", "3", "--joint", "clock"}),
             Contains("it leaves 0.2 s before the state's end, which is 0.7 s away") &&
                 Contains("its advance_expression is !body.is_on_floor()") && Contains("y at 0.3 s"));
}

TEST_CASE("explore reaches every part of a tree by its requests") {
  SceneMaker scene;
  const std::string file =
      scene.write(scene.tree({{"shot", scene.node("OneShot", "fadein_time = 0.2"), {"states", "y"}},
                              {"states", scene.machine({{"x", "y"}, {"y", "x", "switch_mode = 2"}})},
                              {"y", scene.clip("y")}}));
  CHECK_THAT(said(scene, {"explore", file, "-o", "suite"}), !Contains("not-reached") && Contains("manifest.yaml"));
}

}  // namespace posebake::test
