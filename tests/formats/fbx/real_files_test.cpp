#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/limits.h"
#include "base/text.h"
#include "fbx_text.h"
#include "platform/system.h"
#include "support/files.h"

using namespace posebake;

namespace {

std::shared_ptr<const Scene> real_scene(const std::string& name) {
  const std::filesystem::path path = test::shared_path("data/" + name);
  return fbx::import_fbx(read_file(path, limits::scene_file_bytes), path, {});
}

std::vector<Vec3> vertices_at(const Scene& scene, double time) {
  Warnings warnings;
  std::vector<std::filesystem::path> files;
  return test::posed_vertices(scene.model(warnings, files), scene.skeleton,
                              scene.take(0, warnings).pose_at(time, scene.skeleton));
}

// Positions within a share of the scene's size, and each joint's turn since frame 0, which no choice of axes changes.
void check_reference_row(const nlohmann::json& row) {
  const auto scene = real_scene(row["file"]);
  const auto info = std::find_if(scene->takes.begin(), scene->takes.end(),
                                 [&](const TakeInfo& take) { return row["take"] == take.name; });
  REQUIRE(info != scene->takes.end());
  Warnings warnings;
  const Take take = scene->take(info - scene->takes.begin(), warnings);
  std::vector<std::vector<ModelJoint>> poses;
  for (const double frame : row["frames"]) {
    const double time = frame / row["fps"].get<double>();
    poses.push_back(to_model_space(scene->skeleton, take.pose_at(time, scene->skeleton)));
  }

  double size = 0.01, distance = 0, angle = 0;
  for (const auto& [name, samples] : row["joints"].items()) {
    const int joint = scene->skeleton.find_joint(name);
    INFO(name);
    REQUIRE(joint >= 0);
    const auto wanted = samples.get<std::vector<std::vector<double>>>();
    const auto rotation = [&](size_t i) { return Quat{wanted[i][3], wanted[i][4], wanted[i][5], wanted[i][6]}; };
    for (size_t i = 0; i < wanted.size(); ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        size = std::max(size, std::abs(wanted[i][axis]));
        distance = std::max(distance, std::abs(poses[i][joint].position()[axis] - wanted[i][axis]));
      }
      if (wanted[i].size() < 7) continue;
      angle = std::max(angle, angle_between(poses[i][joint].rotation * inverse(poses[0][joint].rotation),
                                            rotation(i) * inverse(rotation(0))));
    }
  }
  CHECK(distance <= 2e-4 * size);
  CHECK(angle <= 0.05);
}

}  // namespace

TEST_CASE("real FBX takes give the poses that an independent reader gives", "[shared][slow]") {
  if (!test::have_shared()) return;
  for (const std::string listing : {"fbx-baked.jsonl", "fbx-curves.jsonl"}) {
    const std::string text = test::contents(test::shared_path("acceptance/expected/" + listing));
    for (const std::string_view line : split(trimmed(text), '\n')) {
      const auto row = nlohmann::json::parse(line);
      INFO(row["file"] << " " << row["take"]);
      check_reference_row(row);
    }
  }
}

TEST_CASE("a real FBX 6 file gives the poses of the same scene in FBX 7") {
  if (!test::have_shared()) return;
  const std::string old_file = "ufbx/maya_game_sausage_6100_binary_wiggle.fbx";
  const std::string new_file = "ufbx/maya_game_sausage_7500_binary_wiggle.fbx";
  const std::string text = test::contents(test::shared_path("acceptance/expected/fbx-curves.jsonl"));
  auto row = nlohmann::json::parse(split(std::string_view(text).substr(text.find("{\"file\":\"" + new_file)), '\n')[0]);
  row["file"] = old_file;
  check_reference_row(row);
  CHECK(real_scene(old_file)->import_warnings.empty());
}

TEST_CASE("real FBX layers in every rotation order give what Maya itself exported") {
  if (!test::have_shared()) return;
  const std::string stem = "ufbx/maya_anim_layers_over_acc_orders_";
  std::vector<Vec3> wanted;
  std::istringstream lines(test::contents(test::shared_path("data/" + stem + "18.obj")));
  for (std::string word; lines >> word;) {
    if (Vec3 v; word == "v" && lines >> v.x >> v.y >> v.z) wanted.push_back(v / 100);
  }
  REQUIRE(wanted.size() == 6 * 8);
  const auto scene = real_scene(stem + GENERATE("7500_ascii.fbx", "7500_binary.fbx"));
  const std::vector<Vec3> got = vertices_at(*scene, 17.0 / 24);  // the take starts on frame 1
  for (const Vec3& vertex : wanted) {
    double nearest = HUGE_VAL;
    for (const Vec3& ours : got) nearest = std::min(nearest, length(ours - vertex));
    CHECK(nearest < 3e-6);  // 0.005 degrees at the cubes' corners
  }
  CHECK(scene->take_corrections(0) == Corrections{Correction::fbx_layer_order});
}
