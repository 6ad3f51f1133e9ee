#include <fmt/core.h>

#include "engines/godot/files/game.h"

namespace posebake::godot {
namespace {

using Catch::Contains;

std::string track(int number, const char* type, const char* path, const char* keys,
                  const char* more = "imported = false") {
  return fmt::format(
      "tracks/{0}/type = \"{1}\"\ntracks/{0}/path = NodePath(\"{2}\")\ntracks/{0}/keys = {3}\ntracks/{0}/{4}\n", number,
      type, path, keys, more);
}

// A scene with the clips "clip" and "RESET", which have these properties.
std::string scene_with(const std::string& clip, const std::string& reset = "", const std::string& skeleton = "") {
  return fmt::format(R"x([sub_resource type="Animation" id="clip"]
{}
[sub_resource type="Animation" id="reset"]
{}
[sub_resource type="AnimationLibrary" id="library"]
_data = {{&"clip": SubResource("clip"), &"RESET": SubResource("reset")}}
[node name="Hero" type="Node3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 50, 0, 0)
[node name="Rig" type="Skeleton3D" parent="."]
bones/0/name = "hips"
bones/0/rest = Transform3D(0, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0)
bones/0/position = Vector3(0, 7, 0)
bones/0/scale = Vector3(3, 3, 3)
{}
[node name="Grip" type="BoneAttachment3D" parent="Rig"]
bone_name = "hips"
[node name="Sword" type="MeshInstance3D" parent="Rig/Grip"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 4)
[node name="Tree" type="AnimationTree" parent="."]
libraries/ = SubResource("library")
)x",
                     clip, reset, skeleton);
}

// The x of a position track of 4 s, at some times. Its keys are time, easing and x.
void check_samples(const std::vector<Vec3>& keys, const char* loop_mode, const char* setting,
                   const std::vector<std::pair<double, double>>& samples) {
  std::string numbers;
  for (const Vec3& key : keys) numbers += fmt::format("{}, {}, {}, 0, 0, ", key.x, key.y, key.z);
  Game game;
  game.load(
      scene_with(fmt::format("length = 4\nloop_mode = {}\n", loop_mode) +
                 track(0, "position_3d", "Rig:hips", fmt::format("PackedFloat32Array({})", numbers).c_str(), setting)));
  const Track sampled = game.take("clip").joints[game.joint("hips")].translation;
  for (const auto& [time, x] : samples) {
    CAPTURE(loop_mode, setting, time);
    CHECK(sampled.at(time)[0] == about(x));
  }
}

TEST_CASE("keys hold or join straight, and a loop joins its ends") {
  const std::vector<Vec3> keys{{1, 1, 2}, {3, 1, 6}, {9, 1, 100}};
  check_samples(keys, "0", "interp = 1", {{0, 2}, {2, 4}, {4, 6}});
  check_samples(keys, "1", "interp = 1", {{0, 4}, {0.5, 3}, {2, 4}, {3.5, 5}, {4, 4}});
  check_samples(keys, "1", "loop_wrap = false", {{0, 2}, {4, 6}});
  check_samples(keys, "2", "interp = 1", {{0, 2}, {4, 6}});
  check_samples(keys, "1", "interp = 0", {{0.5, 6}, {1, 2}, {2.99, 2}, {3, 6}});
}

TEST_CASE("a key's easing shapes the way to the next") {
  check_samples({{0, 2, 0}, {1, 0.5, 1}, {2, -2, 2}, {3, 0, 3}, {4, 1, 4}}, "0", "interp = 1",
                {{0.3, 0.09}, {1.3, 1.51}, {2.2, 2.08}, {2.9, 2.98}, {3.99, 3}, {4, 4}});
}

TEST_CASE("a cubic track is exact for a parabola on uneven times, and repeats or mirrors past its ends") {
  check_samples({{0, 1, 0}, {0.5, 1, 0.25}, {1.75, 1, 3.0625}, {2, 1, 4}}, "0", "interp = 2",
                {{0.7, 0.49}, {1.3, 1.69}});
  // Half way, Catmull and Rom's weights are -1, 9, 9 and -1 sixteenths.
  const std::vector<Vec3> keys{{0.5, 1, 1}, {1.5, 1, 0}, {2.5, 1, 0}, {3.5, 1, 2}};
  check_samples(keys, "1", "interp = 2", {{0, 27 / 16.0}, {1, 7 / 16.0}, {3, 17 / 16.0}});
  check_samples(keys, "2", "interp = 2", {{0, 18 / 16.0}, {1, 8 / 16.0}, {4, 36 / 16.0}});
}

TEST_CASE("a compressed track is whole keys and signed differences, within its bounds") {
  // A page's index; two packets, of three keys at frame 0 and of one at 20; x = 1000 and the widths, 4 bits for the
  // frame and 3 and a sign for x; 5 frames on, +7, and 5 more, -8; and x = 65535.
  const char* page =
      "12,0,0,0, 2,0,0,0, 20,0,0,0,  0,0,0,32, 20,0,3,0,  232,3,0,0,0,0,3,48, 117,245,0,0, 255,255,0,0,0,0";
  Game game;
  game.load(scene_with(fmt::format(R"x(length = 1.5
_compression = {{"format_version": 1, "fps": 10, "bounds": [AABB(-1000, 2, 3, 65535, 1, 1)],
"pages": [{{"time_offset": 0.0, "data": PackedByteArray({})}}]}}
{})x",
                                   page, track(0, "position_3d", "Rig:hips", "null", "compressed_track = 0"))));
  const Track keys = game.take("clip").joints[0].translation;
  CHECK(keys.times == std::vector{0.0, 0.5, 1.0, 1.5});
  for (const auto& [time, x] : {std::pair{0.0, 0}, {0.5, 7}, {1.0, -1}, {1.5, 32267}})
    CHECK(keys.at(time)[0] == about(x));
  CHECK(keys.at(1)[2] == 3);
}

TEST_CASE("blending starts from the rest, and what no clip animates keeps the scene's pose") {
  Game game;
  game.load(
      scene_with(track(0, "position_3d", "Rig:hips", "PackedFloat32Array(0, 1, 0, 2, 0)") +
                     track(1, "rotation_3d", "Rig:hips", "PackedFloat32Array(0, 1, 0, 0, 0, 1)", "enabled = false"),
                 "", "motion_scale = 1.5"));
  REQUIRE(game.skeleton().joint_names() == std::vector<std::string>{"hips"});
  const Transform& rest = game.skeleton().joints[0].rest;
  CHECK(rest.translation == Vec3{0, 1, 0});
  CHECK(rotate(rest.rotation, {1, 0, 0}).y == about(1));
  CHECK(rest.scale == Vec3{3, 3, 3});
  CHECK(game.character.pose[0].translation == Vec3{0, 7, 0});
  CHECK(game.pose("clip", "hips", 0).translation == Vec3{0, 3, 0});
  CHECK(game.character.find_clip("clip")->channels[0] == position_channel);
  CHECK(game.character.animated[0] == (position_channel | rotation_channel));
  CHECK(game.character.joint_of_track.at("Rig:hips") == 0);
}

TEST_CASE("plain nodes and blend shapes are posed, from their keys in RESET") {
  Game game;
  const char* quarter_turns =
      R"x({"times": PackedFloat32Array(0, 1), "values": [Vector3(0, 0, 0), Vector3(0, 4.712389, 0)]})x";
  game.load(scene_with(track(0, "value", "Rig/Grip/Sword:rotation", quarter_turns) +
                           track(1, "blend_shape", "Rig/Grip/Sword:bent", "PackedFloat32Array(0, 1, 0, 1, 1, 0.5)"),
                       track(0, "blend_shape", "Rig/Grip/Sword:bent", "PackedFloat32Array(0, 1, 0.125)")));
  CHECK(game.skeleton().joints[game.joint("Sword")].parent == game.joint("hips"));
  const Transform third = game.pose("clip", "Sword", 1 / 3.0);
  CHECK(rotate(third.rotation, {0, 0, 1}).x == about(1));
  CHECK(third.translation == Vec3{0, 0, 4});
  CHECK(game.skeleton().curves.at(0).name == "bent");
  CHECK(game.skeleton().curves[0].rest == 0.125);
  CHECK(game.take("clip").curves[0].at(0.5)[0] == about(0.25));
}

TEST_CASE("calls and sounds are events, and other tracks get a warning when their clip is played") {
  Game game;
  game.load(scene_with(
      track(0, "method", ".", R"x({"times": PackedFloat32Array(0.75), "values": [{"method": &"step"}]})x") +
      track(1, "audio", "Rig/Grip", R"x({"times": PackedFloat32Array(0.25), "clips": [{}]})x") +
      track(2, "bezier", "Rig:position:x", "{}") + track(3, "scale_3d", "Rig:tail", "PackedFloat32Array()")));
  const std::vector<ClipEvent>& events = game.character.find_clip("clip")->events;
  REQUIRE(events.size() == 2);
  CHECK((events[0].name == "Grip" && events[0].time == 0.25 && events[1].name == "step"));
  REQUIRE(game.project->warnings.size() == 1);
  CHECK_THAT(game.project->warnings[0].headline(), Contains("Rig:tail, animated in clip [unbound-channel]"));
  game.take("clip");
  REQUIRE(game.played.size() == 1);
  CHECK_THAT(game.played[0].headline(), Contains("Rig:position:x [not-honoured]"));
}

TEST_CASE("bad keys stop only a run that plays them, and bad bones any") {
  Game game;
  game.load(scene_with(track(0, "position_3d", "Rig:hips", "PackedFloat32Array(0, 1, 2)")));
  CHECK_THROWS_WITH(game.take("clip"), Contains("hero.tscn:5") && Contains("5 numbers"));
  CHECK_THROWS_WITH(Game().load(scene_with("", "", "bones/0/parent = 0")), Contains("own ancestor"));
}

TEST_CASE("only a missing file that the tree needs is reported, and another can stand in") {
  const std::string scene = R"x([ext_resource path="res://body.glb" id=1]
[ext_resource path="res://old.tscn" id=2]
[node name="Hero" type="Node3D"]
[node name="Body" parent="." instance=ExtResource(1)]
[node name="Hat" parent="." instance=ExtResource(2)]
[node name="Tree" type="AnimationTree" parent="."]
anim_player = NodePath("../Body/AnimationPlayer"))x";
  Game game;
  game.write("old.tscn", "[gd_scene format=2]");
  game.load(scene);
  CHECK((!game.character.scene && !game.character.whole));
  REQUIRE(game.project->missing.size() == 1);
  CHECK_THAT(game.project->missing[0].render("error"), Contains("hero.tscn:2") && Contains("res://body.glb"));
  const std::string body = scene_with(track(0, "position_3d", "Elsewhere:hips", "PackedFloat32Array(0, 1, 0.5, 0, 0)"));
  game.load(
      scene,
      game.write("body.tscn",
                 fmt::format("[gd_scene format=3]\n{}[node name=\"Player\" type=\"AnimationPlayer\" parent=\".\"]\n"
                             "libraries = {{\"\": SubResource(\"library\")}}",
                             body)));
  CHECK((game.character.whole && game.project->missing.empty()));
  CHECK(game.pose("clip", "hips", 0).translation.x == about(0.5));
}

}  // namespace
}  // namespace posebake::godot
