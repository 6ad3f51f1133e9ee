#include "engines/godot/scene_maker.h"

namespace posebake::test {

TEST_CASE("an Animation node clamps, wraps, bounces, mirrors and stretches") {
  SceneMaker scene;
  CHECK(shows(scene.run(scene.clip("x")), 13, {0.3, 0, 0}));
  CHECK(shows(scene.run(scene.clip("y")), 13, {0, 1, 0}));
  CHECK(shows(scene.run(scene.clip("z")), 13, {0, 0, 0.7}));
  CHECK(shows(scene.run(scene.clip("y", "play_mode = 1")), 3, {0, 0.7, 0}));
  CHECK(shows(scene.run(scene.clip("y", "advance_on_start = true")), 0, {0, 0.1, 0}));
  const std::string custom = "use_custom_timeline = true\ntimeline_length = 2.0\nstart_offset = 0.2\n";
  CHECK(shows(scene.run(scene.clip("y", custom)), 4, {0, 0.3, 0}));
  CHECK(shows(scene.run(scene.clip("y", custom + "stretch_time_scale = false")), 4, {0, 0.6, 0}));
}

TEST_CASE("an input with no weight stands still unless it is synced") {
  SceneMaker scene;
  const std::string late = "curves: {n/blend_amount: [[0.45, 0], [0.46, 1]]}";
  CHECK(shows(scene.run(scene.over("Blend2", "", {"x", "y"}), late), 6, {0, 0.2, 0}));
  CHECK(shows(scene.run(scene.over("Blend2", "sync = true", {"x", "y"}), late), 6, {0, 0.6, 0}));
}

TEST_CASE("weights are used as they are, and turns are multiplied in order") {
  SceneMaker scene;
  const auto run = [&](const char* kind, const char* setting, const std::vector<std::string>& clips) {
    return scene.run(scene.over(kind, "", clips), "", fmt::format("parameters/n/{}", setting));
  };
  CHECK(weighs(run("Blend2", "blend_amount = 1.5", {"x", "y"}), 1, {-0.5, 1.5, 0}));
  CHECK(weighs(run("Blend3", "blend_amount = -0.25", {"x", "y", "z"}), 1, {0.25, 0.75, 0}));
  CHECK(weighs(run("Add3", "add_amount = 0.5", {"x", "y", "z"}), 1, {0, 1, 0.5}));
  const Quat base = axis_angle({1, 0, 0}, 90), half = axis_angle({0, 1, 0}, 45);
  CHECK(angle_between(run("Add2", "add_amount = 0.5", {"x", "y"}).local(1, "turn").rotation, base * half) < 1e-3);
  CHECK(angle_between(run("Sub2", "sub_amount = 0.5", {"x", "y"}).local(1, "turn").rotation, inverse(half) * base) <
        1e-3);
}

TEST_CASE("a filter blends the bones that it names, and leaves the others to the first input") {
  SceneMaker scene;
  const Stage stage =
      scene.run(scene.over("Blend2", "filter_enabled = true\nfilters = [\"Skeleton3D:weight\"]", {"x", "y"}), "",
                "parameters/n/blend_amount = 0.75");
  CHECK(weighs(stage, 4, {0.25, 0.75, 0}));
  CHECK(shows(stage, 4, {0.4, 0, 0}));
}

TEST_CASE("with deterministic off, weights are divided by their sum and a bone with none keeps its pose") {
  SceneMaker scene;
  CHECK(
      weighs(scene.run(scene.over("Add2", "", {"x", "y"}), "", "deterministic = false\nparameters/n/add_amount = 3.0"),
             1, {0.25, 0.75, 0}));
  const std::string ends = scene.machine({{"x", "End"}}), travel = "requests: {playback: [[0.4, End]]}";
  CHECK(shows(scene.run(ends, travel, "deterministic = false"), 9, {0.4, 0, 0}));
  CHECK(shows(scene.run(ends, travel), 9, {0, 0, 0}));
}

TEST_CASE("TimeScale scales the step, and TimeSeek seeks once") {
  SceneMaker scene;
  CHECK(shows(scene.run(scene.over("TimeScale", "", {"x"}), "", "parameters/n/scale = -2.0"), 2, {0.6, 0, 0}));
  CHECK(shows(scene.run(scene.over("TimeSeek", "", {"y"}), "requests: {n/seek_request: [[0.2, 0.65]]}"), 4,
              {0, 0.85, 0}));
}

TEST_CASE("a OneShot fades in from the frame after it fires, and out over what remains") {
  SceneMaker scene;
  const std::string root = scene.over("OneShot", "fadein_time = 0.25\nfadeout_time = 0.25", {"x", "y"});
  const Stage stage = scene.run(root, "requests: {n/request: [[0.2, fire]]}");
  for (const auto& [frame, weight] : {std::pair(3, 0.0), {4, 0.4}, {5, 0.8}, {10, 1.0}, {11, 0.4}, {13, 0.0}})
    CHECK(weighs(stage, frame, {1 - weight, weight, 0}));
  CHECK(weighs(scene.run(root, "requests: {n/request: [[0.2, fire], [0.7, abort]]}"), 7, {1, 0, 0}));
}

TEST_CASE("a Transition's outgoing weight runs on for a frame past zero, and auto_advance takes the next input") {
  SceneMaker scene;
  const std::string inputs = "input_0/name = \"a\"\ninput_1/name = \"b\"\n", saved = "parameters/n/current_index = 0";
  const Stage stage = scene.run(scene.over("Transition", inputs + "xfade_time = 0.25", {"x", "y"}),
                                "requests: {n/transition_request: [[0.2, b]]}", saved);
  for (const auto& [frame, weight] : {std::pair(2, 1.0), {3, 0.6}, {5, -0.2}, {6, 0.0}})
    CHECK(weighs(stage, frame, {weight, 1 - weight, 0}));
  CHECK(shows(scene.run(scene.over("Transition", inputs + "input_0/auto_advance = true", {"y", "x"}), "", saved), 13,
              {0.2, 0, 0}));
}

TEST_CASE("a blend space weighs its neighbours, its triangle or its nearest edge") {
  SceneMaker scene;
  const auto space = [&](const char* kind, const std::vector<std::string>& places, std::string text = {}) {
    for (int i = 0; const char* clip : {"x", "y", "z"}) {
      text += fmt::format("\nblend_point_{0}/node = {1}\nblend_point_{0}/pos = {2}", i, scene.clip(clip), places[i]);
      ++i;
    }
    return scene.node(kind, text);
  };
  CHECK(weighs(scene.run(space("BlendSpace1D", {"0.0", "3.0", "1.0"}), "", "parameters/blend_position = 1.5"), 1,
               {0, 0.25, 0.75}));
  const std::string plane = space("BlendSpace2D", {"Vector2(0, 0)", "Vector2(1, 0)", "Vector2(0, 1)"});
  CHECK(weighs(scene.run(plane, "", "parameters/blend_position = Vector2(0.2, 0.3)"), 1, {0.5, 0.2, 0.3}));
  CHECK(weighs(scene.run(plane, "", "parameters/blend_position = Vector2(0.4, -2)"), 1, {0.6, 0.4, 0}));
  CHECK(shows(scene.run(space("BlendSpace1D", {"0.0", "1.0", "2.0"}, "blend_mode = 2"),
                        "curves: {blend_position: [[0.35, 0], [0.36, 1]]}"),
              5, {0, 0.5, 0}));
}

TEST_CASE("the root motion's bone is not posed, and its change is blended across a wrap") {
  SceneMaker scene;
  const Stage stage = scene.run(scene.over("Blend2", "", {"x", "z"}), "",
                                "root_motion_track = NodePath(\"Skeleton3D:root\")\nparameters/n/blend_amount = 0.25");
  CHECK(near(stage.local(5, "root").translation, stage.shots[5].root.offset));
  CHECK(near(stage.shots[0].step.offset, {0, 0, 0}));
  CHECK(near(stage.shots[5].step.offset, {0.075, 0, 0.025}));
  CHECK(stage.shots[15].root.offset.x == Approx(1.5 * 0.75));
}

TEST_CASE("a method key is an event on each lap, if its track has weight") {
  SceneMaker scene;
  CHECK(scene.run(scene.clip("x")).frames_of("notify", "step") == std::vector{3, 13});
  const std::string filtered =
      scene.over("Blend2", "filter_enabled = true\nfilters = [\"Skeleton3D:turn\"]", {"y", "x"});
  CHECK(scene.run(filtered, "", "parameters/n/blend_amount = 1.0").frames_of("notify", "step").empty());
}

TEST_CASE("a transition shows on the next frame, one step into its fade, at time 0") {
  SceneMaker scene;
  const Stage stage =
      scene.run(scene.machine({{"x", "y", "advance_mode = 2\nadvance_condition = &\"go\"\nxfade_time = 0.4"}}),
                "curves: {conditions/go: [[0, false], [0.3, true]]}");
  CHECK(weighs(stage, 3, {1, 0, 0}));
  CHECK(shows(stage, 4, {0.75 * 0.4, 0, 0}));
  CHECK(shows(stage, 5, {0.5 * 0.5, 0.5 * 0.1, 0}));
  CHECK(stage.frames_of("transition", "y") == std::vector{3});
  CHECK(stage.frames_of("state_end", "x") == std::vector{7});
}

TEST_CASE("a travel follows transitions, waits for ends, and cuts if it has no path") {
  SceneMaker scene;
  const Stage stage = scene.run(scene.machine({{"x", "y"}, {"y", "z", "switch_mode = 2"}}),
                                "requests: {playback: [[0.1, z], [1.4, x]]}");
  CHECK(shows(stage, 12, {0, 1, 0}));
  CHECK(weighs(stage, 13, {0, 0, 1}));
  CHECK(shows(stage, 15, {0.1, 0, 0}));
  CHECK(shows(scene.run(scene.machine({{"x", "y"}}), "requests: {playback.start: [[0.3, z]]}"), 5, {0, 0, 0.2}));
}

TEST_CASE("the lowest priority wins, and the last of a tie") {
  SceneMaker scene;
  CHECK(
      weighs(scene.run(scene.machine({{"x", "y", "advance_mode = 2"}, {"x", "z", "advance_mode = 2"}})), 1, {0, 0, 1}));
  CHECK(weighs(scene.run(scene.machine({{"x", "y", "advance_mode = 2\npriority = 0"}, {"x", "z", "advance_mode = 2"}})),
               1, {0, 1, 0}));
}

TEST_CASE("a fade into End keeps the old state whole, unless reset_ends is on") {
  SceneMaker scene;
  const std::string travel = "requests: {playback: [[0.2, End]]}";
  CHECK(weighs(scene.run(scene.machine({{"x", "End", "xfade_time = 0.4"}}), travel), 3, {1, 0, 0}));
  CHECK(weighs(scene.run(scene.machine({{"x", "End", "xfade_time = 0.4"}}, "reset_ends = true"), travel), 3,
               {0.75, 0, 0}));
}

TEST_CASE("a travel reaches a group's states through its parent") {
  SceneMaker scene;
  const std::string group = scene.machine({{"y", scene.clip("y")}, {"z", scene.clip("z")}},
                                          {{"y", "z", "switch_mode = 2"}}, "state_machine_type = 2");
  const Stage stage = scene.run(scene.machine({{"x", scene.clip("x")}, {"air", group}}, {{"x", "air"}}),
                                "requests: {playback: [[0.1, air/z]]}");
  CHECK(shows(stage, 6, {0, 0.4, 0}));
  CHECK(weighs(stage, 14, {0, 0, 1}));
}

TEST_CASE("a graph can put its own nodes over a scene") {
  SceneMaker scene;
  const std::string file = scene.write(scene.over("Blend2", "", {"x", "y"}), "parameters/n/blend_amount = 0.5");
  const Stage stage(
      fmt::format("include: '{}'\nnodes: {{over: {{type: lerp, poses: [Tree, z], value: 0.2}}}}\noutput: over", file));
  CHECK(weighs(stage, 2, {0.4, 0.4, 0.2}));
}

}  // namespace posebake::test
