#include <catch2/catch.hpp>

#include "support/files.h"
#include "support/program.h"

namespace posebake::test {
namespace {

using Catch::Contains;

struct Project : Scratch {
  Project() {
    write("base.yaml", "{include: mannequin.yaml, inputs: {x: float}, output: idle, nodes: {spare: {type: rest}}}");
    write("orc.yaml", "{include: base.yaml, output: walk, nodes: {own: {type: rest}}}");
    write("timeline.yaml", "{duration: 0.1, curves: {x: 1}}");
    write("compose.yml", "{include: [other.yml], services: {}}");
  }

  Finished run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--search-path", source_path("examples").string()});
    return run_posebake(folder(), arguments);
  }
};

}  // namespace

TEST_CASE("a folder's graphs are all checked, and a finding that they share is said once") {
  const Finished done = Project().run({"check", "."});
  CHECK(done.status == 1);
  CHECK_THAT(done.out, Contains("orc.yaml:1:") && Contains("base.yaml:1:"));
  CHECK(done.out.find("\"spare\"") == done.out.rfind("\"spare\""));
}

TEST_CASE("the last of several files may be a timeline for them all") {
  const Finished done = Project().run({"check", "base.yaml", "orc.yaml", "timeline.yaml", "--silence", "unused-node"});
  CHECK(done.status == 0);
  CHECK(done.out.empty());
  CHECK_THAT(Project().run({"check", "base.yaml", "orc.yaml", "absent.yaml"}).err, Contains("absent.yaml"));
}

TEST_CASE("a graph that does not parse is named, and the others are still checked") {
  const Project project;
  project.write("a.yaml", "skeleton: [oops\noutput: idle");
  const Finished done = project.run({"check", "."});
  CHECK(done.status == 2);
  CHECK_THAT(done.out, Contains("[unused-node]"));
  CHECK_THAT(done.err, Contains("a.yaml:"));
}

TEST_CASE("a folder with no graph is refused") {
  const Finished done = run_posebake(Scratch().folder(), {"check", "."});
  CHECK(done.status == 2);
  CHECK_THAT(done.err, Contains("this folder has no graph"));
}

}  // namespace posebake::test
