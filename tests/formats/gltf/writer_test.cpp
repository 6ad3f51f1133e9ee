#include "formats/gltf/writer/writer.h"

#include <catch2/catch.hpp>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/import.h"
#include "formats/scene/scene.h"
#include "support/files.h"
#include "support/recordings.h"

namespace posebake::test {
namespace {

using nlohmann::json;

// A glb taken apart as the specification describes it.
struct WrittenGlb {
  ExportReport report;
  std::string bytes;
  json root;
  std::string buffer;

  explicit WrittenGlb(const Export& what) {
    const Scratch scratch;
    OutputFile out(scratch / "out.glb");
    report = write_glb(what, out);
    out.commit();
    bytes = contents(out.path());
    std::array<uint32_t, 5> header{};
    std::memcpy(header.data(), bytes.data(), sizeof header);
    REQUIRE(header[2] == bytes.size());
    root = json::parse(bytes.substr(20, header[3]));
    buffer = bytes.substr(28 + header[3]);
  }

  const json& animation() const { return root["animations"][0]; }
  const json& extras() const { return animation()["extras"]["posebake"]; }

  template <class T = float>
  std::vector<T> values(size_t index) const {
    const json& accessor = root["accessors"][index];
    const std::string type = accessor["type"];
    std::vector<T> read(accessor["count"].get<size_t>() * (type == "SCALAR" ? 1 : type.back() - '0'));
    const size_t view = root["bufferViews"][accessor["bufferView"].get<size_t>()]["byteOffset"];
    std::memcpy(read.data(), &buffer[view + accessor["byteOffset"].get<size_t>()], read.size() * sizeof(T));
    return read;
  }

  // `part` is "input" or "output". Empty if the node has no such channel.
  std::vector<float> keys(int node, const std::string& path, const char* part) const {
    for (const json& channel : animation()["channels"]) {
      if (channel["target"] != json{{"node", node}, {"path", path}}) continue;
      return values(animation()["samplers"][channel["sampler"].get<size_t>()][part]);
    }
    return {};
  }
};

Primitive one_triangle() { return {.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}}; }

Mesh morphing_triangle(const std::vector<std::string>& curves) {
  Mesh mesh{.name = "face", .primitives = {one_triangle()}, .joint = 0, .morph_curves = curves};
  mesh.primitives[0].targets.resize(curves.size());
  return mesh;
}

// Everything that glTF cannot state as it is. Its skeleton has the root joints "a" and "b".
Model awkward_model() {
  using namespace std::string_literals;
  const std::string png =
      "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55"
      "\0\0\0\nIDATx\x9c\x63\x60\0\0\0\x02\0\x01\x48\xaf\xa4\x71\0\0\0\0IEND\xae\x42\x60\x82"s;
  Primitive skinned = one_triangle();
  skinned.influences = 8;
  for (int vertex = 0; vertex < 3; ++vertex) {
    skinned.bones.insert(skinned.bones.end(), {0, 1, 1, 1, 2, 1, 1, 1});
    skinned.weights.insert(skinned.weights.end(), {0.5, 0.25, 0, 0, 0.25, 0, 0, 0});
  }
  skinned.colours.assign(12, 2);
  skinned.material = 0;
  Primitive rigid = one_triangle();
  rigid.normals = {0, 0, 1, 0, 0, 1, 0, 0, 1};
  rigid.material = 2;

  Model model;
  model.meshes = {{"a", {skinned}, {{0}, {1}, {1}}},
                  {"sheared", {rigid}, {}, -1, {{-1, 0, 0}, {1, 1, 0}, {0, 0, 1}, {0, 0, 5}}},
                  {"empty", {Primitive{}}},
                  morphing_triangle({"smile", "unknown"})};
  model.images = {{"skin.tga", "image/tga", "not an image that glTF knows"}, {"dot", "image/jpeg", png}};
  model.materials = {{"plain", {1.5, 0, 0, 0.5}, 1}, {"lost", {1, 1, 1, 1}, 0}, {"kept"}};
  model.materials[2].gltf = R"({"emissiveTexture": {"index": 1, "texCoord": 1}, "normalTexture": {"index": 0},
                                "extensions": {"KHR_materials_ior": {"ior": 1.4}, "EXT_broken": 5}})";
  model.gltf_textures = R"([{"source": 0}, {"source": 1, "sampler": 1}])";
  model.gltf_samplers = R"([{}, {"wrapS": 33071}])";
  return model;
}

const Skeleton two_tops{{{"a"}, {"b"}, {"c", 1}}, {{"smile", 0.5}}};

}  // namespace

TEST_CASE("a glb holds every frame's bits, and the same bytes each time") {
  const Skeleton skeleton = straight_chain(3);
  Recording recording = record_wandering(skeleton, 5000, 1);
  recording.frame_rate = {30000, 1001};
  const WrittenGlb glb({skeleton, recording});
  for (int joint = 0; joint < 3; ++joint) {
    CHECK(glb.keys(joint, "translation", "output") == recording.joints[joint].translation.values);
    CHECK(glb.keys(joint, "rotation", "output") == recording.joints[joint].rotation.values);
    CHECK(glb.keys(joint, "scale", "output") == recording.joints[joint].scale.values);
  }
  CHECK(glb.keys(2, "scale", "input").at(4500) == 150.15F);
  CHECK(glb.bytes == WrittenGlb({skeleton, recording}).bytes);
}

TEST_CASE("a constant channel gets one key, or none if it is at rest") {
  const Skeleton skeleton = straight_chain(3);
  Recording recording = record_motion(skeleton, 4, [](int joint, int64_t frame) {
    return Transform{{0, 0.5, joint == 0 ? static_cast<double>(frame) : 0}, {}, {1, 1, joint == 1 ? 2.0 : 1}};
  });
  recording.joints[2].translation.values[0] = -0.0F;
  const WrittenGlb glb({skeleton, recording});
  CHECK(glb.animation()["channels"].size() == 3);
  CHECK(glb.keys(1, "scale", "output") == std::vector<float>{1, 1, 2});
  CHECK(std::signbit(glb.keys(2, "translation", "output").at(0)));
  CHECK(glb.root["nodes"][1]["translation"] == json{0, 0.5, 0});
}

TEST_CASE("an animation in which nothing moves keeps its length") {
  const Skeleton skeleton = straight_chain(2);
  CHECK(WrittenGlb({skeleton, record_rest(skeleton, 61)}).keys(0, "translation", "input") == std::vector<float>{0, 2});
  CHECK(WrittenGlb({skeleton, record_rest(skeleton, 1)}).keys(0, "translation", "input") == std::vector<float>{0});
}

TEST_CASE("extras carry the rates, the frames, the events and curves with no mesh") {
  Recording recording = record_wandering(two_tops, 3, 1);
  recording.frame_rate = {30000, 1001};
  recording.tick_rate = {60, 1};
  recording.first_frame = 7;
  recording.events = {{2, "notify", "walk", "a \"step\""}};
  const WrittenGlb glb({two_tops, recording});
  json extras = glb.extras();
  const json curve = extras["curves"][0];
  extras.erase("curves");
  CHECK(extras == json::parse(R"({"format": 1, "hash_version": 1, "fps": [30000, 1001], "tick_rate": [60, 1],
      "first_frame": 7, "frames": 3, "events": [{"frame": 2, "type": "notify", "node": "walk", "name": "a \"step\""}]})"));
  CHECK(curve["name"] == "smile");
  CHECK(curve["rest"] == 0.5);
  CHECK(glb.values(curve["output"]) == recording.curves[0].values);
}

TEST_CASE("with no mesh, each root joint's branch is a skin") {
  const WrittenGlb glb({two_tops, record_rest(two_tops, 2)});
  CHECK(glb.root["nodes"].size() == 3);
  CHECK(glb.root["skins"][0]["joints"] == json{0});
  CHECK(glb.root["skins"][1]["joints"] == json{1, 2});
}

TEST_CASE("morph weights are interleaved in the mesh's order, and reduced within the tolerance") {
  Skeleton skeleton = straight_chain(1);
  skeleton.curves = {{"blink"}, {"smile"}};
  const Model model{{morphing_triangle({"smile", "blink"})}};
  const Recording recording = record_wandering(skeleton, 300, 2);
  const double tolerance = GENERATE(0, 0.01);
  const WrittenGlb glb({skeleton, recording, &model, {.reduce = tolerance}});
  CHECK_FALSE(glb.extras().contains("curves"));
  CHECK(glb.extras().value("reduced", false) == (tolerance > 0));

  const std::vector<float> times = glb.keys(1, "weights", "input");
  CHECK((times.size() < 100) == (tolerance > 0));
  const Track weights{2, Interpolation::linear, {times.begin(), times.end()}, glb.keys(1, "weights", "output")};
  double worst = 0;
  for (int64_t frame = 0; frame < recording.frames; ++frame) {
    const Track::Value played = weights.at(recording.frame_rate.time_of(frame));
    for (const int target : {0, 1}) {
      worst = std::max(worst, std::abs(played[target] - *recording.curves[1 - target].at(frame)));
    }
  }
  CHECK(worst <= tolerance + 1e-6);
}

TEST_CASE("what glTF cannot state directly is rewritten or reported") {
  const Model model = awkward_model();
  const WrittenGlb glb({two_tops, record_rest(two_tops, 2), &model});

  std::set<std::string> names;
  for (const json& node : glb.root["nodes"]) {
    CHECK(node.contains("extras") == (names.size() >= 3));
    CHECK(names.insert(node["name"].get<std::string>()).second);
  }
  const json& sheared = glb.root["meshes"][1]["primitives"][0];
  CHECK(glb.values(sheared["attributes"]["POSITION"]) == std::vector<float>{0, 0, 5, -1, 0, 5, 1, 1, 5});
  CHECK(glb.values(sheared["attributes"]["NORMAL"]) == std::vector<float>{0, 0, 1, 0, 0, 1, 0, 0, 1});
  CHECK(glb.values<uint16_t>(sheared["indices"]) == std::vector<uint16_t>{0, 2, 1});

  REQUIRE(glb.report.warnings.size() == 1);
  CHECK_THAT(glb.report.warnings[0].message, Catch::Contains("skin.tga"));
  CHECK(glb.root["images"].size() == 1);
  CHECK(glb.root["images"][0]["mimeType"] == "image/png");
  CHECK_FALSE(glb.root["materials"][2].contains("normalTexture"));
  CHECK(glb.root["samplers"] == json::parse(R"([{"wrapS": 33071}])"));
  CHECK(glb.root["extensionsUsed"] == json{"KHR_materials_ior"});
}

TEST_CASE("both containers read back with the same joints, curves and bits") {
  const Model model = awkward_model();
  const Recording recording = record_wandering(two_tops, 2500, 3);
  const Scratch scratch;
  const bool binary = GENERATE(true, false), with_mesh = GENERATE(true, false);
  OutputFile out(scratch / (binary ? "out.glb" : "out.gltf"));
  (binary ? write_glb : write_gltf)({two_tops, recording, with_mesh ? &model : nullptr}, out);
  out.commit();

  const auto scene = import_scene(out.path());
  REQUIRE(scene->skeleton.joint_names() == two_tops.joint_names());
  const Recording read = scene->recording().value();
  for (int joint = 0; joint < two_tops.size(); ++joint) {
    CHECK(scene->skeleton.joints[joint].parent == two_tops.joints[joint].parent);
    CHECK(read.joints[joint].translation.values == recording.joints[joint].translation.values);
    CHECK(read.joints[joint].rotation.values == recording.joints[joint].rotation.values);
    CHECK(read.joints[joint].scale.values == recording.joints[joint].scale.values);
  }
  CHECK(read.curves.at(scene->skeleton.find_curve("smile")).values == recording.curves[0].values);
}

TEST_CASE("Khronos's validator accepts the awkward cases in both containers", "[npm]") {
  if (!std::filesystem::exists(source_path("node_modules/gltf-validator"))) {
    skip("the glTF validator needs `npm ci`");
    return;
  }
  const Scratch scratch;
  const Model model = awkward_model();
  const Recording moving = record_wandering(two_tops, 3000, 1), still = record_rest(two_tops, 1);
  std::string command = "node '" + source_path("tests/peers/validate.js").string() + "'";
  const auto add = [&](const char* name, auto write, const Export& what) {
    OutputFile out(scratch / name);
    write(what, out);
    out.commit();
    command += " '" + out.path().string() + "'";
  };
  add("moving.gltf", write_gltf, {two_tops, moving, &model});
  add("reduced.glb", write_glb, {two_tops, moving, &model, {.reduce = 0.01}});
  add("still.glb", write_glb, {two_tops, still, &model});
  add("bare.gltf", write_gltf, {two_tops, still});
  CHECK(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
}

TEST_CASE("a bake that glTF cannot hold is refused with a remedy") {
  Skeleton skeleton = straight_chain(1);
  skeleton.curves = {{"smile"}};
  Recording recording = record_rest(skeleton, 1);
  SECTION("past 4 GB") {
    recording.frames = 1 << 20;
    recording.curves[0].values.resize(recording.frames);
    const Model model{{morphing_triangle(std::vector<std::string>(1024, "smile"))}};
    CHECK_THROWS_WITH(WrittenGlb({skeleton, recording, &model}),
                      Catch::Contains("4 GB") && Catch::Contains("--reduce"));
  }
  SECTION("where neighbouring frames would have the same float time") {
    recording.frames = (30 << 19) - 1;
    CHECK_NOTHROW(WrittenGlb({skeleton, recording}));
    recording.frames += 2;
    CHECK_THROWS_WITH(WrittenGlb({skeleton, recording}), Catch::Contains("32-bit") && Catch::Contains("csv"));
  }
}

TEST_CASE("a glb requires the extension that a texture cannot do without, and has the mesh's copyright") {
  const Skeleton skeleton = straight_chain(1);
  const Recording recording = record_rest(skeleton, 2);
  const Primitive triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}, .material = 0};
  Model model{{{"prop", {triangle}}}, {{.gltf = R"({"emissiveTexture": {"index": 0}})"}}};
  model.images = {{"a", "image/webp", "RIFF....WEBP."}, {"b", "image/png", "\x89PNG.."}};
  model.gltf_textures = R"([{"source": 1, "extensions": {"EXT_texture_webp": {"source": 0}}}])";
  CHECK(!WrittenGlb({skeleton, recording, &model}).root.contains("extensionsRequired"));

  model.gltf_textures = R"([{"extensions": {"EXT_texture_webp": {"source": 0}}}])";
  const ExportOptions options{.source = {.copyright = "CC-BY"}};
  const WrittenGlb glb({skeleton, recording, &model, options});
  CHECK(glb.root["extensionsRequired"] == json::array({"EXT_texture_webp"}));
  CHECK(import_scene(Scratch().write("out.glb", glb.bytes), {})->notes.copyright == "CC-BY");
  CHECK(!WrittenGlb({skeleton, recording, nullptr, options}).root["asset"].contains("copyright"));
}

}  // namespace posebake::test
