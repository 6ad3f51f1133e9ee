#include <fmt/core.h>

#include "engines/godot/files/game.h"

namespace posebake::godot {
namespace {

// A hip that rises by t * t, keyed every half second up to 2 s; a spine that is keyed at rest; a tip under that, which
// is no joint of the skin; and a triangle on the spine. The armature is turned a quarter about y, and half size.
void write_model(Game& game, const std::string& settings) {
  const std::vector<float> numbers{0, 0.5, 1, 1.5, 2,                                      // times
                                   0, 2,   0, 0,   2.25, 0, 0, 3, 0, 0, 4.25, 0, 0, 6, 0,  // the hip
                                   1, 0,   0, 1,   0,    0, 1, 0, 0, 1, 0,    0, 1, 0, 0};
  game.write("body.bin", {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)});
  game.write("body.gltf", R"x({"asset": {"version": "2.0"},
    "nodes": [{"name": "Arm.ature", "children": [3], "rotation": [0, 0.70710678, 0, 0.70710678], "scale": [0.5, 0.5, 0.5]},
              {"name": "rig:spine", "translation": [1, 0, 0], "children": [4]}, {"name": "leg", "translation": [0, -1, 0]},
              {"name": "rig:hip", "translation": [0, 2, 0], "children": [2, 1]}, {"name": "tip", "mesh": 0}],
    "skins": [{"joints": [3, 2, 1]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 3}}]}],
    "buffers": [{"uri": "body.bin", "byteLength": 140}], "bufferViews": [{"buffer": 0, "byteLength": 140}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 5, "type": "SCALAR", "min": [0], "max": [2]},
                  {"bufferView": 0, "byteOffset": 20, "componentType": 5126, "count": 5, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 5, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 68, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "animations": [
      {"name": "rise.up", "samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 3, "path": "translation"}}]},
      {"name": "idle-loop", "samplers": [{"input": 0, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]})x");
  game.write("body.gltf.import", "[remap]\nimporter=\"scene\"\n[params]\n" + settings);
}

void load_model(Game& game, const std::string& settings, const std::string& overrides = "") {
  write_model(game, settings);
  game.load(R"x([ext_resource path="res://body.gltf" id=1]
[node name="Hero" type="Node3D"]
[node name="Body" parent="." instance=ExtResource(1)]
[node name="Tree" type="AnimationTree" parent="."]
anim_player = NodePath("../Body/AnimationPlayer")
)x" + overrides);
}

// Of the triangle's first corner, (0, 6, 0) on the tip, in model space.
Vec3 corner(Game& game, const std::vector<Transform>& pose) {
  Paths files;
  const Mesh mesh = game.character.scene->model(game.played, files).meshes.at(0);
  return (to_model_space(game.skeleton(), pose)[mesh.joint].matrix * mesh.offset).point({0, 6, 0});
}

TEST_CASE("a model gets Godot's names, bone numbers, loops and tracks") {
  Game game;
  load_model(game, "", "[node name=\"Skeleton3D\" parent=\"Body/Arm_ature\"]\nbones/1/position = Vector3(9, 0, 0)");
  CHECK(game.skeleton().joint_names() == std::vector<std::string>{"Arm_ature", "rig_hip", "leg", "rig_spine", "tip"});
  CHECK(game.character.joint_of_track.begin()->first == "Arm_ature/Skeleton3D:rig_hip");
  CHECK(game.character.find_clip("idle")->loop_mode == LoopMode::linear);
  CHECK(game.character.find_clip("rise_up")->loop_mode == LoopMode::none);
  CHECK(game.character.find_clip("idle")->channels[game.joint("rig_hip")] == position_channel);
  CHECK(game.pose("idle", "rig_spine", 0).translation.x == 9);
  CHECK(game.project->warnings.empty());
  CHECK(game.project->files.size() == 4);

  load_model(game, "animation/remove_immutable_tracks=false",
             "[node name=\"Gone\" parent=\"Body\"]\nbones/0/scale = 1");
  CHECK(game.character.animated[game.joint("rig_spine")] == position_channel);
  CHECK(game.project->warnings.at(0).code == "not-honoured");
}

TEST_CASE("clips are resampled, thinned, scaled and sliced as the settings say") {
  Game game;
  load_model(game, "animation/fps=1");
  CHECK(game.pose("rise_up", "rig_hip", 0.5).translation.y == about(2.5));
  load_model(game, "animation/fps=30");
  CHECK(game.take("rise_up").joints[game.joint("rig_hip")].translation.times.size() == 5);

  load_model(game, R"x(nodes/root_scale=2.0
_subresources={"nodes": {"PATH:AnimationPlayer": {"optimizer/enabled": false}},
"animations": {"idle": {"settings/loop_mode": 2, "slices/amount": null}, "rise_up": {"slices/amount": 1,
"slice_1/name": "late", "slice_1/start_frame": 30, "slice_1/end_frame": 45, "slice_1/loop_mode": 1}}})x");
  CHECK_FALSE(game.character.find_clip("rise_up"));
  CHECK(game.character.find_clip("idle")->loop_mode == LoopMode::ping_pong);
  CHECK(game.character.find_clip("late")->length == 0.5);
  CHECK(game.take("late").joints[game.joint("rig_hip")].translation.times.size() == 16);
  CHECK(game.pose("late", "rig_hip", 0.25).translation.y == about(7.25));
  CHECK(length(corner(game, game.character.pose) - Vec3{0, 8, -1}) < 1e-5);
}

TEST_CASE("a clip that is saved to a file is read from there") {
  Game game;
  game.write("idle.tres", "[gd_resource type=\"Animation\" format=3]\n[resource]\nlength = 7.0");
  load_model(
      game,
      R"x(_subresources={"animations": {"idle": {"save_to_file/enabled": true, "save_to_file/path": "res://idle.tres"}}})x");
  CHECK(game.character.find_clip("idle")->length == 7);
}

TEST_CASE("a bone map gives the profile's names and axes, and moves nothing") {
  const auto mapped = [](const char* more) {
    return fmt::format(R"x(_subresources={{"nodes": {{"PATH:Arm_ature/Skeleton3D": {{{}
"retarget/bone_map": Object(BoneMap,"profile":Object(SkeletonProfileHumanoid),
"bone_map/Hips":&"rig_hip","bone_map/Spine":&"rig_spine","bone_map/LeftUpperLeg":&"leg")}}}}}})x",
                       more);
  };
  Game game;
  load_model(game, mapped(""));
  CHECK(game.skeleton().joint_names() == std::vector<std::string>{"Hips", "LeftUpperLeg", "Spine", "tip"});
  CHECK(game.character.joint_of_track.contains("%GeneralSkeleton:Hips"));
  const std::vector<Transform> pose = game.take("rise_up").pose_at(1, game.skeleton());
  CHECK(angle_between(pose[game.joint("Hips")].rotation, Quat{}) < 1e-3);
  CHECK(rotate(pose[game.joint("LeftUpperLeg")].rotation, {0, 1, 0}).y == about(-1));
  CHECK(length(pose[game.joint("Spine")].translation - Vec3{0, 0, -0.5}) < 1e-5);
  CHECK(length(corner(game, pose) - Vec3{0, 4.5, -0.5}) < 1e-5);

  // The profile's spine is straight above its hips.
  load_model(game, mapped("\"retarget/rest_fixer/fix_silhouette/enable\": true,"));
  CHECK(length(game.character.pose[game.joint("Spine")].translation - Vec3{0, 0.5, 0}) < 1e-5);
}

}  // namespace
}  // namespace posebake::godot
