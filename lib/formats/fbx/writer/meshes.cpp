#include <fmt/core.h>

#include <algorithm>

#include "formats/fbx/writer/bind_pose.h"
#include "formats/fbx/writer/scene.h"
#include "formats/scene/hierarchy.h"

namespace posebake::fbx {
namespace {

Vec3 vector_of(const std::vector<float>& floats, size_t vertex) {
  return {floats[3 * vertex], floats[3 * vertex + 1], floats[3 * vertex + 2]};
}

void push_vector(std::vector<double>& numbers, const Vec3& v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }

// One Mesh as one FBX geometry whose points are the vertices of all its primitives. The node has no transform of its
// own.
class MeshWriter {
 public:
  MeshWriter(OutScene& scene, const Mesh& mesh, const Affine& placement)
      : scene_(scene), mesh_(mesh), placement_(placement), to_file_(vertex_transform()) {}

  OutObject write(const std::string& name, OutMaterials& materials) {
    const OutObject node = scene_.add_object("Model", "Model", name, "Mesh");
    node.add("Version", 232);
    OutRecord& properties = node.add("Properties70");
    properties.property("InheritType", "enum", "", "", 1);
    properties.property("DefaultAttributeIndex", "int", "Integer", "", 0);
    node.add("Shading", true);
    node.add("Culling", "CullingOff");
    scene_.connect(node, hangs_on_joint() ? scene_.joints[mesh_.joint] : OutObject{});

    geometry_ = scene_.add_object("Geometry", "Geometry", mesh_.name, "Mesh");
    scene_.connect(geometry_, node);
    add_polygons();
    add_vertex_attributes(materials);
    add_material_slots(materials, node);
    add_layers();
    if (!mesh_.morph_curves.empty()) add_blend_shapes();
    return node;
  }

  void add_skin(const BindPose& pose) {
    std::vector<std::vector<int32_t>> points(mesh_.bones.size());
    std::vector<std::vector<double>> weights(mesh_.bones.size());
    for_vertices([&](const Primitive& primitive, size_t vertex, int32_t point) {
      for (size_t i = vertex * primitive.influences; i < (vertex + 1) * primitive.influences; ++i) {
        if (primitive.weights[i] == 0) continue;
        points[primitive.bones[i]].push_back(point);
        weights[primitive.bones[i]].push_back(primitive.weights[i]);
      }
    });
    const OutObject skin = scene_.add_object("Deformer", "Deformer", mesh_.name, "Skin");
    skin.add("Version", 101);
    skin.add("Link_DeformAcuracy", 50.0);
    scene_.connect(skin, geometry_);
    for (size_t i = 0; i < mesh_.bones.size(); ++i) {
      const Bone& bone = mesh_.bones[i];
      const OutObject cluster =
          scene_.add_object("Deformer", "SubDeformer", scene_.what.skeleton.joints[bone.joint].name, "Cluster");
      cluster.add("Version", 100);
      cluster.add("UserData", "", "");
      if (!points[i].empty()) {
        cluster.add("Indexes", points[i]);
        cluster.add("Weights", weights[i]);
      }
      cluster.add("Transform", to_units() * bone.inverse_bind * inverse(to_file_));
      cluster.add("TransformLink", scene_.in_file_space(pose.joints[bone.joint]));
      if (const int armature = pose.armatures[bone.joint]; armature >= 0)
        cluster.add("TransformAssociateModel", scene_.in_file_space(pose.joints[armature]));
      scene_.connect(cluster, skin);
      scene_.connect(scene_.joints[bone.joint], cluster);
    }
  }

 private:
  bool hangs_on_joint() const { return mesh_.bones.empty() && mesh_.joint >= 0; }

  Affine to_units() const { return to_affine({{}, {}, Vec3{1, 1, 1} * scene_.what.options.units_per_metre}); }

  Affine vertex_transform() const {
    return (hangs_on_joint() ? Affine{} : scene_.in_file_space({})) * to_units() * placement_;
  }

  template <class Visit>
  void for_vertices(const Visit& visit) const {
    int32_t point = 0;
    for (const Primitive& primitive : mesh_.primitives) {
      for (size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex) visit(primitive, vertex, point++);
    }
  }

  void add_polygons() {
    std::vector<double> positions;
    for_vertices([&](const Primitive& primitive, size_t vertex, int32_t /*point*/) {
      push_vector(positions, to_file_.point(vector_of(primitive.positions, vertex)));
    });
    size_t first = 0;
    for (const Primitive& primitive : mesh_.primitives) {
      for (const uint32_t index : primitive.indices) corners_.push_back(static_cast<int32_t>(first + index));
      first += primitive.vertex_count();
    }
    const bool flips = to_file_.determinant() < 0;
    for (size_t i = 0; flips && i + 2 < corners_.size(); i += 3) std::swap(corners_[i], corners_[i + 2]);
    std::vector<int32_t> polygons = corners_;
    for (size_t i = 2; i < polygons.size(); i += 3) polygons[i] = ~polygons[i];
    geometry_.add("GeometryVersion", 124);
    geometry_.add("Vertices", positions);
    geometry_.add("PolygonVertexIndex", polygons);
  }

  OutRecord& add_element(const char* type, size_t layer, const std::string& name, const char* mapping) {
    layers_.resize(std::max(layers_.size(), layer + 1));
    layers_[layer].push_back(type);
    OutRecord& element = geometry_.add(type, static_cast<int32_t>(layer));
    element.add("Version", 101);
    element.add("Name", name);
    element.add("MappingInformationType", mapping);
    element.add("ReferenceInformationType", "IndexToDirect");
    return element;
  }

  void add_vertex_attributes(const OutMaterials& materials) {
    const std::vector<Primitive>& all = mesh_.primitives;
    size_t uv_sets = 0;
    for (const Primitive& primitive : all) uv_sets = std::max(uv_sets, primitive.uvs.size());
    std::vector<double> normals, colours;
    std::vector<std::vector<double>> uvs(uv_sets);
    const bool has_normals = std::none_of(all.begin(), all.end(), [](const Primitive& p) { return p.normals.empty(); });
    const bool has_colours = std::any_of(all.begin(), all.end(), [](const Primitive& p) { return !p.colours.empty(); });
    const Affine back = inverse(to_file_);
    for_vertices([&](const Primitive& primitive, size_t vertex, int32_t /*point*/) {
      if (has_normals) {
        const Vec3 normal = vector_of(primitive.normals, vertex);
        push_vector(normals, normalized(Vec3{dot(back.x, normal), dot(back.y, normal), dot(back.z, normal)}));
      }
      for (size_t i = 0; has_colours && i < 4; ++i)
        colours.push_back(primitive.colours.empty() ? 1 : primitive.colours[4 * vertex + i]);
      for (size_t set = 0; set < uv_sets; ++set) {
        for (const double part : materials.uv(primitive, set, vertex)) uvs[set].push_back(part);
      }
    });
    const auto add = [&](const char* type, size_t layer, const std::string& name, const char* values_name,
                         const char* indices_name, const std::vector<double>& values) {
      if (values.empty()) return;
      OutRecord& element = add_element(type, layer, name, "ByPolygonVertex");
      element.add(values_name, values);
      element.add(indices_name, corners_);
    };
    add("LayerElementNormal", 0, "", "Normals", "NormalsIndex", normals);
    add("LayerElementColor", 0, "Color", "Colors", "ColorIndex", colours);
    for (size_t set = 0; set < uv_sets; ++set)
      add("LayerElementUV", set, fmt::format("map{}", set + 1), "UV", "UVIndex", uvs[set]);
  }

  void add_material_slots(OutMaterials& materials, const OutObject& node) {
    std::map<int, int32_t> slot_of;
    std::vector<int32_t> slots;
    for (const Primitive& primitive : mesh_.primitives) {
      const auto [entry, is_new] = slot_of.try_emplace(primitive.material, static_cast<int32_t>(slot_of.size()));
      if (is_new) scene_.connect(materials.material(primitive.material), node);
      slots.insert(slots.end(), primitive.indices.size() / 3, entry->second);
    }
    add_element("LayerElementMaterial", 0, "", "ByPolygon").add("Materials", slots);
  }

  void add_layers() {
    for (int32_t index = 0; index < std::ssize(layers_); ++index) {
      OutRecord& layer = geometry_.add("Layer", index);
      layer.add("Version", 100);
      for (const char* type : layers_[index]) {
        OutRecord& element = layer.add("LayerElement");
        element.add("Type", type);
        element.add("TypedIndex", index);
      }
    }
  }

  OutObject add_shape(size_t target) {
    std::vector<int32_t> points;
    std::vector<double> offsets;
    for_vertices([&](const Primitive& primitive, size_t vertex, int32_t point) {
      const std::vector<float>& moves = primitive.targets[target].positions;
      const Vec3 offset = moves.empty() ? Vec3{} : vector_of(moves, vertex);
      // Readers drop a shape with no points, and its curve with it.
      if (offset == Vec3{} && point > 0) return;
      points.push_back(point);
      push_vector(offsets, to_file_.direction(offset));
    });
    const OutObject shape = scene_.add_object("Geometry", "Geometry", mesh_.morph_curves[target], "Shape");
    shape.add("Version", 100);
    shape.add("Indexes", points);
    shape.add("Vertices", offsets);
    shape.add("Normals", std::vector<double>(offsets.size()));
    return shape;
  }

  void add_blend_shapes() {
    const OutObject deformer = scene_.add_object("Deformer", "Deformer", mesh_.name + " shapes", "BlendShape");
    deformer.add("Version", 100);
    scene_.connect(deformer, geometry_);
    for (size_t target = 0; target < mesh_.morph_curves.size(); ++target) {
      const int curve = scene_.what.skeleton.find_curve(mesh_.morph_curves[target]);
      const double percent = curve < 0 ? 0 : 100 * scene_.what.skeleton.curves[curve].rest;
      const OutObject channel =
          scene_.add_object("Deformer", "SubDeformer", mesh_.morph_curves[target], "BlendShapeChannel");
      channel.add("Version", 100);
      channel.add("Properties70").property("DeformPercent", "Number", "", "A+", percent);
      channel.add("DeformPercent", percent);
      channel.add("FullWeights", std::vector{100.0});
      scene_.connect(channel, deformer);
      scene_.connect(add_shape(target), channel);
      if (curve >= 0) scene_.curve_targets[curve].push_back({channel, "DeformPercent", 100});
    }
  }

  OutScene& scene_;
  const Mesh& mesh_;
  Affine placement_;
  Affine to_file_;
  OutObject geometry_;
  std::vector<int32_t> corners_;
  std::vector<std::vector<const char*>> layers_;
};

// Programs find a node by its name, so a mesh gives way to a joint.
std::vector<std::string> mesh_node_names(const Export& what) {
  std::vector<std::string> names = what.skeleton.joint_names();
  for (const Mesh& mesh : meshes_of(what)) names.push_back(mesh.name);
  make_names_unique(names);
  return {names.begin() + what.skeleton.size(), names.end()};
}

}  // namespace

void add_meshes(OutScene& scene) {
  const BindPose pose = find_bind_pose(scene);
  std::vector<std::pair<int64_t, Affine>> bound;
  bound.reserve(pose.joints.size());
  for (size_t joint = 0; joint < pose.joints.size(); ++joint) {
    bound.emplace_back(scene.joints[joint].id, scene.in_file_space(pose.joints[joint]));
  }
  OutMaterials materials(scene);
  const std::vector<std::string> names = mesh_node_names(scene.what);
  for (size_t i = 0; i < pose.meshes.size(); ++i) {
    const Mesh& mesh = scene.what.model->meshes[i];
    MeshWriter writer(scene, mesh, pose.meshes[i]);
    const OutObject node = writer.write(names[i], materials);
    if (mesh.bones.empty()) continue;
    writer.add_skin(pose);
    bound.emplace_back(node.id, Affine{});
  }
  materials.warn();

  const OutObject record = scene.add_object("Pose", "Pose", "BindPose", "BindPose");
  record.add("Type", "BindPose");
  record.add("Version", 100);
  record.add("NbPoseNodes", static_cast<int32_t>(bound.size()));
  for (const auto& [id, matrix] : bound) {
    OutRecord& node = record.add("PoseNode");
    node.add("Node", id);
    node.add("Matrix", matrix);
  }
}

}  // namespace posebake::fbx
