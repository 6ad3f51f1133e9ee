#include "formats/assimp/contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/assimp/loading.h"

namespace posebake::via_assimp {
namespace {

// Its type differs between Assimp's versions.
double stated_number(const aiScene& scene, const std::string& key, double fallback) {
  if (scene.mMetaData == nullptr) return fallback;
  if (int32_t value = 0; scene.mMetaData->Get(key, value)) return value;
  if (float value = 0; scene.mMetaData->Get(key, value)) return value;
  scene.mMetaData->Get(key, fallback);
  return fallback;
}

// From the file's axes to ours. Assimp 6 puts this on the root and 5.2 does not, so the root's own is not used.
Affine fbx_axes(Contents& contents) {
  const std::array<std::string, 3> names{"CoordAxis", "UpAxis", "FrontAxis"};
  std::array<Vec3, 3> columns{};
  for (int ours = 0; ours < 3; ++ours) {
    const auto theirs = static_cast<int>(std::clamp(stated_number(*contents.scene, names[ours], ours), 0.0, 2.0));
    const bool negative = stated_number(*contents.scene, names[ours] + "Sign", 1) < 0;
    columns[theirs][ours] = negative ? -1 : 1;
    if (ours == 1) contents.up_axis = {negative ? '-' : '+', "xyz"[theirs]};
  }
  return {columns[0], columns[1], columns[2], {}};
}

// Assimp keeps a unit as a float.
double rounded_unit(double metres) {
  for (const double unit : {0.001, 0.01, 0.0254, 0.1, 0.3048, 1.0}) {
    if (std::abs(metres - unit) < 1e-6 * unit) return unit;
  }
  return metres;
}

// BVH states no unit. No character is 50 metres across, so one that would be is in centimetres.
double bvh_unit(const Contents& contents) {
  std::vector<Vec3> positions;
  Vec3 least, most;
  for (size_t i = 0; i < contents.nodes.size(); ++i) {
    const int parent = contents.nodes[i].joint.parent;
    const Vec3 offset = affine_in_metres(contents.originals[i]->mTransformation, 1).origin;
    const Vec3 position = positions.emplace_back(parent < 0 ? Vec3{} : positions[parent] + offset);
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], position[axis]);
      most[axis] = std::max(most[axis], position[axis]);
    }
  }
  return length(most - least) > 50 ? 0.01 : 1;
}

// Parents first, in the file's order.
void list_nodes(Contents& contents, const Source& source) {
  MemoryBudget budget(contents.place, "the nodes");
  std::vector<std::pair<const aiNode*, int>> pending{{contents.scene->mRootNode, -1}};
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    budget.spend(1, sizeof(aiNode));
    const int index = static_cast<int>(contents.nodes.size());
    const std::string known_as = node->mName.C_Str();
    const auto own = source.names.find(known_as);
    std::string name = valid_utf8(own != source.names.end() ? own->second : known_as);
    if (name.empty() || name.starts_with("$ColladaAutoName$")) name = fmt::format("node_{}", index);
    const bool bone = source.bones.contains(known_as);
    contents.nodes.push_back({{name, parent}, bone ? SceneNode::Role::bone : SceneNode::Role::other});
    contents.originals.push_back(node);
    contents.nodes_by_name[known_as].push_back(index);
    const std::span children = items_of(node->mChildren, node->mNumChildren);
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      if (*child != nullptr) pending.emplace_back(*child, index);
    }
  }
}

void mark_roles(Contents& contents) {
  const auto mark = [&](int node, SceneNode::Role role) {
    if (node >= 0) contents.nodes[node].role = std::max(contents.nodes[node].role, role);
  };
  const aiScene& scene = *contents.scene;
  for (const aiMesh* mesh : items_of(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiBone* bone : items_of(mesh->mBones, mesh->mNumBones)) {
      mark(contents.find_node(bone->mName.C_Str()), SceneNode::Role::bone);
    }
  }
  for (const aiAnimation* animation : items_of(scene.mAnimations, scene.mNumAnimations)) {
    std::map<std::string, size_t> seen;
    for (const aiNodeAnim* channel : items_of(animation->mChannels, animation->mNumChannels)) {
      const std::string name = channel->mNodeName.C_Str();
      mark(contents.find_node(name, seen[name]++), SceneNode::Role::animated);
    }
  }
}

// Sets the unit, and the rest poses in metres. Returns whether the root is a node of the file.
bool place_nodes(Contents& contents) {
  const aiNode& root = *contents.originals[0];
  Affine root_matrix = affine_in_metres(root.mTransformation, 1);
  if (contents.format == Format::fbx) {
    root_matrix = fbx_axes(contents);
    contents.metres_per_unit = rounded_unit(stated_number(*contents.scene, "UnitScaleFactor", 1) / 100);
  } else if (contents.format == Format::collada) {
    const double unit = length(root_matrix.x);
    root_matrix = {root_matrix.x / unit, root_matrix.y / unit, root_matrix.z / unit, {}};
    contents.metres_per_unit = rounded_unit(unit);
  } else if (contents.format == Format::bvh) {
    contents.metres_per_unit = bvh_unit(contents);
  }
  root_matrix.origin = root_matrix.origin * contents.metres_per_unit;
  for (size_t i = 0; i < contents.nodes.size(); ++i) {
    Joint& joint = contents.nodes[i].joint;
    const aiMatrix4x4& own = contents.originals[i]->mTransformation;
    const Affine matrix = i == 0 ? root_matrix : affine_in_metres(own, contents.metres_per_unit);
    if (!all_finite(matrix)) {
      throw Error(contents.place, fmt::format("the transform of \"{}\" is NaN or infinite", joint.name),
                  "fix the node or the scene's unit, and export again");
    }
    joint.rest = decompose(matrix);
  }
  const bool gltf = contents.format == Format::gltf || contents.format == Format::glb;
  const bool scales = length(contents.nodes[0].joint.rest.scale - Vec3{1, 1, 1}) > 1e-5;
  return contents.nodes[0].role != SceneNode::Role::other || scales || root.mNumMeshes > 0 ||
         (gltf && contents.nodes[0].joint.name != "ROOT");
}

void leave_out_root(Contents& contents) {
  const Transform& top = contents.top = contents.nodes[0].joint.rest;
  contents.nodes.erase(contents.nodes.begin());
  contents.originals.erase(contents.originals.begin());
  for (auto& [name, nodes] : contents.nodes_by_name) {
    std::erase(nodes, 0);
    for (int& node : nodes) --node;
  }
  for (SceneNode& node : contents.nodes) {
    if (--node.joint.parent >= 0) continue;
    Transform& rest = node.joint.rest;
    rest = {rotate(top.rotation, rest.translation) + top.translation, top.rotation * rest.rotation, rest.scale};
  }
}

// Assimp splits a node's mesh by material, and gives each part the same targets.
std::vector<NamedCurve> name_morph_curves(Contents& contents) {
  const std::span meshes = items_of(contents.scene->mMeshes, contents.scene->mNumMeshes);
  const bool has_weights = contents.format == Format::gltf || contents.format == Format::glb;
  std::vector<MorphName> morphs;
  std::vector<NamedCurve> curves;
  std::vector<size_t> owners;
  for (size_t node = 0; node < contents.nodes.size(); ++node) {
    size_t named = 0;
    for (const unsigned mesh : items_of(contents.originals[node]->mMeshes, contents.originals[node]->mNumMeshes)) {
      if (mesh >= meshes.size()) throw Error(contents.place, "a node names no mesh", "export the file again");
      for (const std::span targets = items_of(meshes[mesh]->mAnimMeshes, meshes[mesh]->mNumAnimMeshes);
           named < targets.size(); ++named) {
        morphs.push_back({contents.nodes[node].joint.name, valid_utf8(targets[named]->mName.C_Str()), named});
        curves.push_back({{}, has_weights ? targets[named]->mWeight : 0});
        owners.push_back(node);
      }
    }
  }
  const std::vector<std::string> names = morph_curve_names(morphs);
  contents.curves_of_node.resize(contents.nodes.size());
  for (size_t i = 0; i < names.size(); ++i) contents.curves_of_node[owners[i]].push_back(curves[i].name = names[i]);
  sort_curves(curves);
  return curves;
}

class AssimpScene final : public Scene {
 public:
  AssimpScene(const Source& source, const ImportOptions& options)
      : folder_(source.path, options),
        contents_(load(source, folder_, files), source, skeleton),
        corrections_(source.corrections) {
    path = source.path;
    files.insert(files.begin(), path);
    aiString reader;
    if (contents_.scene->mMetaData != nullptr) contents_.scene->mMetaData->Get("SourceAsset_Format", reader);
    format = (source.description.empty() ? valid_utf8(reader.C_Str()) : source.description) + " through Assimp";
    metres_per_unit = contents_.metres_per_unit;
    up_axis = contents_.up_axis;
    space_is_guessed = source.format == Format::bvh;
    import_warnings = source.warnings;
    // Of other formats Assimp tells only the bones that have weights.
    if (!source.bones.empty()) notes.non_bones = non_bone_joints(contents_.nodes, contents_.joint_of_node, skeleton);
    if (source.takes != Source::Takes::none) takes_ = list_takes(contents_, source.takes == Source::Takes::one);
    for (const TakeParts& parts : takes_) takes.push_back(parts.info);
  }

  Take take(size_t index, Warnings& /*warnings*/) const override {
    return convert_take(contents_, takes_.at(index), skeleton);
  }

  Corrections take_corrections(size_t index) const override {
    Corrections all = corrections_of(contents_, takes_.at(index));
    all.insert(corrections_.begin(), corrections_.end());
    return all;
  }

  Model model(Warnings& warnings, std::vector<std::filesystem::path>& files_read) const override {
    return convert_model(contents_, folder_, warnings, files_read);
  }

 private:
  SceneFolder folder_;
  Contents contents_;
  Corrections corrections_;
  std::vector<TakeParts> takes_;
};

}  // namespace

Contents::Contents(std::shared_ptr<const aiScene> loaded, const Source& source, Skeleton& skeleton)
    : scene(std::move(loaded)),
      place(Place::of_file(source.path.string())),
      format(source.format),
      stepped(source.stepped),
      up_axis(source.up_axis) {
  list_nodes(*this, source);
  mark_roles(*this);
  if (!place_nodes(*this) || source.root_is_made_up) leave_out_root(*this);
  joint_of_node = choose_joints(nodes, place, skeleton);
  skeleton.curves = name_morph_curves(*this);
}

int Contents::find_node(const std::string& name, size_t repeat) const {
  const auto found = nodes_by_name.find(name);
  if (found == nodes_by_name.end() || found->second.empty()) return -1;
  return found->second[std::min(repeat, found->second.size() - 1)];
}

std::shared_ptr<const Scene> import_with_assimp(const Source& source, const ImportOptions& options) {
  return std::make_shared<AssimpScene>(source, options);
}

}  // namespace posebake::via_assimp
