#include <fmt/core.h>

#include "support/mannequin_project.h"

namespace posebake::test {
namespace {

// Hips and a leg, over two seconds: the hips go forward, and the leg swings out and back to `last_angle`.
std::string swinging_bvh(double metres, double last_angle) {
  std::string text =
      "HIERARCHY\nROOT Hips\n{\nOFFSET 0 1 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
      "JOINT Leg\n{\nOFFSET 0 -1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\nOFFSET 0 -1 0\n}\n}\n}\n"
      "MOTION\nFrames: 3\nFrame Time: 1\n";
  for (const int frame : {0, 1, 2})
    text += fmt::format("0 1 {} 0 0 0 0 {} 0\n", metres * frame / 2, frame == 2 ? last_angle : 40 * frame);
  return text;
}

}  // namespace

TEST_CASE("init applies a unit to the captures, and not to a character that states its own") {
  const Scratch scratch;
  scratch.write("hero.glb", contents(source_path("examples/stocky.glb")));
  const std::string example = source_path("examples/locomotion.yaml").string();
  REQUIRE(
      run_posebake(scratch.folder(), {"bake", example, "--duration", "1", "--set", "speed=1.4", "-o", "capture.bvh"})
          .status == 0);
  REQUIRE(run_posebake(scratch.folder(), {"init", "hero.glb", "capture.bvh", "--source-units", "cm", "-o", "both"})
              .status == 0);
  const std::string graph = contents(scratch / "both/graph.yaml");
  CHECK(says(graph, "skeleton: ../hero.glb\n"));
  CHECK(says(graph, "capture.bvh, units: 0.01"));
}

TEST_CASE("init writes a graph that bakes, whatever its files are called") {
  const Scratch scratch;
  const std::vector<std::string> names{"it's: a [walk] #1.bvh", "run.bvh", "null.bvh"};
  scratch.write(names[0], swinging_bvh(200, 0));
  scratch.write(names[1], swinging_bvh(600, 0));
  scratch.write(names[2], swinging_bvh(0, 80));
  std::vector<std::string> command{"init", names[0], names[1], names[2], "-o", "new/my hero"};
  CHECK(says(run_posebake(scratch.folder(), command).out, "posebake bake 'new/my hero/graph.yaml'"));
  const std::string graph = contents(scratch / "new/my hero/graph.yaml");
  CHECK(says(graph, "type: blend_space"));
  CHECK(says(graph, "measured from their travel"));
  CHECK(graph.find("loop: false") > graph.find("\"null\": {file: ../../null.bvh"));
  CHECK(says(graph, "loop: false"));
  const Finished baked = run_posebake(scratch / "new/my hero", {"bake", "graph.yaml", "timeline.yaml", "--hash"});
  CHECK(baked.err.empty());
  CHECK(baked.status == 0);

  scratch.write("new/my hero/graph.yaml", "mine");
  CHECK(says(run_posebake(scratch.folder(), command).err, "--force"));
  CHECK(contents(scratch / "new/my hero/graph.yaml") == "mine");
  command.emplace_back("--force");
  CHECK(run_posebake(scratch.folder(), command).status == 0);
  CHECK(contents(scratch / "new/my hero/graph.yaml") == graph);
}

TEST_CASE("init takes the skeleton from the file with the skin, and the takes that move", "[shared]") {
  if (!have_shared()) return;
  const Scratch scratch;
  std::vector<std::string> command{"init", "-o", "."};
  for (const char* name : {"run", "idle", "characterMedium"})
    command.push_back(shared_path(fmt::format("data/kenney-characters/{}.fbx", name)).string());
  REQUIRE(run_posebake(scratch.folder(), command).status == 0);
  const std::string graph = contents(scratch / "graph.yaml");
  CHECK(says(graph, "characterMedium.fbx\n"));
  CHECK(says(graph, "Root|Run"));
  CHECK(!says(graph, "Targeting"));
}

TEST_CASE("init takes the character for the skeleton, and retargets another humanoid's clips", "[slow]") {
  const Scratch scratch;
  const std::string mannequin = source_path("examples/mannequin.glb").string();
  REQUIRE(run_posebake(scratch.folder(), {"init", mannequin, source_path("examples/stocky.glb").string(), "-o", "hero"})
              .status == 0);
  const std::string graph = contents(scratch / "hero/graph.yaml");
  CHECK(says(graph.substr(0, graph.find("clips:")), "stocky.glb"));
  CHECK(says(graph, "take: walk, retarget: true"));
  const Finished baked = run_posebake(scratch.folder(), {"bake", "hero/graph.yaml", "hero/timeline.yaml", "--hash"});
  CHECK(baked.status == 0);
  CHECK(baked.err.empty());

  REQUIRE(run_posebake(scratch.folder(), {"init", mannequin, "-o", "own"}).status == 0);
  CHECK(!says(contents(scratch / "own/graph.yaml"), "retarget"));
}

TEST_CASE("init lays strafes out at their velocities, in step by their feet, and check passes it", "[slow]") {
  const Scratch scratch;
  REQUIRE(run_posebake(scratch.folder(), {"init", source_path("examples/mannequin.glb").string(), "-o", "."}).status ==
          0);
  const std::string graph = contents(scratch / "graph.yaml");
  for (const char* part : {"{clip: idle, at: [0, 0]}", "{clip: walk, at: [0, 1.4]}", "{clip: walk_back, at: [0, -",
                           "{clip: strafe_right, at: [-", "sync: markers", "markers: auto"})
    CHECK(says(graph, part));
  const Finished checked = run_posebake(scratch.folder(), {"check", "graph.yaml", "timeline.yaml"});
  CHECK(!says(checked.out, "warning"));
  CHECK(checked.status == 0);
}

TEST_CASE("what init writes for real characters passes check", "[shared][slow]") {
  if (!have_shared()) return;
  const std::string file =
      GENERATE("kaykit/gltf/Rig_Large_MovementBasic.glb", "kaykit/gltf/Rig_Medium_MovementAdvanced.glb",
               "mesh2motion-animals/fox-animations.glb", "mesh2motion-animals/horse-animations.glb",
               "robot-expressive/RobotExpressive.glb", "khronos/Fox.glb");
  const Scratch scratch;
  REQUIRE(run_posebake(scratch.folder(), {"init", shared_path("data/" + file).string(), "-o", "."}).status == 0);
  const Finished checked = run_posebake(scratch.folder(), {"check", "graph.yaml"});
  INFO(file << checked.out);
  CHECK(checked.status == 0);
}

}  // namespace posebake::test
