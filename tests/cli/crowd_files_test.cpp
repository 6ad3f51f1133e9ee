#include <catch2/catch.hpp>

#include "support/files.h"
#include "support/program.h"

namespace posebake::test {
namespace {

using Catch::Contains;

struct CrowdFolder : Scratch {
  CrowdFolder() {
    write("g.yaml", "{include: ['" + source_path("examples/mannequin.yaml").string() + "'], output: walk}");
    write("m.yaml", "jobs: [{name: it, graph: g.yaml, duration: 0.1}]");
  }

  Finished run(std::vector<std::string> words) const { return run_posebake(folder(), std::move(words)); }
  bool has(std::string_view name) const { return std::filesystem::exists(*this / name); }
};

}  // namespace

TEST_CASE("bake and batch write the same three files of a crowd texture, and a batch restores a lost one") {
  const CrowdFolder files;
  REQUIRE(files.run({"bake", "g.yaml", "--duration", "0.1", "--take", "it", "-o", "one/it.exr"}).status == 0);
  for (int round = 0; round < 2; ++round) {
    REQUIRE(files.run({"batch", "m.yaml", "--into", "all/it.exr"}).status == 0);
    REQUIRE(files.run({"batch", "m.yaml", "-o", "each", "--format", "exr", "--take", "it"}).status == 0);
    for (const std::string name : {"it.exr", "it.json", "it.mesh.glb"}) {
      for (const char* folder : {"all", "each"}) {
        CHECK((contents(files / folder / name) == contents(files / "one" / name)));
        if (name == "it.json") std::filesystem::remove(files / folder / name);
      }
    }
  }
}

TEST_CASE("a crowd texture's table and mesh replace no file of another's") {
  const CrowdFolder files;
  const auto [name, bytes] = GENERATE(table<const char*, const char*>({{"it.json", "{}"}, {"it.mesh.glb", "glTF"}}));
  files.write(name, bytes);
  CHECK_THAT(files.run({"bake", "g.yaml", "--duration", "0.1", "-o", "it.exr"}).err, Contains(name));
  CHECK_THAT(files.run({"batch", "m.yaml", "--into", "it.exr"}).err, Contains(name));
  CHECK(contents(files / name) == bytes);
  CHECK(!files.has("it.exr"));
}

TEST_CASE("a crowd texture that cannot be written is refused with its cause, and leaves no file") {
  const CrowdFolder files;
  const auto [options, cause] = GENERATE(table<std::vector<std::string>, const char*>({
      {{"-o", "-", "--format", "exr"}, "three files"},
      {{"-o", "it.exr", "--no-mesh"}, "needs a mesh"},
      {{"-o", "it.exr", "--units", "cm"}, "only for csv, fbx and bvh"},
      {{"-o", "it.glb", "--crowd", "vertices"}, "only for exr"},
      {{"-o", "it.exr", "--duration", "100000"}, "too many for a crowd texture"},
  }));
  std::vector<std::string> words{"bake", "g.yaml"};
  words.insert(words.end(), options.begin(), options.end());
  const Finished done = files.run(words);
  CHECK(done.status == 2);
  CHECK_THAT(done.err, Contains(cause));
  CHECK((!files.has("it.exr") && !files.has("it.json") && !files.has("it.mesh.glb")));
}

}  // namespace posebake::test
