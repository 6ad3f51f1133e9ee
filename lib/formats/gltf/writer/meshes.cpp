#include <fmt/format.h>

#include <limits>

#include "formats/gltf/writer/document.h"

namespace posebake::gltf_out {
namespace {

template <class Function>
void change_vectors(std::vector<float>& values, size_t width, Function change) {
  for (size_t i = 0; i + width <= values.size(); i += width) {
    const Vec3 changed = change(Vec3{values[i], values[i + 1], values[i + 2]});
    for (int axis = 0; axis < 3; ++axis) values[i + axis] = static_cast<float>(changed[axis]);
  }
}

// A node cannot hold shear, so a rigid mesh's offset goes into its vertices.
Primitive moved(Primitive primitive, const Affine& offset) {
  const bool mirrored = offset.determinant() < 0;
  const Affine cofactors{cross(offset.y, offset.z), cross(offset.z, offset.x), cross(offset.x, offset.y), {}};
  const double typical_length = (length(cofactors.x) + length(cofactors.y) + length(cofactors.z)) / 3;
  const auto along = [&](const Vec3& v) { return offset.direction(v); };
  const auto across = [&](const Vec3& v) {
    return typical_length > 0 ? cofactors.direction(v) / (mirrored ? -typical_length : typical_length) : v;
  };
  const auto unit = [](const Vec3& v) { return length(v) > 0 ? normalized(v) : Vec3{0, 1, 0}; };

  change_vectors(primitive.positions, 3, [&](const Vec3& v) { return offset.point(v); });
  change_vectors(primitive.normals, 3, [&](const Vec3& v) { return unit(across(v)); });
  change_vectors(primitive.tangents, 4, [&](const Vec3& v) { return unit(along(v)); });
  for (MorphTarget& target : primitive.targets) {
    change_vectors(target.positions, 3, along);
    change_vectors(target.normals, 3, across);
  }
  if (mirrored) {
    std::vector<uint32_t>& indices = primitive.indices;
    for (size_t i = 2; i < indices.size(); i += 3) std::swap(indices[i - 1], indices[i]);
    for (size_t i = 3; i < primitive.tangents.size(); i += 4) primitive.tangents[i] = -primitive.tangents[i];
  }
  return primitive;
}

bool is_identity(const Affine& matrix) {
  const Affine none;
  return matrix.x == none.x && matrix.y == none.y && matrix.z == none.z && matrix.origin == none.origin;
}

Payload zeros(size_t count) {
  return generated<float>(count, [](size_t /*index*/) { return 0; });
}

// By columns, with the bottom row.
double matrix_element(const Affine& matrix, size_t index) {
  const std::array<const Vec3*, 4> columns{&matrix.x, &matrix.y, &matrix.z, &matrix.origin};
  if (index % 4 == 3) return index == 15 ? 1 : 0;
  return (*columns[index / 4])[static_cast<int>(index % 4)];
}

class MeshWriter {
 public:
  explicit MeshWriter(Document& document)
      : document_(document), skeleton_(document.skeleton), in_skin_(skeleton_.joints.size()) {
    for (const Joint& joint : skeleton_.joints) {
      tops_.push_back(joint.parent < 0 ? static_cast<int>(tops_.size()) : tops_[joint.parent]);
    }
  }

  void add(const Mesh& mesh) {
    JsonList primitives;
    const bool skinned = !mesh.bones.empty();
    for (const Primitive& primitive : mesh.primitives) {
      if (primitive.indices.empty()) continue;
      const bool in_place = skinned || is_identity(mesh.offset);
      append(primitives,
             primitive_json(
                 in_place ? primitive : document_.moved_primitives.emplace_back(moved(primitive, mesh.offset)), mesh));
    }
    if (primitives.empty()) return;

    const int skin = skinned ? add_skin(mesh.bones) : -1;
    const int joint = skinned ? -1 : mesh.joint;
    // three.js plays no morph weights on a node that a skin lists.
    const bool joint_can_hold = joint >= 0 && document_.nodes[joint].mesh < 0 && mesh.morph_curves.empty();
    const int node = joint_can_hold ? joint : add_node(mesh.name, joint);
    document_.nodes[node].skin = skin;
    JsonObject json{{"name", mesh.name}, {"primitives", primitives}};
    add_morphs(json, mesh, node);
    document_.nodes[node].mesh = append(document_.meshes, std::move(json));
  }

  // Readers know a joint by its being in a skin or above one that is, so the others get skins with no mesh.
  // A skin's joints must share an ancestor, hence one for each root joint.
  void mark_remaining_joints() {
    for (int joint = skeleton_.size() - 1; joint >= 0; --joint) {
      if (const int parent = skeleton_.joints[joint].parent; parent >= 0 && in_skin_[joint]) in_skin_[parent] = true;
    }
    JsonList remaining;
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      if (!in_skin_[joint]) append(remaining, joint);
      const bool branch_ends = joint + 1 == skeleton_.size() || tops_[joint + 1] != tops_[joint];
      if (!branch_ends || remaining.empty()) continue;
      append(document_.skins, JsonObject{{"name", "skeleton"}, {"joints", remaining}});
      remaining.clear();
    }
  }

 private:
  int add_node(const std::string& name, int parent) {
    if (names_.empty()) {
      for (const Joint& joint : skeleton_.joints) names_.insert(joint.name);
    }
    const std::string stem = name.empty() ? "mesh" : name;
    std::string unique = stem;
    while (!names_.insert(unique).second) unique = fmt::format("{}_{}", stem, ++renamed_);
    document_.nodes.push_back({unique, parent});
    return static_cast<int>(document_.nodes.size()) - 1;
  }

  int add_skin(const std::vector<Bone>& bones) {
    JsonList joints;
    std::vector<bool> listed(skeleton_.joints.size());
    for (const Bone& bone : bones) {
      // A skin may list a node only once, so a joint bound twice gets a child that stands in for it.
      const bool repeated = listed[bone.joint];
      append(joints, repeated ? add_node(skeleton_.joints[bone.joint].name, bone.joint) : bone.joint);
      listed[bone.joint] = in_skin_[bone.joint] = true;
      if (tops_[bone.joint] != tops_[bones[0].joint]) give_tops_one_parent();
    }
    const auto element = [&bones](size_t i) { return matrix_element(bones[i / 16].inverse_bind, i % 16); };
    const int matrices =
        document_.buffer.add_accessor(Use::bind_matrices, 16, generated<float>(bones.size() * 16, element));
    return append(document_.skins, JsonObject{{"joints", joints}, {"inverseBindMatrices", matrices}});
  }

  void give_tops_one_parent() {
    if (document_.nodes[0].parent >= 0) return;
    const int parent = add_node("skeleton", -1);
    for (const int top : tops_) document_.nodes[top].parent = parent;
  }

  void add_morphs(JsonObject& json, const Mesh& mesh, int node) {
    if (mesh.morph_curves.empty()) return;
    JsonList weights;
    MorphedNode& morphed = document_.morphed.emplace_back(MorphedNode{node, {}});
    for (const std::string& name : mesh.morph_curves) {
      const int curve = skeleton_.find_curve(name);
      morphed.curves.push_back(curve);
      append(weights, curve < 0 ? 0 : skeleton_.curves[curve].rest + 0.0);
    }
    json.add("weights", std::move(weights)).add("extras", JsonObject{{"targetNames", json_list(mesh.morph_curves)}});
  }

  void add_attribute(JsonObject& attributes, std::string_view name, int width, Payload payload) {
    attributes.add(name, document_.buffer.add_accessor(Use::vertices, width, std::move(payload)));
  }

  // `positions` may be empty in a morph target.
  JsonObject position_attribute(const std::vector<float>& positions, size_t vertices) {
    std::array<float, 3> least{}, most{};
    if (!positions.empty()) least = most = {positions[0], positions[1], positions[2]};
    for (size_t i = 0; i < positions.size(); i += 3) {
      for (size_t axis = 0; axis < 3; ++axis) {
        least[axis] = std::min(least[axis], positions[i + axis]);
        most[axis] = std::max(most[axis], positions[i + axis]);
      }
    }
    const auto exactly = [](float part) { return double{part}; };
    const int accessor =
        document_.buffer.add_accessor(Use::vertices, 3, positions.empty() ? zeros(vertices * 3) : borrowed(positions),
                                      json_list(least, exactly), json_list(most, exactly));
    return {{"POSITION", accessor}};
  }

  void add_surface_attributes(JsonObject& attributes, const Primitive& primitive) {
    if (!primitive.normals.empty()) {
      add_attribute(attributes, "NORMAL", 3, borrowed(primitive.normals));
      if (!primitive.tangents.empty()) add_attribute(attributes, "TANGENT", 4, borrowed(primitive.tangents));
    }
    const size_t sampled = primitive.material < 0 ? 0 : document_.uv_sets_of_material.at(primitive.material);
    for (size_t set = 0; set < std::max(primitive.uvs.size(), sampled); ++set) {
      const bool given = set < primitive.uvs.size() && !primitive.uvs[set].empty();
      add_attribute(attributes, fmt::format("TEXCOORD_{}", set), 2,
                    given ? borrowed(primitive.uvs[set]) : zeros(primitive.vertex_count() * 2));
    }
    if (!primitive.colours.empty()) {
      const auto part = [&primitive](size_t i) { return std::clamp(primitive.colours[i], 0.0F, 1.0F); };
      add_attribute(attributes, "COLOR_0", 4, generated<float>(primitive.colours.size(), part));
    }
  }

  void add_skin_attributes(JsonObject& attributes, const Primitive& primitive, size_t bones) {
    const size_t influences = primitive.influences, count = primitive.vertex_count() * 4;
    for (size_t set = 0; set < influences / 4; ++set) {
      const auto slot = [influences, set](size_t i) { return i / 4 * influences + set * 4 + i % 4; };
      const auto weight = [&primitive, slot](size_t i) { return primitive.weights[slot(i)]; };
      const auto bone = [&primitive, slot, weight](size_t i) { return weight(i) > 0 ? primitive.bones[slot(i)] : 0; };
      add_attribute(attributes, fmt::format("JOINTS_{}", set), 4,
                    bones <= 256 ? generated<uint8_t>(count, bone) : generated<uint16_t>(count, bone));
      add_attribute(attributes, fmt::format("WEIGHTS_{}", set), 4,
                    influences == 4 ? borrowed(primitive.weights) : generated<float>(count, weight));
    }
  }

  JsonObject primitive_json(const Primitive& primitive, const Mesh& mesh) {
    const size_t vertices = primitive.vertex_count();
    JsonObject attributes = position_attribute(primitive.positions, vertices);
    add_surface_attributes(attributes, primitive);
    if (!mesh.bones.empty()) add_skin_attributes(attributes, primitive, mesh.bones.size());

    const auto index = [&primitive](size_t i) { return primitive.indices[i]; };
    const bool narrow = vertices < std::numeric_limits<uint16_t>::max();
    const Payload indices = narrow ? generated<uint16_t>(primitive.indices.size(), index) : borrowed(primitive.indices);
    JsonObject json{{"attributes", attributes}, {"indices", document_.buffer.add_accessor(Use::indices, 1, indices)}};
    if (primitive.material >= 0) json.add("material", primitive.material);

    JsonList targets;
    for (const MorphTarget& target : primitive.targets) {
      JsonObject offsets = position_attribute(target.positions, vertices);
      if (!target.normals.empty() && !primitive.normals.empty())
        add_attribute(offsets, "NORMAL", 3, borrowed(target.normals));
      append(targets, std::move(offsets));
    }
    add_if_any(json, "targets", std::move(targets));
    return json;
  }

  Document& document_;
  const Skeleton& skeleton_;
  std::vector<int> tops_;  // the root joint above each joint
  std::vector<bool> in_skin_;
  std::set<std::string> names_;
  int renamed_ = 0;
};

}  // namespace

void add_meshes(Document& document, const Model* model) {
  MeshWriter writer(document);
  if (model != nullptr) {
    for (const Mesh& mesh : model->meshes) writer.add(mesh);
  }
  writer.mark_remaining_joints();
}

}  // namespace posebake::gltf_out
