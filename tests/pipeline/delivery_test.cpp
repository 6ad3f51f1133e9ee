#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "commands/diff/align.h"
#include "platform/system.h"
#include "project.h"

namespace posebake::test {
namespace {

using Catch::Contains;
using TakeList = std::vector<std::string>;

Side frames_in(const Project& project, const std::string& file) {
  return on_own_frames(read_animation((project / file).string()));
}

double hip_degrees(const Side& side, int64_t frame) {
  return angle_between(side.local_pose(frame)[0].rotation, Quat{});
}

TakeList takes_in(const Project& project, const std::string& file) {
  return AnimationFile((project / file).string()).takes();
}

// Under a top joint that is moved and tipped, `root` goes 2 m and turns 80 degrees in a second. `prop` is beside it.
constexpr const char* travelling_scene = R"(HIERARCHY
ROOT top
{
  OFFSET 1 0 0
  CHANNELS 3 Zrotation Xrotation Yrotation
  JOINT prop
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site { OFFSET 0 1 0 }
  }
  JOINT root
  {
    OFFSET 0 0 0
    CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
    JOINT hand
    {
      OFFSET 1 0 0
      CHANNELS 3 Zrotation Xrotation Yrotation
      End Site { OFFSET 1 0 0 }
    }
  }
}
MOTION
Frames: 2
Frame Time: 1
0 90 0  0 0 0  0 0 0 0 0 0  0 0 0
0 90 0  0 0 0  0 2 0 80 0 0  0 0 0
)";

}  // namespace

TEST_CASE("cycles of a loop are retimed to whole frames, and end as they began") {
  const Project project;
  project.write("g.yaml", R"(skeleton: turn.bvh
clips: {quick: turn.bvh, slow: {file: turn.bvh, rate: 0.5}}
inputs: {a: float, rate: float}
output: {type: blend_space, rate: rate, axes: [{value: a}], samples: [{clip: quick, at: 0}, {clip: slow, at: 1}]})");
  std::mt19937 random(14);
  for (int round = 0; round < 12; ++round) {
    const double a = random() % 101 / 100.0, rate = 0.5 + random() % 200 / 97.0;
    const int cycles = 1 + static_cast<int>(random() % 3), fps = std::array{24, 30, 60}[random() % 3];
    const std::string words =
        fmt::format("bake g.yaml --set a={} --set rate={} --cycles {} --fps {} -o o.glb", a, rate, cycles, fps);
    INFO(words);
    CHECK(project.run(words).err.empty());
    const Side baked = frames_in(project, "o.glb");
    const int64_t frames = std::llround(cycles * (1 + a) / rate * fps);
    REQUIRE(baked.last_frame() == frames);
    CHECK(baked.recording.frame_rate == FrameRate{static_cast<double>(fps), 1});
    CHECK(baked.local_pose(frames) == baked.local_pose(0));
    CHECK(hip_degrees(baked, 3) == Approx(60.0 * 3 * cycles / static_cast<double>(frames)).margin(1e-3));
  }
  project.run("bake g.yaml --set rate=0.7 --cycles 1 --tick-rate 50 -o o.glb");
  CHECK(hip_degrees(frames_in(project, "o.glb"), 43) == 0);
  CHECK(project.run("bake g.yaml --set rate=1 --cycles 2 --hash").out ==
        project.run("bake g.yaml --set rate=1 --duration 2 --hash").out);
}

TEST_CASE("cycles follow the heaviest player of the base") {
  const Project project;
  project.write("g.yaml", R"(skeleton: turn.bvh
clips: {one: turn.bvh, two: {file: turn.bvh, rate: 0.5}, back: {file: turn.bvh, rate: -4},
        shot: {file: turn.bvh, loop: false, rate: 0.9}, pose: {file: turn.bvh, range: [0, 0]}}
inputs: {a: float}
nodes:
  mix: {type: lerp, poses: [one, two], value: a}
  over: {type: additive, base: {like: mix}, pose: back, reference: rest}
  bare: {type: additive, base: identity, pose: two, reference: rest}
  part: {type: clip, clip: shot, time: time % 0.41}
  swing: {type: clip, clip: one, loop: ping_pong, rate: 0.7, start: 0.25}
output: mix)");
  const auto last_frame = [&](const std::string& words, bool closes = true) {
    const std::string said = project.run("bake g.yaml -o o.glb --cycles " + words).err;
    CHECK((said.find("[open-cycle]") == std::string::npos) == closes);
    return frames_in(project, "o.glb").last_frame();
  };
  CHECK(last_frame("1 --set a=0.6") == 60);
  CHECK(last_frame("1 --set a=0.4", false) == 30);
  CHECK(last_frame("2 --set a=0.4") == 60);
  CHECK(last_frame("1 --set a=0.6 --output over") == 60);
  CHECK(last_frame("1 --output bare") == 60);
  CHECK(last_frame("2 --output back") == 15);
  CHECK(last_frame("1 --output swing") == 86);  // there and back: 85.7
  CHECK(last_frame("3 --output part") == 37);   // 36.9
  CHECK(last_frame("1 --output pose") == 0);
  CHECK(last_frame("1 --output shot") == 34);  // 33.3, and the last pose is kept
  CHECK(hip_degrees(frames_in(project, "o.glb"), 34) == Approx(60));
  CHECK_THAT(project.run("bake g.yaml timeline.yaml --cycles 1 --hash", 2).err, Contains("changes \"a\""));
  CHECK_THAT(project.run("bake g.yaml --duration 1 --cycles 1 --hash", 2).err, Contains("cannot be used together"));
}

TEST_CASE("a named joint carries the travel, and poses below it stay the same") {
  const Project project;
  project.write("go.bvh", travelling_scene);
  project.write("g.yaml",
                "skeleton: go.bvh\nclips: {go: {file: go.bvh, root_motion: {joint: root, yaw: true}}}\noutput: go");
  project.run("bake g.yaml --duration 2.5 -o top.glb");
  CHECK_THAT(project.run("bake g.yaml --duration 2.5 --root root -o root.glb").err, Contains("prop [left-behind]"));
  const Side top = frames_in(project, "top.glb"), root = frames_in(project, "root.glb");
  const int hand = top.skeleton.find_joint("hand");
  for (const int frame : {10, 45, 75}) {
    const ModelJoint wanted = top.model_pose(frame)[hand], got = root.model_pose(frame)[hand];
    CHECK(length(wanted.position() - got.position()) < 1e-5);
    CHECK(angle_between(wanted.rotation, got.rotation) < 1e-3);
    CHECK(root.local_pose(frame)[0] == root.local_pose(0)[0]);
    CHECK(top.local_pose(frame)[0] != top.local_pose(0)[0]);
  }
  CHECK_THAT(project.run("bake g.yaml --duration 1 --root rot --hash", 2).err, Contains("did you mean \"root\""));
  CHECK(project.run("bake g.yaml --duration 1 --in-place --hash").err.empty());
  for (const char* option : {"--in-place", "--root knee"})
    CHECK_THAT(project.run(fmt::format("bake graph.yaml --duration 1 --hash {}", option)).err,
               Contains("[no-root-motion]"));
}

TEST_CASE("base: identity gives the bare difference, unless a clip has that name") {
  const Project project;
  project.write("g.yaml", R"(skeleton: turn.bvh
clips: {at50: {file: turn.bvh, range: [0.5, 0.5]}, end: {file: turn.bvh, range: [1, 1]}}
output: {type: additive, base: identity, pose: end, reference: at50})");
  project.run("bake g.yaml --duration 0.1 -o o.glb");
  CHECK(hip_degrees(frames_in(project, "o.glb"), 1) == Approx(30));
  CHECK(frames_in(project, "o.glb").local_pose(1)[1] == Transform{});
  project.edit("g.yaml", "clips: {", "clips: {identity: {file: turn.bvh, range: [1, 1]}, ");
  project.run("bake g.yaml --duration 0.1 -o o.glb");
  CHECK(hip_degrees(frames_in(project, "o.glb"), 1) == Approx(90));
}

TEST_CASE("a job's output options give the bytes of bake's") {
  const Project project;
  project.write("m.yaml", R"(defaults: {graph: graph.yaml, duration: 1, set: {a: 1}, units: m, take: "{name}"}
jobs:
  - {name: plain}
  - {name: own, units: m, reduce: 0.001, take: "a={a}", cycles: 1}
  - {name: table, format: csv, space: model, to: 3f, curves: "{name}.curves.csv", depfile: table.d})");
  const std::string words = "batch m.yaml -o out --format fbx --units cm --up z";
  project.run(words);
  const auto same_as = [&](const std::string& file, const std::string& options) {
    project.run(fmt::format("bake graph.yaml --set a=1 --up z -o {} {}", file, options));
    return contents(project / file) == contents(project / "out" / file);
  };
  CHECK(same_as("plain.fbx", "--duration 1 --units cm --take plain"));
  CHECK(same_as("own.fbx", "--cycles 1 --reduce 0.001 --take a=1"));
  CHECK(same_as("table.csv", "--duration 1 --units cm --space model --to 3f"));
  CHECK_THAT(contents(project / "out/table.d"),
             Contains("out/table.csv:") && Contains("turn.bvh") && Contains("m.yaml"));

  CHECK_THAT(project.run(words).out, Contains("3 unchanged"));
  std::filesystem::remove(project / "out/table.curves.csv");
  CHECK_THAT(project.run(words).out, Contains("table.curves.csv is gone") && Contains("2 unchanged"));
  CHECK_THAT(project.run(words + " --take other").out,
             Contains("baked plain: the job's `take`") && Contains("1 unchanged"));
  CHECK_THAT(project.run("batch m.yaml -o out --only plain --up z", 2).err, Contains("--up z is only for"));
  project.edit("m.yaml", "table.d", "../table.d");
  CHECK_THAT(project.run(words, 2).err, Contains("leaves the output folder"));
}

TEST_CASE("a batch goes into one file, which is written only when it must and can be") {
  const Project project;
  const std::string file = GENERATE("all.glb", "all.gltf", "all.fbx");
  const std::string into = "batch bakes.yaml --into " + file;
  CHECK_THAT(project.run(into + " --dry-run").out, Contains("3 stale"));
  CHECK(file_identity(project / file).empty());
  project.run(into);
  CHECK(takes_in(project, file) == TakeList{"plain", "mix/0", "mix/1"});
  project.run("bake graph.yaml --set a=1 --duration 1 -o one.glb");
  project.run(
      fmt::format("diff one.glb {}#mix/1{}", file, file == "all.fbx" ? " --position 1e-5 --rotation 0.01" : ""));
  const std::string identity = file_identity(project / file), bytes = contents(project / file);
  CHECK_THAT(project.run(into).out, Contains("3 unchanged"));
  CHECK(file_identity(project / file) == identity);
  if (file != "all.glb") return;

  SECTION("one job changes") {
    project.edit("timeline.yaml", "1.5", "1");
    CHECK_THAT(project.run(into).out,
               Contains("plain: timeline.yaml changed") && Contains("mix/0: another job changed"));
  }
  SECTION("a job leaves") {
    CHECK_THAT(project.run(into + " --only mix/*").out, Contains("the list of takes changed"));
    CHECK(takes_in(project, file) == TakeList{"mix/0", "mix/1"});
    project.run(into);
    CHECK(contents(project / file) == bytes);
  }
  SECTION("the file is edited") {
    project.write(file, bytes + "    ");
    CHECK_THAT(project.run(into).out, Contains("the output was changed"));
    CHECK(contents(project / file) == bytes);
  }
  SECTION("it is refused, and the old file stays") {
    project.write("other.bvh", travelling_scene);
    const auto [keys, words] =
        GENERATE(table<std::string, std::string>({{"output: nothing", "is not written"},
                                                  {"skeleton: other.bvh, output: rest", "another skeleton"},
                                                  {"take: mix/0", "would both be the take"},
                                                  {"reduce: 0.1", "differ in `reduce`"}}));
    project.edit("bakes.yaml", "name: plain", "name: plain, " + keys);
    const Finished finished = project.run(into, 2);
    CHECK_THAT(finished.err, Contains(words));
    CHECK_THAT(finished.out, !Contains("baked"));
    CHECK(file_identity(project / file) == identity);
  }
  SECTION("misuse") {
    CHECK_THAT(project.run(into + " --shard 1/2", 2).err, Contains("cannot be used together"));
    CHECK_THAT(project.run("batch bakes.yaml --into all.csv", 2).err, Contains("only one take"));
    project.write("theirs.glb", "glTF of an artist");
    CHECK_THAT(project.run("batch bakes.yaml --into theirs.glb", 2).err, Contains("another program wrote"));
    project.edit("graph.yaml", "clips:", "libraries: [one.glb]\nclips:");
    CHECK_THAT(project.run("batch bakes.yaml --into one.glb --force", 2).err, Contains("own inputs"));
  }
}

TEST_CASE("libraries take globs, and their clips take keys") {
  const Project project;
  project.run("batch bakes.yaml --into lib/moves.glb");
  project.write("lib/a/kick.bvh", turning_clip(20));
  project.write("lib/a/spin.bvh", turning_clip(80));
  project.write("g.yaml", R"(skeleton: still.bvh
libraries: ["lib/**/*.bvh", lib/moves.glb]
clips: {kick: {loop: false}, slow: {take: mix/1, rate: 0.5}}
output: kick)");
  project.run("bake g.yaml --duration 1.5 -o out/o.glb --depfile out/o.d");
  CHECK(hip_degrees(frames_in(project, "out/o.glb"), 45) == Approx(20));
  CHECK_THAT(contents(project / "out/o.d"),
             Contains("lib/a/spin.bvh") && Contains("  lib/a\n") && Contains("  lib \\"));
  project.run("bake g.yaml --duration 1 --output slow -o o.glb");
  CHECK(hip_degrees(frames_in(project, "o.glb"), 30) == Approx(30));
  CHECK_THAT(project.run("bake g.yaml -o lib/new.bvh", 2).err, Contains("would match the glob"));

  SECTION("a sweep over them") {
    const auto jobs_of = [&](const std::string& outputs) {
      project.write(
          "m.yaml",
          fmt::format("jobs: [{{name: '{{output}}', graph: g.yaml, cycles: 1, sweep: {{output: {}}}}}]", outputs));
      project.run("batch m.yaml --into all.glb");
      return takes_in(project, "all.glb");
    };
    CHECK(jobs_of("[spin, rest, 's*']") == TakeList{"spin", "rest", "slow"});
    CHECK(jobs_of("'moves.glb#mix*'") == TakeList{"mix/0", "mix/1"});
    CHECK(jobs_of("'*'") == TakeList{"kick", "mix/0", "mix/1", "plain", "slow", "spin"});
    project.write("lib/new.bvh", turning_clip(5));
    CHECK(jobs_of("'*'").size() == 7);
    project.edit("m.yaml", "'*'", "'x*'");
    CHECK_THAT(project.run("batch m.yaml -o out", 2).err, Contains("no clip of g.yaml matches"));
  }
  SECTION("a new file that takes a name over is seen by the cache") {
    project.write("m.yaml", "jobs: [{name: it, graph: g.yaml, output: spin, duration: 1}]");
    project.run("batch m.yaml -o out");
    project.write("lib/b/other.bvh", turning_clip(5));
    CHECK_THAT(project.run("batch m.yaml -o out").out, Contains("1 unchanged"));
    project.write("lib/b/spin.bvh", turning_clip(5));
    CHECK_THAT(project.run("batch m.yaml -o out", 2).err, Contains("both lib/a/spin.bvh and lib/b/spin.bvh"));
  }
  SECTION("mistakes") {
    const auto [from, to, words] =
        GENERATE(table<std::string, std::string, std::string>({{"{kick:", "{kik:", "did you mean \"kick\""},
                                                               {"*.bvh", "*.fbx", "no file matches"},
                                                               {"moves.glb", "gone.glb", "no file \"lib/gone.glb\""}}));
    project.edit("g.yaml", from, to);
    CHECK_THAT(project.run("bake g.yaml --duration 1 --hash", 2).err, Contains(words));
  }
}

TEST_CASE("a sweep of `output` is of the input, in a graph that has one of that name") {
  const Project project;
  project.write(
      "g.yaml",
      "include: graph.yaml\ninputs: {output: float}\noutput: {type: lerp, poses: [still, turn], value: output}");
  project.write("m.yaml", "jobs: [{name: 'o{output}', graph: g.yaml, duration: 1, sweep: {output: [0.5]}}]");
  project.run("batch m.yaml -o out");
  CHECK(hip_degrees(frames_in(project, "out/o0.5.glb"), 30) == Approx(30));
}

}  // namespace posebake::test
