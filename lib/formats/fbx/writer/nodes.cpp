#include "formats/fbx/reader/nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/fbx/conventions.h"
#include "formats/fbx/writer/scene.h"
#include "formats/scene/hierarchy.h"
#include "text/json.h"

namespace posebake::fbx {
namespace {

constexpr std::string_view events_property = "posebake_events";

// Whether Autodesk's SDK gives every node a property of that name, or a reader gives it a meaning.
bool is_reserved_property(std::string_view name) {
  constexpr std::string_view others[] = {"AxisLen",
                                         "DefaultAttributeIndex",
                                         "DeformPercent",
                                         "Freeze",
                                         "GeometricRotation",
                                         "GeometricScaling",
                                         "GeometricTranslation",
                                         "InheritType",
                                         "LODBox",
                                         "LookAtProperty",
                                         "NegativePercentShapeSupport",
                                         "QuaternionInterpolate",
                                         "RotationActive",
                                         "RotationSpaceForLimitOnly",
                                         "ScalingActive",
                                         "Show",
                                         "TranslationActive",
                                         "UpVectorProperty",
                                         "Visibility",
                                         "Visibility Inheritance",
                                         events_property};
  constexpr std::string_view by_axis[] = {"MaxDampRange",  "MaxDampStrength", "MinDampRange",   "MinDampStrength",
                                          "PreferedAngle", "RotationMax",     "RotationMin",    "RotationStiffness",
                                          "ScalingMax",    "ScalingMin",      "TranslationMax", "TranslationMin"};
  const bool has_axis = name.ends_with('X') || name.ends_with('Y') || name.ends_with('Z');
  return name.empty() || std::ranges::count(NodeValues::names, name) + std::ranges::count(others, name) > 0 ||
         std::ranges::count(by_axis, name.substr(0, name.size() - has_axis)) > 0;
}

// The property for each of these curves. Those that can keep their names do.
std::vector<std::string> property_names(const std::vector<std::string>& curves) {
  std::vector<std::string> names = curves;
  std::vector<size_t> changed;
  for (size_t i = 0; i < curves.size(); ++i) {
    std::string name = curves[i];
    std::ranges::replace(name, '|', '_');  // it separates a compound property from its parts
    if (is_reserved_property(name)) name += "_curve";
    if (name == curves[i]) continue;
    changed.push_back(i);
    names.push_back(std::move(name));
  }
  make_names_unique(names);
  for (size_t i = 0; i < changed.size(); ++i) names[changed[i]] = names[curves.size() + i];
  names.resize(curves.size());
  return names;
}

// For the curves that no blend shape uses.
void add_curve_properties(OutScene& scene, const OutObject& model, OutRecord& properties) {
  const Skeleton& skeleton = scene.what.skeleton;
  const std::vector<std::string> names = property_names(skeleton.curve_names());
  for (size_t i = 0; i < names.size(); ++i) {
    if (!scene.curve_targets[i].empty()) continue;
    if (names[i] != skeleton.curves[i].name) {
      scene.report.warnings.push_back({"renamed",
                                       {},
                                       fmt::format("FBX reserves the name of the curve {}, so it is written as {}",
                                                   in_quotes(skeleton.curves[i].name), in_quotes(names[i]))});
    }
    properties.property(names[i], "Number", "", "A+U", skeleton.curves[i].rest);
    scene.curve_targets[i].push_back({model, names[i]});
  }
}

// FBX has no events, but every engine hands a node's text properties to its import scripts.
void add_events_property(OutScene& scene, OutRecord& properties) {
  if (scene.what.options.events) {
    JsonObject by_take;
    for (const Recording& take : scene.takes) by_take.add(take.name, events_json(take));
    properties.property(events_property, "KString", "", "U", compact_json(std::move(by_take)));
    return;
  }
  const auto has_notify = [](const Recording& take) {
    return std::ranges::count(take.events, std::string_view("notify"), &RecordedEvent::type) > 0;
  };
  if (std::ranges::none_of(scene.takes, has_notify)) return;
  scene.report.warnings.push_back({"lost-in-format",
                                   {},
                                   "the bake's notifies are left out",
                                   "--events writes them as a user property, for the engine's import script"});
}

// The source's bones, and what other programs need as bones to play a skin: its joints, and those between two bones.
std::vector<bool> choose_bones(const Export& what) {
  const std::vector<Joint>& joints = what.skeleton.joints;
  std::vector<bool> bones(joints.size()), at_or_above_bone(joints.size());
  for (size_t i = 0; i < joints.size(); ++i) bones[i] = !what.options.source.non_bones.contains(joints[i].name);
  for (const Mesh& mesh : meshes_of(what)) {
    for (const Bone& bone : mesh.bones) bones[bone.joint] = true;
  }
  for (size_t i = joints.size(); i-- > 0;) {
    if (bones[i]) at_or_above_bone[i] = true;
    if (at_or_above_bone[i] && joints[i].parent >= 0) at_or_above_bone[joints[i].parent] = true;
  }
  for (size_t i = 0; i < joints.size(); ++i) {
    if (at_or_above_bone[i] && joints[i].parent >= 0 && bones[joints[i].parent]) bones[i] = true;
  }
  return bones;
}

void add_node_attribute(OutScene& scene, int joint) {
  const bool bone = scene.is_bone[joint];
  const OutObject attribute = scene.add_object("NodeAttribute", "NodeAttribute", scene.what.skeleton.joints[joint].name,
                                               bone ? "LimbNode" : "Null");
  attribute.add("Properties70").property("Size", "double", "Number", "", scene.what.options.units_per_metre);
  attribute.add("TypeFlags", bone ? "Skeleton" : "Null");
  scene.connect(attribute, scene.joints[joint]);
}

}  // namespace

void add_joint_nodes(OutScene& scene) {
  scene.is_bone = choose_bones(scene.what);
  for (const Joint& joint : scene.what.skeleton.joints) {
    const bool bone = scene.is_bone[scene.joints.size()];
    scene.joints.push_back(scene.add_object("Model", "Model", joint.name, bone ? "LimbNode" : "Null"));
    scene.connect(scene.joints.back(), joint.parent < 0 ? OutObject{} : scene.joints[joint.parent]);
  }
}

void fill_joint_nodes(OutScene& scene, const std::vector<EulerKeys>& rotations) {
  // Engines look for curves on the root bone.
  const auto first_bone = std::find(scene.is_bone.begin(), scene.is_bone.end(), true);
  const auto holder = first_bone == scene.is_bone.end() ? 0 : first_bone - scene.is_bone.begin();
  for (int joint = 0; joint < scene.what.skeleton.size(); ++joint) {
    const OutObject& model = scene.joints[joint];
    const Transform rest = scene.in_file_space(joint, scene.what.skeleton.joints[joint].rest);
    const int32_t order = rotations[joint].order;
    model.add("Version", 232);
    OutRecord& properties = model.add("Properties70");
    properties.property("RotationActive", "bool", "", "", 1);
    properties.property("RotationOrder", "enum", "", "", order);
    properties.property("InheritType", "enum", "", "", static_cast<int32_t>(Inherit::matrix));
    properties.property("DefaultAttributeIndex", "int", "Integer", "", 0);
    const auto add_vector = [&](std::string_view name, const Vec3& v) {
      properties.property(name, name, "", "A+", v.x, v.y, v.z);
    };
    add_vector("Lcl Translation", rest.translation);
    add_vector("Lcl Rotation", to_euler(rest.rotation, rotation_orders[order]));
    add_vector("Lcl Scaling", rest.scale);
    if (joint == holder) {
      add_curve_properties(scene, model, properties);
      add_events_property(scene, properties);
    }
    model.add("Shading", true);
    model.add("Culling", "CullingOff");
    add_node_attribute(scene, joint);
  }
}

}  // namespace posebake::fbx
