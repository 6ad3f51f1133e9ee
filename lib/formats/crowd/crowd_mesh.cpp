#include "formats/crowd/crowd_mesh.h"

#include <fmt/core.h>

#include <map>

#include "base/error.h"

namespace posebake::crowd {
namespace {

Vec3 vertex_vector(const std::vector<float>& floats, size_t vertex) {
  return floats.empty() ? Vec3{} : Vec3{floats[3 * vertex], floats[3 * vertex + 1], floats[3 * vertex + 2]};
}

Vec3 unit_normal(const Vec3& normal) { return length(normal) > 0 ? normalized(normal) : Vec3{0, 1, 0}; }

// The inverse transpose, which keeps a normal upright under uneven scale.
Affine for_normals(const Affine& matrix) {
  const auto [x, y, z, origin] = inverse(matrix);
  return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {}};
}

// Those of its triangles, averaged by area.
void add_missing_normals(Primitive& primitive) {
  if (!primitive.normals.empty()) return;
  std::vector<Vec3> sums(primitive.vertex_count());
  for (size_t i = 0; i + 2 < primitive.indices.size(); i += 3) {
    const auto corner = [&](size_t which) { return vertex_vector(primitive.positions, primitive.indices[i + which]); };
    const Vec3 area = cross(corner(1) - corner(0), corner(2) - corner(0));
    for (const uint32_t vertex : std::span(&primitive.indices[i], 3)) sums[vertex] = sums[vertex] + area;
  }
  for (const Vec3& sum : sums) {
    const Vec3 normal = unit_normal(sum);
    for (int axis = 0; axis < 3; ++axis) primitive.normals.push_back(static_cast<float>(normal[axis]));
  }
}

Mesh as_skinned(Mesh mesh, std::span<const ModelJoint> rest) {
  for (Primitive& primitive : mesh.primitives) add_missing_normals(primitive);
  if (!mesh.bones.empty()) return mesh;
  mesh.bones = {{mesh.joint, mesh.offset}};
  // A viewer turns the faces of a mirrored node over, but not those of a skin.
  const bool mirrored = (mesh.joint < 0 ? mesh.offset : rest[mesh.joint].matrix * mesh.offset).determinant() < 0;
  for (Primitive& primitive : mesh.primitives) {
    primitive.influences = 4;
    primitive.bones.assign(4 * primitive.vertex_count(), 0);
    primitive.weights.assign(primitive.bones.size(), 0);
    for (size_t i = 0; i < primitive.weights.size(); i += 4) primitive.weights[i] = 1;
    for (size_t i = 2; mirrored && i < primitive.indices.size(); i += 3)
      std::swap(primitive.indices[i - 1], primitive.indices[i]);
  }
  return mesh;
}

using BoneKey = std::pair<int, std::array<double, 12>>;

BoneKey key_of(const Bone& bone) {
  const auto& [x, y, z, origin] = bone.inverse_bind;
  return {bone.joint, {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z, origin.x, origin.y, origin.z}};
}

}  // namespace

CrowdMesh::CrowdMesh(const Model& model, const Skeleton& skeleton) {
  const std::vector<ModelJoint> rest = to_model_space(skeleton, skeleton.rest_pose());
  std::vector<Mesh> meshes;
  meshes.reserve(model.meshes.size());
  std::map<BoneKey, Bone> followed;
  for (const Mesh& source : model.meshes) {
    const Mesh& mesh = meshes.emplace_back(as_skinned(source, rest));
    for (const Primitive& primitive : mesh.primitives) {
      for (size_t i = 0; i < primitive.bones.size(); ++i) {
        const Bone& bone = mesh.bones[primitive.bones[i]];
        if (primitive.weights[i] > 0) followed.try_emplace(key_of(bone), bone);
      }
    }
  }
  if (followed.size() > UINT16_MAX) {
    throw Error({}, fmt::format("the meshes follow {} bones, and one skin holds {}", followed.size(), UINT16_MAX),
                "join the character's meshes");
  }
  std::map<BoneKey, uint16_t> numbers;
  for (const auto& [key, bone] : followed) {
    numbers[key] = static_cast<uint16_t>(bones.size());
    bones.push_back(bone);
  }
  for (Mesh& mesh : meshes) {
    std::vector<int> mesh_curves(mesh.morph_curves.size());
    for (size_t i = 0; i < mesh_curves.size(); ++i) mesh_curves[i] = skeleton.find_curve(mesh.morph_curves[i]);
    for (Primitive& primitive : mesh.primitives) {
      for (size_t i = 0; i < primitive.bones.size(); ++i)
        primitive.bones[i] = primitive.weights[i] > 0 ? numbers[key_of(mesh.bones[primitive.bones[i]])] : 0;
      primitives.push_back(std::move(primitive));
      curves.push_back(mesh_curves);
    }
  }
}

size_t CrowdMesh::vertex_count() const {
  size_t count = 0;
  for (const Primitive& primitive : primitives) count += primitive.vertex_count();
  return count;
}

std::vector<Affine> CrowdMesh::matrices(const Skeleton& skeleton, std::span<const Transform> pose) const {
  const std::vector<ModelJoint> joints = to_model_space(skeleton, pose);
  std::vector<Affine> all;
  all.reserve(bones.size());
  for (const auto& [joint, inverse_bind] : bones)
    all.push_back(joint < 0 ? inverse_bind : joints[joint].matrix * inverse_bind);
  return all;
}

std::vector<CrowdMesh::Vertex> CrowdMesh::morphed(std::span<const double> curve_values) const {
  std::vector<Vertex> all;
  all.reserve(vertex_count());
  for (size_t part = 0; part < primitives.size(); ++part) {
    const Primitive& primitive = primitives[part];
    const size_t first = all.size();
    for (size_t i = 0; i < primitive.vertex_count(); ++i)
      all.push_back({vertex_vector(primitive.positions, i), vertex_vector(primitive.normals, i)});
    for (size_t target = 0; target < primitive.targets.size(); ++target) {
      const double weight = curves[part][target] < 0 ? 0 : curve_values[curves[part][target]];
      for (size_t i = 0; weight != 0 && i < primitive.vertex_count(); ++i) {
        auto& [position, normal] = all[first + i];
        position = position + vertex_vector(primitive.targets[target].positions, i) * weight;
        normal = normal + vertex_vector(primitive.targets[target].normals, i) * weight;
      }
    }
  }
  for (Vertex& vertex : all) vertex.normal = unit_normal(vertex.normal);
  return all;
}

std::vector<CrowdMesh::Vertex> CrowdMesh::skinned(std::span<const double> curve_values,
                                                  std::span<const Affine> bone_matrices) const {
  std::vector<Affine> normal_matrices(bone_matrices.size());
  for (size_t i = 0; i < bone_matrices.size(); ++i) normal_matrices[i] = for_normals(bone_matrices[i]);
  std::vector<Vertex> all = morphed(curve_values);
  auto vertex = all.begin();
  for (const Primitive& primitive : primitives) {
    for (size_t first = 0; first < primitive.weights.size(); first += primitive.influences) {
      Vertex sum;
      for (size_t i = first; i < first + primitive.influences; ++i) {
        const double weight = primitive.weights[i];
        if (weight == 0) continue;
        sum.position = sum.position + bone_matrices[primitive.bones[i]].point(vertex->position) * weight;
        sum.normal = sum.normal + normal_matrices[primitive.bones[i]].direction(vertex->normal) * weight;
      }
      *vertex++ = {sum.position, unit_normal(sum.normal)};
    }
  }
  return all;
}

}  // namespace posebake::crowd
