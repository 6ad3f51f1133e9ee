#include "engines/godot/files/character_rig.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "engines/godot/files/import/model.h"
#include "engines/godot/files/transforms.h"

namespace posebake::godot {
namespace {

bool is_within(const PlacedNode* node, const PlacedNode* ancestor) {
  while (node && node != ancestor) node = node->parent;
  return node != nullptr;
}

const PlacedNode* model_around(const PlacedNode* node) {
  while (node && !node->origin) node = node->parent;
  return node;
}

Transform transform_of(const PlacedNode& node) {
  const Variant* matrix = node.properties.find("transform");
  return matrix ? take_apart(read_affine(*matrix)) : Transform();
}

void refuse_bone_cycles(const std::vector<int>& parents, const PlacedNode& skeleton) {
  std::vector<int> reached_from(parents.size(), -1);
  for (int first = 0; first < std::ssize(parents); ++first) {
    int bone = first;
    for (; bone >= 0 && reached_from[bone] < 0; bone = parents[bone]) reached_from[bone] = first;
    if (bone >= 0 && reached_from[bone] == first)
      throw Error(skeleton.place, fmt::format("bone {} is its own ancestor", bone), "correct its `parent`");
  }
}

// Modifiers work on the pose after the tree has made it.
void warn_of_modifiers(const PlacedNode& skeleton, Warnings& warnings) {
  for (const auto& [name, child] : skeleton.children) {
    const std::string& type = child->type;
    const bool modifies = type.ends_with("Modifier3D") || type.ends_with("IK3D") || type == "SpringBoneSimulator3D";
    if (!modifies || !child->properties.boolean("active", true)) continue;
    warnings.push_back({"not-honoured", child->place,
                        fmt::format("the {} \"{}\" is not run, so the poses are the tree's own", type, name),
                        "to add IK or a look-at here, include the scene in a YAML graph"});
  }
}

void warn_of_lost_poses(const PlacedNode& model, Warnings& warnings) {
  for (const PlacedNode* node : model.all_of_type("")) {
    const auto all = node->properties.all();
    if (std::none_of(all.begin(), all.end(), [](const auto& entry) { return entry.name.starts_with("bones/"); }))
      continue;
    warnings.push_back({"not-honoured", node->place,
                        fmt::format("the model has no skeleton at {}, so these poses are left out", node->path()),
                        "open the scene in Godot, and save it again"});
  }
}

}  // namespace

Model MeshBinding::model(Warnings& warnings, Paths& files_read) const {
  if (!source) return {};
  Model result = source->model(warnings, files_read);
  for (Mesh& mesh : result.meshes) {
    for (Bone& bone : mesh.bones)
      bone = {std::max(joints[bone.joint].joint, 0), joints[bone.joint].offset * bone.inverse_bind};
    for (std::string& curve : mesh.morph_curves) curve = curves.contains(curve) ? curves.at(curve) : curve;
    if (!mesh.bones.empty()) continue;
    const Attachment& anchor = mesh.joint < 0 ? root : joints[mesh.joint];
    mesh.joint = anchor.joint;
    mesh.offset = anchor.offset * mesh.offset;
  }
  return result;
}

CharacterRig::CharacterRig(const PlacedNode& root, const Parts& parts, Warnings& warnings)
    : warnings_(warnings), base_(&root), moved_(parts.moved_nodes.begin(), parts.moved_nodes.end()) {
  std::vector<const PlacedNode*> posed = parts.skeletons;
  posed.insert(posed.end(), parts.moved_nodes.begin(), parts.moved_nodes.end());
  for (const NodePart& shape : parts.blend_shapes) posed.push_back(shape.first);
  const PlacedNode* model = nullptr;
  for (const PlacedNode* node : posed) {
    if (!model) model = model_around(node);
    while (!is_within(node, base_)) base_ = base_->parent;
  }
  for (const PlacedNode* node : parts.skeletons) add_bones(*node);
  for (const PlacedNode* node : parts.moved_nodes) add_node(node);
  std::vector<NodePart> shapes = parts.blend_shapes;
  if (model) {
    warn_of_lost_poses(*model, warnings);
    bind_meshes(*model);
    for (const ModelOrigin::Home& curve : model->origin->curves) {
      if (const PlacedNode* mesh = model->find(curve.node)) shapes.emplace_back(mesh, curve.name);
    }
  }
  if (unsorted_.empty() && !shapes.empty()) add_joint({base_, ""}, {base_->name}, {});

  const std::vector<int> sorted = choose_joints(unsorted_, root.place, skeleton);
  const auto renumber = [&](int& joint) { joint = joint < 0 ? -1 : sorted[joint]; };
  pose.resize(sorted.size());
  for (size_t i = 0; i < sorted.size(); ++i) pose[sorted[i]] = unsorted_pose_[i];
  for (auto& entry : joints_) renumber(entry.second);
  for (Attachment& attachment : meshes.joints) renumber(attachment.joint);
  renumber(meshes.root.joint);

  add_curves(std::move(shapes));
  for (size_t i = 0; model && i < model->origin->curves.size(); ++i) {
    const ModelOrigin::Home& home = model->origin->curves[i];
    if (const int curve = curve_of({model->find(home.node), home.name}); curve >= 0)
      meshes.curves[meshes.source->skeleton.curves[i].name] = skeleton.curves[curve].name;
  }
}

int CharacterRig::joint_of(const NodePart& part) const {
  const auto found = joints_.find(part);
  return found == joints_.end() ? -1 : found->second;
}

int CharacterRig::curve_of(const NodePart& part) const {
  const auto found = curves_.find(part);
  return found == curves_.end() ? -1 : found->second;
}

int CharacterRig::add_joint(const NodePart& part, Joint joint, const Transform& in_scene) {
  if (joint.name.empty()) joint.name = "node";
  unsorted_.push_back({std::move(joint), part.second.empty() ? SceneNode::Role::animated : SceneNode::Role::bone});
  unsorted_pose_.push_back(in_scene);
  return joints_[part] = static_cast<int>(unsorted_.size()) - 1;
}

int CharacterRig::add_node(const PlacedNode* node) {
  if (!is_within(node, base_)) return -1;
  if (const auto known = joints_.find({node, ""}); known != joints_.end()) return known->second;
  if (node->type == "BoneAttachment3D" && node->parent && node->parent->type == "Skeleton3D" &&
      !moved_.contains(node)) {
    add_bones(*node->parent);
    if (const int bone = joint_of({node->parent, node->properties.text("bone_name")}); bone >= 0)
      return joints_[{node, ""}] = bone;
  }
  const int parent = add_node(node->parent);
  Transform transform = transform_of(*node);
  if (!moved_.contains(node)) {
    if (node == base_) transform = {{}, {}, transform.scale};
    const double change = largest_part(transform.translation) + largest_part(transform.rotation.axis_part()) +
                          largest_part(transform.scale - Vec3{1, 1, 1});
    if (change < 3e-6) return joints_[{node, ""}] = parent;
  }
  return add_joint({node, ""}, {node->name, parent}, transform);
}

void CharacterRig::add_bones(const PlacedNode& skeleton_node) {
  if (!with_bones_.insert(&skeleton_node).second) return;
  warn_of_modifiers(skeleton_node, warnings_);
  const int above = add_node(&skeleton_node), first = static_cast<int>(unsorted_.size());
  const auto field = [&](int bone, const char* name) {
    return skeleton_node.properties.find(fmt::format("bones/{}/{}", bone, name));
  };
  int count = 0;
  while (field(count, "name")) ++count;
  std::vector<int> parents(count, -1);
  for (int i = 0; i < count; ++i) {
    if (const Variant* parent = field(i, "parent")) parents[i] = parent->integer(-1, count - 1);
    Joint joint{field(i, "name")->text(), parents[i] < 0 ? above : first + parents[i]};
    if (joint.name.empty() || joints_.contains({&skeleton_node, joint.name}))
      field(i, "name")->fail("a bone needs a name of its own", "rename it");
    Transform in_scene;
    if (const Variant* rest = field(i, "rest")) joint.rest = take_apart(read_affine(*rest));
    if (const Variant* position = field(i, "position")) in_scene.translation = read_vector(*position);
    if (const Variant* rotation = field(i, "rotation")) in_scene.rotation = read_rotation(*rotation);
    if (const Variant* scale = field(i, "scale")) in_scene.scale = read_vector(*scale);
    if (const Variant* enabled = field(i, "enabled"); enabled && !enabled->boolean()) {
      warnings_.push_back({"not-honoured", enabled->place(),
                           fmt::format("\"{}\" is posed, though Godot shows a disabled bone at rest", joint.name),
                           "enable the bone, or remove its tracks"});
    }
    add_joint({&skeleton_node, joint.name}, joint, in_scene);
  }
  refuse_bone_cycles(parents, skeleton_node);
}

void CharacterRig::bind_meshes(const PlacedNode& model) {
  const auto attach = [&](const ModelOrigin::Home& home) -> Attachment {
    const PlacedNode* node = model.find(home.node);
    if (!node || home.name.empty()) return {add_node(node), home.offset};
    add_bones(*node);
    return {joint_of({node, home.name}), home.offset};
  };
  meshes.source = model.origin->scene;
  meshes.root = attach(model.origin->root);
  for (const ModelOrigin::Home& home : model.origin->joints) meshes.joints.push_back(attach(home));
}

void CharacterRig::add_curves(std::vector<NodePart> shapes) {
  std::erase_if(shapes, [&](const NodePart& shape) { return !curves_.try_emplace(shape, 0).second; });
  if (std::ssize(shapes) > limits::joints)
    throw Error(base_->place, fmt::format("its blend shapes are over the limit of {}", limits::joints));
  std::vector<MorphName> wanted;
  wanted.reserve(shapes.size());
  for (const auto& [mesh, name] : shapes) wanted.push_back({mesh->name, name});
  const std::vector<std::string> names = morph_curve_names(wanted);
  for (size_t i = 0; i < shapes.size(); ++i) {
    const auto& [mesh, name] = shapes[i];
    skeleton.curves.push_back({names[i], mesh->properties.number(fmt::format("blend_shapes/{}", name), 0)});
  }
  sort_curves(skeleton.curves);
  for (size_t i = 0; i < shapes.size(); ++i) curves_[shapes[i]] = sorted_curve_index(skeleton.curves, names[i]);
}

}  // namespace posebake::godot
