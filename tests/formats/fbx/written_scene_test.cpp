// What a written FBX holds besides its keys.
#include <algorithm>
#include <map>

#include "fbx_text.h"
#include "formats/fbx/reader/document.h"
#include "formats/fbx/writer/records.h"
#include "formats/fbx/writer/writer.h"
#include "support/recordings.h"
#include "support/scene_checks.h"

using namespace posebake;
using namespace posebake::test;
using Catch::Contains;

namespace {

// A triangle from 1 m to 2 m high, skinned to two bones in centimetres under an armature that scales them to metres.
struct Delivered {
  Delivered() {
    skeleton.joints = {{"Armature", -1, {{}, {}, {0.01, 0.01, 0.01}}},
                       {"hips", 0, {{0, 100, 0}}},
                       {"spine", 1, {{0, 50, 0}}},
                       {"body", -1}};
    options.source.non_bones = {"Armature", "body"};
    const Primitive triangle{.positions = {0, 1, 0, 1, 1, 0, 0, 2, 0},
                             .uvs = {{0, 0, 1, 0, 0, 1}, {0.5, 0.5, 0.75, 0.5, 0.5, 0.25}},
                             .influences = 4,
                             .bones = {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0},
                             .weights = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
                             .indices = {0, 1, 2},
                             .material = 0};
    const std::vector<ModelJoint> rest = to_model_space(skeleton, skeleton.rest_pose());
    model.meshes.push_back({"body", {triangle}, {{1, inverse(rest[1].matrix)}, {2, inverse(rest[2].matrix)}}});
    model.materials = {{"paint"}};
    model.images = {{"a.png", "image/png", "\x89PNG\r\n\x1a\n"}, {"b.webp", "image/webp", "RIFF....WEBP."}};
    model.gltf_textures = R"([{"source": 0}, {"extensions": {"EXT_texture_webp": {"source": 1}}}])";
  }

  std::string written(std::vector<Recording> takes = {}) {
    if (takes.empty()) takes.push_back(record_rest(skeleton, 2));
    std::string bytes;
    OutputFile out("out.fbx", [&](std::string_view part) { bytes += part; });
    warnings = rendered(write_fbx_takes(skeleton, takes, &model, options, out).warnings);
    out.commit();
    return bytes;
  }

  // The model that is read back, if its material is this glTF JSON.
  Model with_material(const char* json) {
    model.materials[0].gltf = json;
    return Loaded(Scratch().write("out.fbx", written())).model;
  }

  Skeleton skeleton;
  Model model;
  ExportOptions options;
  std::string warnings;
};

Names nodes_of_kind(const fbx::Document& document, std::string_view kind) {
  Names names;
  for (const fbx::Object& object : document.objects()) {
    if (object.is("Model", kind)) names.push_back(object.name);
  }
  std::ranges::sort(names);
  return names;
}

const fbx::Object& first_object(const fbx::Document& document, std::string_view type, std::string_view kind) {
  const auto found = std::ranges::find_if(document.objects(), [&](const fbx::Object& o) { return o.is(type, kind); });
  REQUIRE(found != document.objects().end());
  return *found;
}

}  // namespace

TEST_CASE("a written FBX has the source's bones and no others, and no two nodes of one name") {
  Delivered file;
  const std::string bytes = file.written();
  const fbx::Document document(bytes, "out.fbx");
  CHECK(nodes_of_kind(document, "LimbNode") == Names{"hips", "spine"});
  CHECK(nodes_of_kind(document, "Null") == Names{"Armature", "body"});
  CHECK(nodes_of_kind(document, "Mesh") == Names{"body_2"});
  const auto scene = fbx::import_fbx(bytes, "out.fbx", {});
  CHECK(scene->skeleton.joint_names() == file.skeleton.joint_names());
  CHECK(scene->notes.non_bones == file.options.source.non_bones);
}

TEST_CASE("a joint that a skin follows, or that lies between two bones, is written as a bone") {
  Delivered file;
  file.skeleton.joints = {{"Armature"}, {"hips", 0}, {"spine", 1}, {"twist", 2}, {"head", 3}, {"hat", 4}};
  file.options.source.non_bones = {"Armature", "hips", "twist", "hat"};
  CHECK(nodes_of_kind({file.written(), "out.fbx"}, "Null") == Names{"Armature", "hat"});
}

TEST_CASE("a character under a scaled armature is stored at its own size") {
  const fbx::Document document(Delivered().written(), "out.fbx");
  const std::vector<double> points = document.numbers(first_object(document, "Geometry", "Mesh")["Vertices"]);
  CHECK(points.at(7) == Approx(2));
  const std::vector<double> hips = document.numbers(first_object(document, "Deformer", "Cluster")["TransformLink"]);
  CHECK(hips.at(0) == Approx(0.01));
  CHECK(hips.at(13) == Approx(1));
}

TEST_CASE("a texture in a written FBX is sampled where glTF samples it") {
  Delivered file;
  const auto uvs = [&](const char* json) { return file.with_material(json).meshes.at(0).primitives.at(0).uvs; };
  const auto source = file.model.meshes[0].primitives[0].uvs;
  CHECK(uvs(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}})") ==
        std::vector{source[1], source[0]});
  CHECK_THAT(file.warnings, Contains("[mesh-changed]"));

  // Scaled, turned a quarter so that u runs up the image, and moved.
  const auto moved = uvs(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
      {"KHR_texture_transform": {"scale": [2, 4], "rotation": 1.5707963267948966, "offset": [0.5, 0.25]}}}}})");
  CHECK(moved == std::vector{std::vector<float>{0.5, 0.25, 0.5, -1.75, 4.5, 0.25}, source[1]});
  CHECK(file.warnings.empty());
}

TEST_CASE("a written FBX material is as opaque as glTF shows it, and what it loses is named") {
  Delivered file;
  const auto opacity = [&](const std::string& mode) {
    const std::string json = R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.25]})" + mode + "}";
    return file.with_material(json.c_str()).materials.at(0).base_colour[3];
  };
  CHECK(opacity("") == 1);
  CHECK(opacity(R"(, "alphaMode": "BLEND")") == 0.25);
  CHECK(opacity(R"(, "alphaMode": "MASK")") == 0);
  CHECK(opacity(R"(, "alphaMode": "MASK", "alphaCutoff": 0.1)") == 1);

  CHECK(file.with_material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})").images.empty());
  CHECK_THAT(file.warnings, Contains("WebP") && Contains("[texture-left-out]"));
  file.with_material(R"({"normalTexture": {"index": 0},
      "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 0, 0, 1]}})");
  CHECK_THAT(file.warnings, Contains("normalTexture of paint, the tint of paint"));
}

TEST_CASE("a curve with a name that FBX reserves gets another, which no curve has") {
  Delivered file;
  file.skeleton.curves = {{"Freeze", 1}, {"RotationMinX", 2}, {"Show", 3}, {"Show_curve", 4}, {"a|b", 5}, {"grip", 6}};
  std::map<std::string, double> read;
  const auto scene = fbx::import_fbx(file.written(), "out.fbx", {});
  for (const auto& [name, rest] : scene->skeleton.curves) read[name] = rest;
  CHECK(read == std::map<std::string, double>{{"Freeze_curve", 1},
                                              {"RotationMinX_curve", 2},
                                              {"Show_curve_2", 3},
                                              {"Show_curve", 4},
                                              {"a_b", 5},
                                              {"grip", 6}});
  CHECK_THAT(file.warnings, Contains("\"a_b\"") && !Contains("grip"));
}

TEST_CASE("a written FBX has its takes' events on its root bone, or says that they are left out") {
  Delivered file;
  std::vector takes(2, record_rest(file.skeleton, 31));
  takes[0].frame_rate = {30};
  takes[0].events = {{15, "notify", "walk", "left \"foot\""}};
  takes[1].name = "quiet";
  file.written(takes);
  CHECK_THAT(file.warnings, Contains("--events"));
  file.options.events = true;
  const fbx::Document document(file.written(takes), "out.fbx");
  CHECK(first_object(document, "Model", "LimbNode").properties.own("posebake_events").text(fbx::property_value) ==
        R"({"baked":[{"frame":15,"time":0.5,"type":"notify","node":"walk","name":"left \"foot\""}],"quiet":[]})");
  CHECK(file.warnings.empty());
}

TEST_CASE("an FBX's keys are made one array at a time, and a file past 4 GB is refused before any is") {
  size_t made = 0, made_before_first_bytes = 0;
  fbx::OutRecord file;
  const fbx::LateArray<float> keys{1 << 17, [&](size_t /*first*/, std::span<float> part) { made += part.size(); }};
  for (int curve = 0; curve < 8; ++curve) file.add("KeyValueFloat", keys);
  OutputFile out("out.fbx", [&](std::string_view bytes) {
    if (made_before_first_bytes == 0 && !bytes.empty()) made_before_first_bytes = made;
  });
  file.write_file(out);
  CHECK(made == 8 * keys.count);
  CHECK(made_before_first_bytes < made / 2);

  made = 0;
  file.add("KeyValueFloat", fbx::LateArray<float>{size_t{1} << 30, keys.fill});
  CHECK_THAT(refusal_of([&] { file.write_file(out); }), Contains("4 GB"));
  CHECK(made == 0);
}

TEST_CASE("real characters keep their bones in a written FBX", "[shared]") {
  if (!have_shared()) return;
  const auto [path, bones, nulls] = GENERATE(table<const char*, size_t, Names>(
      {{"data/kaykit/fbx/Rig_Medium_MovementBasic.fbx", 23, {"Rig_Medium"}},
       {"data/robot-expressive/RobotExpressive.glb", 43, {"Head_2", "RobotArmature", "RootNode"}},
       {"faults/morph_at_top.gltf", 2, {"body"}}}));
  const auto scene = import_scene(shared_path(path), {});
  Delivered file;
  std::vector<std::filesystem::path> files;
  Warnings warnings;
  file.skeleton = scene->skeleton;
  file.model = scene->model(warnings, files);
  file.options.source = scene->notes;
  const fbx::Document document(file.written(), "out.fbx");
  CHECK(nodes_of_kind(document, "LimbNode").size() == bones);
  CHECK(nodes_of_kind(document, "Null") == nulls);
}
