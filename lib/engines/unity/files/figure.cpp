#include "engines/unity/files/figure.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "engines/unity/files/prefab.h"
#include "formats/scene/hierarchy.h"

namespace posebake::unity {
namespace {

// The one that has the controller, or else one that has another, as when the controller is a new one or overrides that.
Hierarchy::Animator choose_animator(const Hierarchy& hierarchy, const std::string& controller) {
  const auto rank = [&](const Hierarchy::Animator& animator) {
    const int by_controller = animator.controller.empty() ? 0 : animator.controller == controller ? 2 : 1;
    return std::pair(by_controller, animator.node == hierarchy.root);
  };
  const auto best = std::max_element(hierarchy.animators.begin(), hierarchy.animators.end(),
                                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return best == hierarchy.animators.end() ? Hierarchy::Animator{hierarchy.root} : *best;
}

// `top` and all below it, parents first. A cycle in a damaged file is below nothing, unless `top` is in it.
std::vector<int> branch_of(const Hierarchy& hierarchy, int top) {
  std::vector<std::vector<int>> children(hierarchy.nodes.size());
  for (int node = 0; node < std::ssize(hierarchy.nodes); ++node) {
    const Hierarchy::Node& own = hierarchy.nodes[node];
    if (own.joint.parent >= 0 && node != top && !own.is_removed) children[own.joint.parent].push_back(node);
  }
  std::vector<int> branch{top};
  for (size_t next = 0; next < branch.size(); ++next) {
    const std::vector<int>& below = children[branch[next]];
    branch.insert(branch.end(), below.begin(), below.end());
  }
  return branch;
}

// Returns each node's joint, or -1.
std::vector<int> make_joints(const Hierarchy& hierarchy, int top, Figure& figure) {
  const std::vector<int> branch = branch_of(hierarchy, top);
  std::vector<int> index(hierarchy.nodes.size(), -1);
  std::vector<SceneNode> nodes;
  nodes.reserve(branch.size());
  for (const int node : branch) {
    index[node] = static_cast<int>(nodes.size());
    Joint joint = hierarchy.nodes[node].joint;
    joint.parent = node == top ? -1 : index[joint.parent];
    joint.rest.rotation = normalized(joint.rest.rotation);
    if (joint.name.empty()) joint.name = "node";
    // Where a prefab's root stands is only where it last stood in a scene.
    if (node == hierarchy.root && hierarchy.nodes[node].folded_name.empty()) joint.rest.translation = {};
    nodes.push_back({std::move(joint)});
  }
  const std::vector<int> joint_of = choose_joints(nodes, Place::of_file(figure.path.string()), figure.skeleton);
  for (int& entry : index) entry = entry < 0 ? -1 : joint_of[entry];
  return index;
}

// A model keeps the joints that it has in any other graph: the root object that Unity adds is no joint.
std::vector<int> take_joints(const Hierarchy& hierarchy, Figure& figure) {
  const Hierarchy::Instance& model = hierarchy.models[0];
  figure.skeleton.joints = model.model->skeleton.joints;
  std::vector<int> joint_of(hierarchy.nodes.size(), -1);
  for (int joint = 0; joint < figure.skeleton.size(); ++joint) {
    joint_of[model.nodes[joint]] = joint;
    figure.skeleton.joints[joint].rest = hierarchy.nodes[model.nodes[joint]].joint.rest;
  }
  return joint_of;
}

JointPaths paths_in(const Hierarchy& hierarchy, int top, const std::vector<int>& joint_of) {
  JointPaths paths(joint_of[top]);
  const std::vector<int> branch = branch_of(hierarchy, top);
  for (const int node : branch) {
    const Joint& joint = hierarchy.nodes[node].joint;
    if (node != top) paths.add(joint_of[joint.parent], joint.name, joint_of[node]);
  }
  for (const int node : branch) {
    const Hierarchy::Node& own = hierarchy.nodes[node];
    if (node != top && !own.plain_name.empty()) paths.add(joint_of[own.joint.parent], own.plain_name, joint_of[node]);
    // A clip from a file with a mesh beside that node has its name in each path.
    if (!own.folded_name.empty()) paths.add(joint_of[node], own.folded_name, joint_of[node]);
  }
  return paths;
}

// False if it hangs from a joint that the figure lacks.
bool rebind(Mesh& mesh, const Figure::Part& part) {
  if (mesh.bones.empty()) {
    const bool is_loose = mesh.joint < 0;
    mesh.joint = is_loose ? part.top : part.joints[mesh.joint];
    return is_loose || mesh.joint >= 0;
  }
  for (Bone& bone : mesh.bones) bone.joint = part.joints[bone.joint];
  return std::all_of(mesh.bones.begin(), mesh.bones.end(), [](const Bone& bone) { return bone.joint >= 0; });
}

}  // namespace

Model Figure::model(Warnings& warnings, Paths& files_read) const {
  Model all;
  for (const Part& part : parts) {
    Model own = part.model->model(warnings, files_read);
    if (&part == parts.data()) {
      all.gltf_textures = own.gltf_textures;
      all.gltf_samplers = own.gltf_samplers;
    }
    for (Mesh& mesh : own.meshes) {
      for (Primitive& primitive : mesh.primitives) {
        if (primitive.material >= 0) primitive.material += static_cast<int>(all.materials.size());
      }
      if (rebind(mesh, part)) all.meshes.push_back(std::move(mesh));
    }
    for (Material& material : own.materials) {
      if (&part != parts.data()) material.gltf.clear();
      if (material.base_colour_image >= 0) material.base_colour_image += static_cast<int>(all.images.size());
      all.materials.push_back(std::move(material));
    }
    for (Image& image : own.images) all.images.push_back(std::move(image));
  }
  return all;
}

Figure read_figure(Project& project, const std::filesystem::path& path, Warnings& warnings) {
  const Hierarchy hierarchy = read_hierarchy(project, path, warnings);
  const Hierarchy::Animator animator = choose_animator(hierarchy, guid_of(project.main_file().path()));
  Figure figure{path};
  const std::vector<int> joint_of =
      is_model(path) ? take_joints(hierarchy, figure) : make_joints(hierarchy, animator.node, figure);
  if (figure.skeleton.joints.empty())
    throw Error(Place::of_file(path.string()), "this model has no joints", "name a model with bones or animated nodes");
  figure.paths = paths_in(hierarchy, animator.node, joint_of);
  for (const Hierarchy::Instance& instance : hierarchy.models) {
    Figure::Part part{instance.model, {}, joint_of[instance.root]};
    part.joints.reserve(instance.nodes.size());
    for (const int node : instance.nodes) part.joints.push_back(node < 0 ? -1 : joint_of[node]);
    if (std::none_of(part.joints.begin(), part.joints.end(), [](int joint) { return joint >= 0; })) continue;
    const std::vector<NamedCurve>& curves = instance.model->skeleton.curves;
    figure.skeleton.curves.insert(figure.skeleton.curves.end(), curves.begin(), curves.end());
    figure.parts.push_back(std::move(part));
  }
  sort_curves(figure.skeleton.curves);
  figure.knows_shapes = !hierarchy.lacks_a_mesh;

  const Property avatar = animator.avatar.empty() ? Property() : project.import_settings(animator.avatar);
  figure.is_asset = !is_model(path) || avatar.key() == "ModelImporter";
  figure.is_humanoid = has_humanoid_rig(avatar);
  if (figure.is_humanoid) figure.bones = human_bones_of(project, avatar);
  return figure;
}

RoleJoints roles_in(const HumanBones& bones, const Skeleton& skeleton) {
  constexpr std::pair<const char*, const char*> paired[] = {{"Shoulder", "shoulder"},
                                                            {"UpperArm", "upper_arm"},
                                                            {"LowerArm", "forearm"},
                                                            {"Hand", "hand"},
                                                            {"UpperLeg", "thigh"},
                                                            {"LowerLeg", "shin"},
                                                            {"Foot", "foot"},
                                                            {"Toes", "toes"},
                                                            {" Thumb Proximal", "thumb"},
                                                            {" Index Proximal", "index"},
                                                            {" Middle Proximal", "middle"},
                                                            {" Ring Proximal", "ring"},
                                                            {" Little Proximal", "little"}};
  RoleJoints roles;
  const auto add = [&](const std::string& human_name, const std::string& role) {
    const auto bone = bones.find(human_name);
    const int joint = bone == bones.end() ? -1 : skeleton.find_joint(bone->second);
    if (joint >= 0) roles[role] = joint;
  };
  add("Hips", "hips");
  add("Head", "head");
  for (const char* side : {"Left", "Right"}) {
    for (const auto& [bone, role] : paired)
      add(fmt::format("{}{}", side, bone), fmt::format("{}_{}", lower_case(side), role));
  }
  return roles;
}

}  // namespace posebake::unity
