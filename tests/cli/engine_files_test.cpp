#include <catch2/catch.hpp>

#include "support/files.h"
#include "support/program.h"

namespace posebake::test {
namespace {

struct GodotProject : Scratch {
  GodotProject() {
    for (const char* name : {"project.godot", "hero.tscn", "mannequin.glb", "mannequin.glb.import"})
      write(name, contents(source_path("examples/godot") / name));
  }

  Finished run(const std::vector<std::string>& arguments) const { return run_posebake(folder(), arguments); }
};

}  // namespace

TEST_CASE("no output replaces a file of an engine's project, though the run does not read it") {
  const GodotProject project;
  const std::string name = GENERATE("other.tscn", "hero.gd", "Hero.controller.meta", "Other.overrideController");
  project.write(name, "the user's");
  CHECK(project.run({"bake", "hero.tscn", "--duration", "0", "-o", "x.glb", "--depfile", name}).status == 2);
  CHECK(contents(project / name) == "the user's");
}

TEST_CASE("a batch bakes again when a model's import settings appear") {
  const GodotProject project;
  project.write("jobs.yaml", "jobs: [{name: a, graph: hero.tscn, duration: 1}]");
  std::filesystem::rename(project / "mannequin.glb.import", project / "later");
  REQUIRE(project.run({"batch", "jobs.yaml", "-o", "out"}).status == 0);
  std::filesystem::rename(project / "later", project / "mannequin.glb.import");
  CHECK_THAT(project.run({"batch", "jobs.yaml", "-o", "out"}).out, Catch::Contains("mannequin.glb.import changed"));
}

TEST_CASE("a controller that is cut short says what it lacks") {
  const Scratch scratch;
  const std::string whole = contents(source_path("examples/unity/Assets/Hero/Hero.controller"));
  scratch.write("cut.controller", whole.substr(0, whole.rfind("--- ")));
  CHECK_THAT(run_posebake(scratch.folder(), {"inspect", "cut.controller"}).err, Catch::Contains("[missing-object]"));
}

}  // namespace posebake::test
