#include <csignal>

#include "formats/gltf/gltf_builder.h"
#include "platform/trial.h"

namespace posebake::test {
namespace {

TEST_CASE("a trial outlives a crash, a hang and a hunger for memory") {
  int untouched = 0;
  CHECK(try_in_a_copy([&] { untouched = 1; }, 1, 1 << 28) == Trial::returned);
  CHECK(untouched == 0);
  CHECK(try_in_a_copy([] { std::raise(SIGSEGV); }, 1, 1 << 28) == Trial::failed);
  CHECK(try_in_a_copy([] { std::string(size_t{1} << 30, 'x').swap(*new std::string); }, 5, 1 << 28) == Trial::failed);
  const auto spin = [] {
    for (volatile bool always = true; always;) {
    }
  };
  CHECK(try_in_a_copy(spin, 1, 1 << 28) == Trial::failed);
}

TEST_CASE("Assimp reads a file that our reader refuses, with a warning") {
  GltfBuilder file = sliding_tip();
  file.json.update({{"scene", 0}, {"scenes", {{{"nodes", {0}}}}}});
  file.json["animations"][0]["samplers"][0]["interpolation"] = "CATMULLROMSPLINE";
  CHECK_THAT(file.refusal(), Catch::Contains("must be LINEAR"));
  const Loaded loaded = file.load({Importer::assimp});
  CHECK(near(loaded.local("tip", 0.5).translation, {1, 1, 0}));
  CHECK(loaded.warnings.at(0).code == "read-despite-fault");
}

TEST_CASE("a refusal offers Assimp only for what our reader does not support") {
  GltfBuilder file = sliding_tip();
  const std::string cut = file.glb().substr(0, 200);
  CHECK_THAT(refusal_of_file("cut.glb", cut), Catch::Contains("truncated") && !Catch::Contains("assimp"));
  CHECK_THAT(refusal_of_file("cut.glb", cut, {Importer::assimp}),
             Catch::Contains("truncated") && Catch::Contains("Assimp cannot read it"));
  file.json["asset"]["version"] = "1.0";
  CHECK_THAT(file.refusal(), Catch::Contains("importer: assimp"));
}

TEST_CASE("units and up move a mesh with its joints") {
  GltfBuilder file = sliding_tip();
  file.triangle("flag");
  const Loaded loaded = file.load({.space = {0.01, SourceUp::z}});
  CHECK(near(loaded.position("tip", 1), {0.02, 0, -0.01}));
  CHECK(near(loaded.local("root", 0).scale, {1, 1, 1}));
  const Mesh& mesh = loaded.model.meshes.at(0);
  const std::vector<float>& corners = mesh.primitives.at(0).positions;
  const Affine tip = to_model_space(loaded.skeleton, loaded.skeleton.rest_pose()).at(mesh.joint).matrix;
  CHECK(near((tip * mesh.offset).point({corners[6], corners[7], corners[8]}), {0, 0, -0.02}));
}

}  // namespace
}  // namespace posebake::test
