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

// The example's, whose model posebake writes.
struct UnityProject : Scratch {
  UnityProject() {
    std::filesystem::copy(source_path("examples/unity/Assets"), folder() / "Assets",
                          std::filesystem::copy_options::recursive);
    REQUIRE(run({"batch", source_path("examples/unity/model.yaml").string(), "--into", model}).status == 0);
  }

  Finished run(const std::vector<std::string>& arguments) const { return run_posebake(folder(), arguments); }

  // A variant of the model, with an Animator that has the example's controller.
  void write_prefab(const std::string& name) const {
    write(name,
          "--- !u!1001 &5\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {fileID: 0}\n"
          "    m_Modifications:\n    - target: {fileID: 1}\n      propertyPath: m_Controller\n"
          "      objectReference: {fileID: 9100000, guid: c7e2a94f1b6d48e0a35f8c1d6b9e2074, type: 2}\n"
          "  m_SourcePrefab: {fileID: 100100000, guid: 5b1d7c0e9a3f4c62b8e4d2a7f0c91e35, type: 3}\n");
  }

  static constexpr const char* model = "Assets/Hero/Hero.fbx";
};

// The first job is the engine's, and the second has the name of its model.
std::string rival_jobs(const std::string& engine_keys, const std::string& name) {
  return "jobs:\n- {name: a, duration: 0, " + engine_keys + "}\n- {name: " + name + ", duration: 0, graph: '" +
         source_path("examples/locomotion.yaml").string() + "'}\n";
}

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

TEST_CASE("no job replaces the model of a Godot job, whoever wrote it and whether or not that job runs or loads") {
  const GodotProject project;
  if (GENERATE(false, true)) {
    REQUIRE(project.run({"bake", "hero.tscn", "--duration", "0", "-o", "own.glb"}).status == 0);
    std::filesystem::rename(project / "own.glb", project / "mannequin.glb");
  } else {
    std::string foreign = contents(project / "mannequin.glb");
    if (const size_t name = foreign.find("posebake"); name != std::string::npos) foreign.replace(name, 8, "somebody");
    project.write("mannequin.glb", foreign);
  }
  if (GENERATE(false, true)) project.write("hero.tscn", "<<<<<<< HEAD\n" + contents(project / "hero.tscn") + "[\"");
  project.write("level.tscn", "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"hero.tscn\" id=\"1\"]\n");
  project.write("jobs.yaml", rival_jobs(GENERATE("graph: hero.tscn", "graph: level.tscn"), "mannequin"));
  const std::string model = contents(project / "mannequin.glb");
  const Finished done = project.run({"batch", "jobs.yaml", "-o", ".", "--force", GENERATE("--only=m*", "--shard=2/2")});
  CHECK_THAT(done.err, Catch::Contains("would replace one of the run's own inputs"));
  CHECK((contents(project / "mannequin.glb") == model));
}

TEST_CASE("no job replaces the model of a Unity job that does not run", "[slow]") {
  const UnityProject project;
  const std::string controller = contents(project / "Assets/Hero/Hero.controller");
  project.write("Assets/Broken.controller", "<<<<<<< HEAD\n" + controller);
  project.write("Assets/Empty.controller", "");
  project.write_prefab("Assets/Hero.prefab");
  const std::string model = contents(project / UnityProject::model);
  for (const char* keys : {"graph: Assets/Hero/Hero.controller", "graph: Assets/Broken.controller",
                           "graph: Assets/Empty.controller, skeleton: Assets/Hero.prefab"}) {
    project.write("jobs.yaml", rival_jobs(keys, "Hero"));
    CHECK_THAT(project.run({"batch", "jobs.yaml", "-o", "Assets/Hero", "--format", "fbx", "--only", "Hero"}).err,
               Catch::Contains("would replace one of the run's own inputs"));
    REQUIRE((contents(project / UnityProject::model) == model));
  }
}

TEST_CASE("a batch loads no unchanged engine job, and notices each new prefab", "[slow]") {
  const UnityProject project;
  // Only a job that is loaded is warned of being a single frame.
  project.write("jobs.yaml", "jobs: [{name: a, graph: Assets/Hero/Hero.controller}]");
  const auto batch = [&] { return project.run({"batch", "jobs.yaml", "-o", "out"}); };
  CHECK_THAT(batch().err, Catch::Contains("[single-frame]"));
  CHECK(batch().err.empty());
  for (const char* prefab : {"Assets/One.prefab", "Assets/Two.prefab"}) {
    project.write_prefab(prefab);
    CHECK_THAT(batch().out, Catch::Contains("One.prefab") && Catch::Contains("1 baked"));
    CHECK_THAT(batch().out, Catch::Contains("1 unchanged"));
  }
}

TEST_CASE("a batch bakes again when the import settings of a job's own skeleton appear") {
  const GodotProject project;
  project.write("twin.glb", contents(project / "mannequin.glb"));
  project.write("jobs.yaml", "jobs: [{name: a, graph: hero.tscn, skeleton: twin.glb, duration: 1}]");
  REQUIRE(project.run({"batch", "jobs.yaml", "-o", "out"}).status == 0);
  project.write("twin.glb.import", contents(project / "mannequin.glb.import"));
  CHECK_THAT(project.run({"batch", "jobs.yaml", "-o", "out"}).out, Catch::Contains("twin.glb.import changed"));
}

TEST_CASE("import settings that are empty, cut short or broken refuse a bake, and fail a check") {
  const GodotProject project;
  project.write("mannequin.glb.import", GENERATE("", "[remap]\nimporter=\"scene\"\n", "[params]\n_subresources={\n",
                                                 "[remap]\nimporter=\"scene\"\n[deps]\n[params]\nanimation/fps=30\n",
                                                 "[params]\nnodes/root_scale=\"big\"\n"));
  const Finished baked = project.run({"bake", "hero.tscn", "--duration", "0", "-o", "x.glb"});
  CHECK(baked.status == 2);
  CHECK_THAT(baked.err, Catch::StartsWith("mannequin.glb.import"));
  const Finished checked = project.run({"check", "hero.tscn"});
  CHECK(checked.status == 1);
  CHECK_THAT(checked.out, Catch::Contains("[damaged-import]"));
}

TEST_CASE("a scene's depfile lists each file once") {
  const GodotProject project;
  REQUIRE(project.run({"bake", "hero.tscn", "--duration", "0", "-o", "x.glb", "--depfile", "x.d"}).status == 0);
  CHECK_THAT(contents(project / "x.d"),
             Catch::StartsWith("x.glb: \\\n  hero.tscn \\\n  mannequin.glb.import \\\n  mannequin.glb\n"));
}

TEST_CASE("a mistake on a batch's command line is not printed for each job") {
  const GodotProject project;
  project.write("jobs.yaml", "{defaults: {graph: hero.tscn, duration: 0}, jobs: [{name: a}, {name: b}]}");
  const Finished done = project.run({"batch", "jobs.yaml", "-o", "out", GENERATE("--units=cm", "--reduce=much")});
  CHECK(done.status == 2);
  CHECK_THAT(done.out, !Catch::Contains("bad input a") && Catch::Contains("2 jobs: a, b"));
  CHECK(done.err.find("error") == done.err.rfind("error"));
}

TEST_CASE("clips that do not bind get one warning, which check reports too", "[slow]") {
  const UnityProject project;
  const std::string other = source_path("examples/stocky.glb").string();
  project.write("Assets/Other.glb", contents(other));
  project.write("Assets/Other.glb.meta", "ModelImporter:\n  animationType: 2\n");
  const std::string said = project.run({"check", "Assets/Hero/Hero.controller", "--skeleton", "Assets/Other.glb"}).out;
  CHECK_THAT(said, Catch::Contains("\"Idle\", \"Walk\", ") && Catch::Contains("[unbound-channel]"));
  CHECK(said.find("[unbound-channel]") == said.rfind("[unbound-channel]"));
}

}  // namespace posebake::test
