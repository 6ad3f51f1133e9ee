#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "project.h"

namespace posebake::test {
namespace {

using Catch::Contains;

// The command must be refused with that message, and leave the file as it was.
void check_kept(const Project& project, const std::string& file, const std::string& words, const std::string& message) {
  const std::string before = contents(project / file);
  REQUIRE_FALSE(before.empty());
  CHECK_THAT(project.run(words, 2).err, Contains(message));
  CHECK((contents(project / file) == before));
}

}  // namespace

TEST_CASE("an option that has lost its value takes no file's name") {
  const Project project;
  project.write("keys.csv", "Time (s);a\n0;0\n1;1\n");
  check_kept(project, "timeline.yaml", "bake graph.yaml -o o.glb --curves= timeline.yaml",
             "--curves has an empty name");
  check_kept(project, "timeline.yaml", "bake graph.yaml -o o.glb --depfile timeline.yaml", "what looks like a graph");
  check_kept(project, "keys.csv", "bake graph.yaml -o o.glb --curves keys.csv", "what looks like a timeline");
  check_kept(project, "keys.csv", "trace graph.yaml -o keys.csv", "what looks like a timeline");
  project.write("log.csv", "frame,time,a\n0,0,1\n");
  check_kept(project, "log.csv", "bake graph.yaml -o o.glb --curves log.csv", "what looks like a timeline");
  check_kept(project, "turn.bvh", "verify bakes.yaml --junit= turn.bvh", "one argument too many");
  check_kept(project, "bakes.yaml", "verify --results bakes.yaml", "needs MANIFEST");
  CHECK_THAT(project.run("batch bakes.yaml -o --dry-run", 2).err, Contains("-o needs a value"));
  CHECK(project.run("bake graph.yaml --search-path= timeline.yaml --hash").out ==
        project.run("bake graph.yaml timeline.yaml --hash").out);
  for (const char* shard : {"1", "2"})
    project.run(fmt::format("batch bakes.yaml -o out --shard {0}/2 --results {0}.json", shard));
  for (const std::string option : {"--results", "--junit"})
    check_kept(project, "1.json", "merge " + option + " 1.json 2.json", "error");
}

TEST_CASE("an output may replace its own earlier copy, whatever its extension") {
  const Project project;
  for (const std::string command :
       {"bake graph.yaml timeline.yaml --format glb -o", "bake graph.yaml timeline.yaml --format gltf -o",
        "bake graph.yaml timeline.yaml --format fbx -o", "bake graph.yaml timeline.yaml --format bvh -o",
        "bake graph.yaml timeline.yaml --format csv -o", "bake graph.yaml timeline.yaml --hash --curves",
        "bake graph.yaml timeline.yaml -o o.glb --depfile", "trace graph.yaml timeline.yaml --format jsonl -o",
        "trace graph.yaml timeline.yaml --format csv -o", "report graph.yaml --format dot -o",
        "report graph.yaml --format mmd -o", "schema timeline -o", "batch bakes.yaml -o out --junit",
        "batch bakes.yaml -o out --markdown", "batch bakes.yaml -o out --results"}) {
    project.run(command + " again.bin");
    project.run(command + " again.bin");
    REQUIRE(remove(project / "again.bin"));
  }
}

TEST_CASE("a job replaces no source of a job that is broken, filtered out or not yet baked") {
  const Project project;
  project.run("bake graph.yaml timeline.yaml -o hero.glb");
  project.write("bakes.yaml",
                "defaults: {duration: 1}\njobs: [{name: hero, graph: graph.yaml}, {name: b, graph: b.yaml}]");
  project.write("b.yaml",
                GENERATE("skeleton: still.bvh\nclips: {it: hero.glb#baked}\noutput: rest",
                         "skeleton: {file: hero.glb}\nmisspelt: 1", "libraries:\n  - hero.glb\noutput: [rest"));
  check_kept(project, "hero.glb", "batch bakes.yaml -o . --only hero", "own inputs");
  remove(project / "hero.glb");
  project.run("batch bakes.yaml -o . --only hero", 2);
  CHECK_FALSE(exists(project / "hero.glb"));
}

TEST_CASE("a first batch replaces no artist's file and no golden, unless it is forced") {
  const Project project;
  project.run("verify bakes.yaml --update");
  check_kept(project, "goldens/plain.glb", "batch bakes.yaml -o goldens", "its golden");
  project.run("bake graph.yaml timeline.yaml -o art/plain.glb");
  project.edit("art/plain.glb", "\"generator\":\"posebake\"", "\"generator\":\"Blender4\"");
  check_kept(project, "art/plain.glb", "batch bakes.yaml -o art", "another program");
  project.run("batch bakes.yaml -o art --force");
  project.write("takes/plain.bvh", turning_clip(5));
  check_kept(project, "takes/plain.bvh", "batch bakes.yaml -o takes --format bvh", "another program");
  project.run("bake graph.yaml timeline.yaml -o takes/plain.bvh");
  project.run("batch bakes.yaml -o takes --format bvh");
}

TEST_CASE("no output goes where a glob or a search would take it for a source") {
  const Project project;
  project.write("cast/orc.bvh", turning_clip(10));
  project.write("cast.yaml",
                "jobs: [{name: '{skeleton}-walk', skeleton: 'cast/**/*.bvh', graph: graph.yaml, duration: 1}]");
  CHECK_THAT(project.run("batch cast.yaml -o cast/baked --format bvh", 2).err, Contains("glob \"**/*.bvh\""));
  project.run("batch cast.yaml -o cast/baked");
  project.write("hide.yaml", "jobs: [{name: orc, skeleton: orc.bvh, graph: graph.yaml, duration: 1}]");
  project.run("batch hide.yaml -o . --format bvh --search-path cast", 2);
  CHECK_FALSE(exists(project / "orc.bvh"));
}

TEST_CASE("reports are written when the run does not start, but over nothing else") {
  const Project project;
  const std::string reports = " --junit j.xml --markdown s.md --results r.json";
  project.run("verify bakes.yaml --update" + reports);
  std::string words = "verify bakes.yaml";
  SECTION("a broken manifest") { project.write("bakes.yaml", "jobs: ["); }
  SECTION("no manifest") { words = "batch gone.yaml -o out"; }
  SECTION("a bad option") { words += " --only nothing"; }
  SECTION("a missing shard") { words = "merge gone.json"; }
  project.run(words + reports, 2);
  CHECK_THAT(contents(project / "j.xml"), Contains("<error") && Contains("errors=\"1\""));
  CHECK_THAT(contents(project / "s.md"), Contains("failed"));
  CHECK_THAT(project.run("merge r.json", 2).err, Contains("stopped with an error"));
  project.write("bakes.yaml", "jobs: [{name: a, graph: graph.yaml, timeline: log.txt");
  project.write("log.txt", "duration: 1");
  check_kept(project, "log.txt", "verify bakes.yaml --markdown log.txt", "own inputs");
}

TEST_CASE("an open descriptor is written through, and its file is not replaced") {
  const Project project;
  const std::string bake = R"("$0" bake graph.yaml --duration 0 --format csv -o )";
  const std::string rows = project.shell(bake + "-").out;
  project.shell("{ echo before; " + bake + "/dev/stdout; echo after; } > one; echo before > two; " + bake +
                "/dev/fd/3 3>> two");
  CHECK(contents(project / "one") == "before\n" + rows + "after\n");
  CHECK(contents(project / "two") == "before\n" + rows);
  CHECK(project.shell(bake + ">(cat); wait $!").out == rows);
  CHECK(project.shell(bake + "/dev/null --curves /dev/null").status == 0);
  CHECK(project.shell(bake + "- --curves /dev/stderr > both 2>&1").status == 0);
  CHECK(project.shell(bake + "- --curves /dev/stdout").status == 2);
  CHECK(project.shell(bake + "- --curves x.csv > x.csv").status == 2);
  CHECK(project.shell(bake + "/dev/stdout >> graph.yaml").status == 2);
  // The depfile's temporary file would get this number.
  CHECK(project.shell(bake + "/dev/fd/3 --depfile d 3>&-").status == 3);
  CHECK(project.shell(bake + "- <(echo 'fps: 10') | wc -l").out == "3\n");
}

TEST_CASE("an output that is edited in place is baked again, though its time is set back") {
  const Project project;
  project.run("batch bakes.yaml -o out");
  project.run("batch bakes.yaml -o out");
  const auto time = last_write_time(project / "out/plain.glb");
  project.edit("out/plain.glb", "knee", "shin");
  last_write_time(project / "out/plain.glb", time);
  CHECK_THAT(project.run("batch bakes.yaml -o out").out, Contains("baked plain: the output was changed"));
}

TEST_CASE("Make and Ninja bake again when a missing texture appears, and not before") {
  const Project project;
  project.write_textured_scene("art/body.gltf", "corners.bin", "maps/a skin.png");
  rename(project / "corners.bin", project / "art/corners.bin");
  project.write("graph.yaml", "skeleton: art/body.gltf\noutput: rest");
  const auto old = project.write("old.png", png_start);
  const std::string bake = "echo >> runs; '" POSEBAKE_PROGRAM "' bake graph.yaml -o o.glb --depfile o.d";
  project.write("Makefile", "o.glb:\n\t" + bake + "\n-include o.d\n");
  project.write("build.ninja",
                "rule b\n  command = " + bake + " --depfile-for ninja\n  depfile = o.d\nbuild o.glb: b\n");
  const std::string tool = GENERATE("make", "ninja");
  if (project.shell("command -v " + tool).status != 0) return skip(tool + " is not installed");
  const auto runs_after_build = [&] {
    REQUIRE(project.shell(tool).status == 0);
    return contents(project / "runs").size();
  };
  CHECK(runs_after_build() == 1);
  CHECK(runs_after_build() == 1);
  // File times are coarse.
  project.shell("mkdir art/maps; until [ art -nt o.glb ]; do touch art; done");
  rename(old, project / "art/maps/a skin.png");
  CHECK(runs_after_build() == 2);
  CHECK(runs_after_build() == 2);
}

TEST_CASE("threads that cannot start end the run with status 3 and a remedy") {
  const Project project;
  const std::string limit = "ulimit -v 400000; ";
  if (project.shell(limit + R"("$0" --version)").status != 0) return skip("this build needs more address space");
  const Finished done = project.shell(limit + R"("$0" bake graph.yaml --duration 2e4 --threads 256 -o out/o.csv)");
  CHECK(done.status == 3);
  CHECK_THAT(done.err, Contains("use fewer --threads"));
  CHECK((!exists(project / "out") || is_empty(project / "out")));
}

TEST_CASE("--update replaces only what is marked as a golden") {
  const Project project;
  const std::string file = "goldens/plain.glb", bake = "bake graph.yaml --duration 1 --set a=1 -o " + file;
  SECTION("a character") { project.write(file, contents(source_path("examples/mannequin.glb"))); }
  SECTION("a delivery") { project.run(bake + " --reduce 0.01"); }
  SECTION("a bake that another tool has saved") {
    project.run(bake);
    project.edit(file, "\"generator\":\"posebake\"", "\"generator\":\"Blender4\"");
  }
  SECTION("anything else") { project.write(file, "notes"); }
  check_kept(project, file, "verify bakes.yaml --update", "not a golden");
  project.edit("bakes.yaml", "name: plain", "name: renamed");
  project.run("verify bakes.yaml --update --prune");
  CHECK(exists(project / file));
}

TEST_CASE("a golden that could not be read back is refused before it is baked") {
  const Project project;
  project.write("bakes.yaml", "jobs: [{name: long, graph: graph.yaml, fps: 1000, duration: 60000, set: {a: 1}}]");
  CHECK_THAT(project.run("verify bakes.yaml --update", 2).err, Contains("`golden: hash`"));
  CHECK_FALSE(exists(project / "goldens"));
}

TEST_CASE("--prune leaves the goldens of other manifests, wherever those are") {
  const Project project;
  const auto [other, goldens] = GENERATE(table<std::string, std::string>(
      {{"other.yaml", "goldens"}, {"other.yml", "goldens/deep"}, {"far/away/other.yaml", "../../goldens"}}));
  project.write(other, fmt::format("goldens: {}\njobs: [{{name: theirs, graph: {}, duration: 1}}]", goldens,
                                   (project / "graph.yaml").string()));
  project.run("verify " + other + " --update");
  remove_all(project / "goldens/.posebake");  // as 1.0 left it
  project.run("verify bakes.yaml --update");
  const auto all = project.files_in("goldens");
  project.run("verify bakes.yaml");
  CHECK_THAT(project.run("verify bakes.yaml --prune").err, Contains(other) && Contains("[not-pruned]"));
  project.run("verify " + other + " --prune");
  project.edit(other, "duration: 1}]", "duration: 1");
  CHECK_THAT(project.run("verify bakes.yaml --prune", 1).err, Contains("removes nothing"));
  CHECK((project.files_in("goldens") == all));
  remove(project / other);
  CHECK_THAT(project.run("verify bakes.yaml --prune").out, Contains("removed goldens/"));
  CHECK(project.files_in("goldens").size() == 3);
}

TEST_CASE("--prune knows of a manifest outside the project by its note") {
  const Project project, elsewhere;
  elsewhere.write("bakes.yaml", "goldens: " + (project / "goldens").string() +
                                    "\njobs: [{name: far, graph: graph.yaml, duration: 1}]");
  elsewhere.run("verify bakes.yaml --update");
  project.run("verify bakes.yaml --update --prune");
  elsewhere.run("verify bakes.yaml --prune");
  CHECK(project.files_in("goldens").size() == 4);
}

TEST_CASE("--prune leaves all for a manifest with no jobs, and any golden that a graph names") {
  const Project project;
  project.run("verify bakes.yaml --update");
  project.write("bakes.yaml", "jobs: []");
  CHECK_THAT(project.run("verify bakes.yaml --prune", 1).err, Contains("has no jobs"));
  CHECK(project.files_in("goldens").size() == 3);
  project.edit("graph.yaml", "clips:", "clips:\n  unplayed: goldens/mix/0.glb");
  project.write("bakes.yaml", "jobs: [{name: plain, graph: graph.yaml, timeline: timeline.yaml}]");
  project.run("verify bakes.yaml --prune");
  CHECK(exists(project / "goldens/mix/0.glb"));
  CHECK_FALSE(exists(project / "goldens/mix/1.glb"));
}

TEST_CASE("a kept failure takes the place of no other file, and clearing it removes none") {
  const Project project;
  project.run("verify bakes.yaml --update");
  project.write("turn.bvh", turning_clip(70));
  project.write("failed/plain.failed.html", "my notes");
  CHECK_THAT(project.run("verify bakes.yaml", 1).err, Contains("another file has this name"));
  project.edit("graph.yaml", "clips:", "clips:\n  unplayed: failed/mix/1.failed.glb");
  project.write("turn.bvh", turning_clip(60));
  project.run("verify bakes.yaml");
  CHECK(contents(project / "failed/plain.failed.html") == "my notes");
  CHECK(exists(project / "failed/mix/1.failed.glb"));
  CHECK_FALSE(exists(project / "failed/mix/1.failed.html"));
}

}  // namespace posebake::test
