#include "commands/inspect/inspect.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/path_text.h"
#include "base/text.h"
#include "commands/inspect/anatomy_view.h"
#include "formats/scene/anatomy_hints.h"
#include "text/json.h"
#include "text/wording.h"

namespace posebake {
namespace {

std::string unit_name(double metres) {
  constexpr std::pair<double, const char*> units[] = {
      {1, "metres"}, {0.01, "centimetres"}, {0.001, "millimetres"}, {0.0254, "inches"}, {0.3048, "feet"}};
  for (const auto& [size, name] : units) {
    if (std::abs(metres / size - 1) < 1e-6) return name;
  }
  return fmt::format("{:.6g} m", metres);
}

// To the seven digits that a file's floats hold.
JsonValue inspected_number(double x) { return parse_number(fmt::format("{:.7g}", x + 0.0)); }

JsonValue inspected_vector(const Vec3& v) { return json_list(std::array{v.x, v.y, v.z}, inspected_number); }

Vec3 skinned_vertex(const Primitive& primitive, size_t vertex, const std::vector<Affine>& bones, const Affine& rigid) {
  const float* at = &primitive.positions[3 * vertex];
  const Vec3 point{at[0], at[1], at[2]};
  if (bones.empty() || primitive.influences == 0) return rigid.point(point);
  Vec3 sum;
  const auto influences = static_cast<size_t>(primitive.influences);
  for (size_t i = vertex * influences; i < (vertex + 1) * influences; ++i) {
    if (primitive.weights[i] > 0) sum = sum + bones[primitive.bones[i]].point(point) * primitive.weights[i];
  }
  return sum;
}

}  // namespace

Inspection::Inspection(const Scene& scene, Warnings& warnings)
    : scene_(scene), anatomy_(read_humanoid(scene.skeleton, anatomy_hints_of(scene))) {
  warnings.insert(warnings.end(), scene.import_warnings.begin(), scene.import_warnings.end());
  for (size_t take = 0; take < scene.takes.size(); ++take)
    motions_.push_back(measure_motion(scene.take(take, warnings), scene.skeleton));
  std::vector<std::filesystem::path> textures;
  measure_model(scene.model(warnings, textures));
  if (bounds_.empty) bounds_ = joint_bounds(scene.skeleton);
}

void Inspection::measure_model(const Model& model) {
  const std::vector<ModelJoint> rest = to_model_space(scene_.skeleton, scene_.skeleton.rest_pose());
  for (const Mesh& mesh : model.meshes) {
    ++meshes_;
    skinned_meshes_ += mesh.bones.empty() ? 0 : 1;
    std::vector<Affine> bones;
    bones.reserve(mesh.bones.size());
    for (const Bone& bone : mesh.bones) bones.push_back(rest[bone.joint].matrix * bone.inverse_bind);
    const Affine rigid = mesh.joint < 0 ? mesh.offset : rest[mesh.joint].matrix * mesh.offset;
    for (const Primitive& primitive : mesh.primitives) {
      triangles_ += primitive.indices.size() / 3;
      for (size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex)
        bounds_.add(skinned_vertex(primitive, vertex, bones, rigid));
    }
  }
}

std::string Inspection::joint_tree() const {
  constexpr int deepest = 40;
  std::string text;
  const std::vector<int> depths = scene_.skeleton.depths();
  for (size_t joint = 0; joint < depths.size(); ++joint) {
    const size_t indent = std::min(depths[joint] + 1, deepest);
    text += std::string(2 * indent, ' ') + printable(scene_.skeleton.joints[joint].name) + '\n';
  }
  return text;
}

std::string Inspection::take_table() const {
  std::vector<std::vector<std::string>> rows{{"name", "seconds", "moves", "loops", "travels"}};
  for (size_t i = 0; i < motions_.size(); ++i) {
    const TakeMotion& motion = motions_[i];
    const TakeInfo& take = scene_.takes[i];
    std::vector<std::string> moving;
    if (motion.moving_joints > 0) moving.push_back(counted(motion.moving_joints, "joint"));
    if (motion.moving_curves > 0) moving.push_back(counted(motion.moving_curves, "curve"));
    std::string travel = "no";
    if (motion.carrier >= 0) {
      const double distance = length(scaled(motion.travel, {1, 0, 1}));
      travel = fmt::format("{:.2f} m at {:.2f} m/s, by {}", distance, distance / take.duration,
                           scene_.skeleton.joints[motion.carrier].name);
    }
    rows.push_back({take.name, fmt::format("{:.3f}", take.duration), motion.moves ? listed(moving) : "no",
                    !motion.moves  ? "-"
                    : motion.loops ? "yes"
                                   : "no",
                    motion.moves ? travel : "-"});
  }
  return aligned(rows, "  ");
}

std::string Inspection::text() const {
  const Skeleton& skeleton = scene_.skeleton;
  const Vec3 size = bounds_.size();
  std::vector<std::vector<std::string>> facts{
      {"format", scene_.format},
      {"units", unit_name(scene_.metres_per_unit)},
      {"up axis", scene_.up_axis},
      {"size", fmt::format("{:.3g} m tall, {:.3g} along x, {:.3g} along z ({} at rest)", size.y, size.x, size.z,
                           triangles_ > 0 ? "meshes" : "joints")},
      {"meshes",
       meshes_ == 0 ? "none" : fmt::format("{} ({} skinned), {} triangles", meshes_, skinned_meshes_, triangles_)}};
  if (!scene_.takes.empty() && scene_.takes[0].frame_rate > 0)
    facts.push_back({"frame rate", fmt::format("{:.5g}", scene_.takes[0].frame_rate)});
  std::string text = printable(path_text(scene_.path)) + '\n' + aligned(facts, "  ");
  text += '\n' + counted(skeleton.joints.size(), "joint") + '\n' + joint_tree();
  text += '\n' + anatomy_text(anatomy_, skeleton);
  if (!skeleton.curves.empty()) text += '\n' + counted(skeleton.curves.size(), "curve") + '\n';
  for (const NamedCurve& curve : skeleton.curves) text += "  " + printable(curve.name) + '\n';
  return text + '\n' + counted(motions_.size(), "take") + '\n' + (motions_.empty() ? "" : take_table());
}

std::string Inspection::json() const {
  const Skeleton& skeleton = scene_.skeleton;
  const auto name_of_joint = [&](int joint) { return joint < 0 ? JsonValue() : skeleton.joints[joint].name; };
  const std::vector<ModelJoint> rest = to_model_space(skeleton, skeleton.rest_pose());
  JsonList joints, takes;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    joints.emplace_back(JsonObject{{"name", name_of_joint(joint)},
                                   {"parent", name_of_joint(skeleton.joints[joint].parent)},
                                   {"position", inspected_vector(rest[joint].position())}});
  }
  for (size_t i = 0; i < motions_.size(); ++i) {
    const TakeInfo& take = scene_.takes[i];
    const TakeMotion& motion = motions_[i];
    takes.emplace_back(JsonObject{{"name", take.name},
                                  {"duration", inspected_number(take.duration)},
                                  {"fps", take.frame_rate > 0 ? inspected_number(take.frame_rate) : nullptr},
                                  {"moves", motion.moves},
                                  {"loops", motion.loops},
                                  {"travel", motion.carrier < 0 ? nullptr : inspected_vector(motion.travel)},
                                  {"travel_joint", name_of_joint(motion.carrier)}});
  }
  const auto curve_json = [](const NamedCurve& curve) {
    return JsonObject{{"name", curve.name}, {"rest", inspected_number(curve.rest)}};
  };
  return readable_json(JsonObject{{"file", path_text(scene_.path)},
                                  {"format", scene_.format},
                                  {"metres_per_unit", inspected_number(scene_.metres_per_unit)},
                                  {"up_axis", scene_.up_axis},
                                  {"size", inspected_vector(bounds_.size())},
                                  {"meshes", meshes_},
                                  {"skinned_meshes", skinned_meshes_},
                                  {"triangles", triangles_},
                                  {"joints", joints},
                                  {"humanoid", anatomy_json(anatomy_, skeleton)},
                                  {"curves", json_list(skeleton.curves, curve_json)},
                                  {"takes", takes}});
}

}  // namespace posebake
