#include "pipeline/causes.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "project.h"

namespace posebake::test {

using Catch::Contains;

TEST_CASE("failures go to the cause that the most of them share") {
  const auto failure = [](const char* name, std::vector<std::string> causes) {
    return JobResult{.outcome = Outcome::mismatch, .name = name, .causes = std::move(causes)};
  };
  const Results results{.jobs = {failure("a", {"idle", "walk"}), failure("b", {"walk", "run"}), failure("c", {"walk"}),
                                 failure("d", {"run", "aim"}), JobResult{.name = "e", .causes = {"aim"}}}};
  const std::vector<CauseGroup> groups = group_by_cause(results);
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].cause == "walk");
  CHECK(groups[0].jobs == std::vector{&results.jobs[0], &results.jobs[1], &results.jobs[2]});
  CHECK(groups[1].cause == "run or aim");
  CHECK(groups[1].jobs == std::vector{&results.jobs[3]});
}

TEST_CASE("verify names the clip, the file and the time, in every report") {
  const Project project;
  const std::string kind = GENERATE("glb", "hash");
  project.edit("bakes.yaml", "jobs:", "golden: " + kind + "\njobs:");
  project.run("verify bakes.yaml --update");
  project.write("turn.bvh", turning_clip(90));
  const std::string verify = "verify bakes.yaml --no-keep";
  const std::string said = project.run(verify + " --junit j.xml --markdown s.md", 1).out;
  // On frame 46 the mix has gone a fifteenth of its way, and the one-shot has ended.
  CHECK_THAT(said, Contains(kind == "glb" ? "6.67% \"turn\" (turn.bvh#Motion at 1 s)" : "frames 30-59 play"));
  CHECK_THAT(said, Contains("failures by cause:\n  clip \"turn\" (turn.bvh#Motion)\n    2 jobs: plain, mix/1\n"));
  CHECK_THAT(contents(project / "j.xml"), Contains("type=\"clip &quot;turn&quot; (turn.bvh#Motion)\""));
  CHECK_THAT(contents(project / "s.md"), Contains("| `clip \"turn\" (turn.bvh#Motion)` | 2 | `plain, mix/1` |"));
  for (const char* shard : {"1", "2"})
    run_posebake(project.folder(),
                 {"verify", "bakes.yaml", "--no-keep", "--shard", fmt::format("{}/2", shard), "--results", shard});
  CHECK(project.run("merge 1 2", 1).out == said);
}

TEST_CASE("verify tells noise, logic and a reference from a changed clip") {
  const Project project;
  project.write("ref.bvh", turning_clip(10));
  project.write("g.yaml", R"(include: graph.yaml
clips: {ref: {file: ref.bvh, range: [1, 1]}}
output:
  type: state_machine
  states:
    first: {pose: turn, transitions: [{to: second, when: time > 0.5}]}
    second: {pose: {type: additive, base: still, pose: turn, reference: ref}})");
  project.write("m.yaml", "jobs: [{name: it, graph: g.yaml, duration: 1}]");
  project.run("verify m.yaml --update");
  const auto causes = [&] {
    return nlohmann::json::parse(project.run("verify m.yaml --no-keep --results -", 1).out)["jobs"][0]["causes"].dump();
  };
  SECTION("noise, which the tolerance that it gives allows") {
    project.write("turn.bvh", turning_clip(60.0005));
    const std::string tolerance = "tolerance: {position: 0.0001, rotation: 0.01}";
    CHECK_THAT(causes(), Contains("noise") && Contains(tolerance));
    project.edit("m.yaml", "jobs:", tolerance + "\njobs:");
    project.run("verify m.yaml");
  }
  SECTION("a small edit is no noise") {
    project.write("turn.bvh", turning_clip(60.1));
    CHECK_THAT(causes(), !Contains("noise") && Contains("turn.bvh"));
  }
  SECTION("a rule") {
    project.edit("g.yaml", "0.5", "0.6");
    CHECK_THAT(causes(), Contains("the time of") && !Contains(".bvh"));
  }
  SECTION("a change after noise") {
    project.write("turn.bvh", turning_clip(60.0005));
    project.write("ref.bvh", turning_clip(20));
    CHECK_THAT(causes(), Contains("ref.bvh") && !Contains("turn.bvh"));
  }
  SECTION("a reference") {
    project.write("ref.bvh", turning_clip(20));
    CHECK_THAT(causes(), Contains("ref.bvh") && !Contains("turn.bvh"));
  }
}

TEST_CASE("diff compares files of takes by name") {
  const Project project;
  project.run("batch bakes.yaml --into old.glb");
  project.write("bakes.yaml", R"(defaults: {graph: graph.yaml}
jobs: [{name: "mix/{a}", duration: 1, sweep: {a: [1, 0]}}, {name: "Rig|plain", timeline: timeline.yaml}])");
  project.run("batch bakes.yaml --into new.glb");
  CHECK(project.run("diff old.glb new.glb").out == "the same: 3 takes\n");

  project.run("batch bakes.yaml --into new.glb --only mix/*");
  CHECK_THAT(project.run("diff old.glb new.glb", 1).out, Contains("takes only in old.glb: plain"));
  project.run("diff old.glb new.glb --shared");

  project.write("turn.bvh", turning_clip(60.0005));
  project.run("batch bakes.yaml --into new.glb");
  CHECK_THAT(project.run("diff old.glb new.glb", 1).out, Contains("2 of 3 takes differ slightly") && Contains("noise"));
  project.run("diff old.glb new.glb --position 0.0001 --rotation 0.01");

  project.write("turn.bvh", turning_clip(90));
  project.run("batch bakes.yaml --into new.glb");
  CHECK_THAT(project.run("diff old.glb new.glb", 1).out,
             Contains("2 of 3 takes changed: plain, mix/1\n") && !Contains("mix/0"));
  const auto json = nlohmann::json::parse(project.run("diff old.glb new.glb --json", 1).out);
  CHECK(json["changed"] == nlohmann::json{"plain", "mix/1"});
  CHECK(json["takes"][2]["rotation"]["degrees"].get<double>() == Approx(30));
  CHECK_THAT(project.run("diff --text new.glb").out, Contains("take mix/0\nframes 0-30"));
  CHECK_THAT(project.run("diff turn.bvh new.glb", 2).err, Contains("several takes"));
}

}  // namespace posebake::test
