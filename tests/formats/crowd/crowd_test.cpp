#include <tinyexr.h>

#include <catch2/catch.hpp>
#include <cstdlib>
#include <optional>

#include "formats/crowd/writer.h"
#include "formats/gltf/reader/json.h"
#include "formats/gltf/reader/reader.h"
#include "support/recordings.h"

namespace posebake::test {
namespace {

using Catch::Contains;

// On a chain of two joints half a metre apart: a skinned triangle with a morph target, a mirrored one that hangs on the
// upper joint, and one that stands still. The first take turns the upper joint a quarter about z and ends smiling.
struct Crowd {
  Crowd() {
    skeleton.curves = {{"smile", 0}};
    Primitive triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}};
    model.meshes = {{"skin"}, {"prop", {triangle}, {}, 1, to_affine({{}, {}, {-1, 1, 1}})}, {"floor", {triangle}}};
    triangle.influences = 4;
    triangle.bones = {0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0};
    triangle.weights = {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0};
    triangle.targets = {{{0, 0, 2, 0, 0, 0, 0, 0, 0}}};
    model.meshes[0] = {"skin", {triangle}, {{0, to_affine({{0, -0.5, 0}})}, {1, to_affine({{0, -1, 0}})}},
                       -1,     {},         {"smile"}};
    const auto pose = [](int joint, int64_t frame) {
      return Transform{{0, 0.5, 0}, axis_angle({0, 0, 1}, 45.0 * joint * static_cast<double>(frame))};
    };
    takes = {record_motion(skeleton, 3, pose, [](int /*curve*/, int64_t frame) { return frame == 2; }),
             record_rest(skeleton, 2)};
  }

  void write(CrowdTexture kind) {
    std::string exr;
    OutputFile out("a/it.exr", [&](std::string_view part) { exr += part; });
    const ExportReport report = write_crowd(skeleton, takes, &model, {.crowd = kind}, out);
    warnings = report.warnings;
    table_json.emplace(report.companions.at(0), Place{}, true);
    std::vector<std::filesystem::path> files;
    mesh = gltf::import_gltf(report.companions.at(1), "it.mesh.glb", {})->model(warnings, files).meshes.at(0);
    float* rgba = nullptr;
    int width = 0, height = 0;
    REQUIRE(LoadEXRFromMemory(&rgba, &width, &height, reinterpret_cast<const unsigned char*>(exr.data()), exr.size(),
                              nullptr) == TINYEXR_SUCCESS);
    texels.assign(rgba, rgba + size_t{4} * width * height);
    std::free(rgba);
    CHECK((number("width") == static_cast<size_t>(width) && number("height") == static_cast<size_t>(height)));
  }

  gltf::Json table() const { return table_json.value().root(); }
  size_t number(const char* key) const { return table()[key].whole(); }

  const float* texel(size_t frame, size_t item, size_t part) const {
    const size_t x = item % number("items_per_row") * number("texels_per_item") + part;
    const size_t y = frame * number("rows_per_frame") + item / number("items_per_row");
    return &texels.at(4 * (y * number("width") + x));
  }

  // `part` is 0 for the position and 1 for the normal.
  Vec3 stored(size_t frame, size_t primitive, size_t vertex, size_t part = 0) const {
    const float item = mesh.primitives.at(primitive).uvs.at(number("number_uv_set")).at(2 * vertex);
    const float* v = texel(frame, static_cast<size_t>(item), part);
    return {v[0], v[1], v[2]};
  }

  Vec3 skinned(size_t frame, size_t primitive, size_t vertex) const {
    const Primitive& part = mesh.primitives.at(primitive);
    const float* p = &part.positions[3 * vertex];
    Vec3 sum;
    for (size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        const float* row = texel(frame, part.bones[i], axis);
        sum[axis] += part.weights[i] * (row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
      }
    }
    return sum;
  }

  std::string refusal(CrowdTexture kind, int64_t frames) const {
    try {
      check_crowd_fits(skeleton, &model, kind, frames, {});
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }

  Skeleton skeleton = straight_chain(2);
  Model model;
  std::vector<Recording> takes;
  Warnings warnings;
  std::optional<gltf::JsonFile> table_json;
  Mesh mesh;
  std::vector<float> texels;
};

bool is_at(const Vec3& got, const Vec3& wanted) { return length(got - wanted) < 1e-6; }

}  // namespace

TEST_CASE("either kind of crowd texture puts skinned, rigid and still vertices in their places") {
  const CrowdTexture kind = GENERATE(CrowdTexture::matrices, CrowdTexture::vertices);
  const bool has_vertices = kind == CrowdTexture::vertices;
  Crowd crowd;
  crowd.write(kind);
  const auto at = [&](size_t frame, size_t primitive, size_t vertex) {
    return has_vertices ? crowd.stored(frame, primitive, vertex) : crowd.skinned(frame, primitive, vertex);
  };
  CHECK(is_at(at(2, 0, 1), {1, 1, 0}));  // half at (1, 0, 0), and half turned about (0, 1, 0) to (1, 2, 0)
  CHECK(is_at(at(2, 1, 1), {0, 0, 0}));
  CHECK(is_at(at(2, 2, 1), {1, 0, 0}));
  CHECK(is_at(at(3, 1, 1), {-1, 1, 0}));
  CHECK(crowd.mesh.primitives[1].indices == std::vector<uint32_t>{0, 2, 1});
  CHECK(is_at(at(2, 0, 0), {0, 0, has_vertices ? 2.0 : 0.0}));
  REQUIRE(crowd.warnings.size() == (has_vertices ? 0 : 1));
  if (has_vertices) CHECK(is_at(crowd.stored(2, 1, 1, 1), {0, 0, 1}));
  if (!has_vertices) CHECK_THAT(crowd.warnings[0].message, Contains("smile"));

  const gltf::Json turn = crowd.table()["clips"].item(0), rest = crowd.table()["clips"].item(1);
  CHECK((rest["first_frame"].whole() == 3 && rest["frames"].whole() == 2));
  CHECK((rest["closes"].flag() && !turn["closes"].flag()));
  CHECK(crowd.table()["mesh"].text() == "it.mesh.glb");
}

TEST_CASE("a frame that is wider than a crowd texture takes several rows") {
  Crowd crowd;
  std::vector<float>& floor = crowd.model.meshes[2].primitives[0].positions;
  for (int vertex = 3; vertex < 4999; ++vertex) floor.insert(floor.end(), {static_cast<float>(vertex), 0, 0});
  crowd.write(CrowdTexture::vertices);
  CHECK(crowd.number("rows_per_frame") == 3);
  for (const size_t vertex : {3, 2000, 4998}) CHECK(is_at(crowd.stored(4, 2, vertex), {static_cast<double>(vertex)}));
  CHECK_THAT(crowd.refusal(CrowdTexture::vertices, 5000), Contains("--crowd matrices"));
}

TEST_CASE("a crowd texture with too many rows, or with no mesh, is refused") {
  Crowd crowd;
  CHECK(crowd.refusal(CrowdTexture::matrices, 16384).empty());
  CHECK_THAT(crowd.refusal(CrowdTexture::matrices, 16385), Contains("holds 16384 of these 4 bones"));
  crowd.model.meshes.clear();
  CHECK_THAT(crowd.refusal(CrowdTexture::matrices, 1), Contains("needs a mesh"));
}

}  // namespace posebake::test
