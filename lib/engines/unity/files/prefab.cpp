#include "engines/unity/files/prefab.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/limits.h"
#include "engines/unity/files/clip_source.h"
#include "engines/unity/files/joint_paths.h"
#include "engines/unity/files/model_ids.h"
#include "engines/unity/files/text_curves.h"

namespace posebake::unity {
namespace {

constexpr int64_t game_object_class = 1, transform_class = 4, rect_transform_class = 224, animator_component_class = 95,
                  skinned_mesh_class = 137, instance_class = 1001;

// Ids of either kind: a prefab may be older than its model's settings.
void number_model_nodes(Hierarchy& model, const Property& settings) {
  constexpr size_t longest_path = 4096;
  std::vector<std::string> paths(model.nodes.size(), "//RootNode/root");
  std::map<std::string, int> by_name{{"//RootNode", model.root}};
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    const Joint& joint = model.nodes[node].joint;
    if (joint.parent >= 0) paths[node] = fmt::format("{}/{}", paths[joint.parent], joint.name).substr(0, longest_path);
    by_name.try_emplace(joint.name, node);
    model.node_of[hashed_id("GameObject", paths[node])] = node;
    model.node_of[hashed_id("Transform", paths[node] + "/Transform")] = node;
  }
  for (const int64_t class_id : {game_object_class, transform_class}) {
    for (const auto& [id, name] : stored_names(settings, class_id)) {
      if (by_name.contains(name)) model.node_of[id] = by_name[name];
    }
  }
  model.animator_of[hashed_id("Animator", "//RootNode/root/Animator")] = 0;
  for (const auto& entry : stored_names(settings, animator_component_class)) model.animator_of[entry.first] = 0;
}

// Unity poses an FBX model by the start of its first take. A humanoid keeps the file's pose, which retargeting goes by.
std::vector<Joint> joints_as_imported(const Scene& model, const Property& settings) {
  std::vector<Joint> joints = model.skeleton.joints;
  const bool is_posed = settings && settings["importAnimation"].flag(true) && !has_humanoid_rig(settings);
  if (!is_posed || !model.format.starts_with("FBX") || model.takes.empty()) return joints;
  Warnings said_when_played;
  const std::vector<Transform> pose = model.take(0, said_when_played).pose_at(0, model.skeleton);
  for (size_t joint = 0; joint < joints.size(); ++joint) joints[joint].rest = pose[joint];
  return joints;
}

Hierarchy hierarchy_of_model(Project& project, const std::filesystem::path& path) {
  const std::shared_ptr<const Scene> scene = project.model(path);
  const Property settings = project.import_settings(path);
  const std::vector<Joint> joints = joints_as_imported(*scene, settings);
  const bool is_folded = has_lone_root(*scene, settings) && !joints.empty();
  Hierarchy model;
  if (!is_folded) model.nodes.push_back({{path.stem().string()}});
  const int first = static_cast<int>(model.nodes.size());
  Hierarchy::Instance instance{scene};
  const std::vector<std::string> plain_names = unnumbered_names(scene->skeleton);
  for (int joint = 0; joint < std::ssize(joints); ++joint) {
    model.nodes.push_back({joints[joint], plain_names[joint]});
    model.nodes.back().joint.parent += first;
    instance.nodes.push_back(first + joint);
  }
  if (is_folded) model.nodes[0].folded_name = joints[0].name;
  model.models.push_back(std::move(instance));
  model.animators.push_back({0, {}, path});
  number_model_nodes(model, settings);
  return model;
}

Vec3 vector_at(const Property& map, double fallback) {
  return {map["x"].number(fallback), map["y"].number(fallback), map["z"].number(fallback)};
}

// One number of a transform, as in m_LocalPosition.x.
void change_transform(Transform& transform, std::string_view property, const Property& value) {
  const size_t axis = property.empty() ? std::string_view::npos : std::string_view("xyzw").find(property.back());
  if (axis == std::string_view::npos) return;
  property.remove_suffix(1);
  if (property == "m_LocalRotation.") {
    Quat q = right_handed(transform.rotation);
    (axis == 0 ? q.x : axis == 1 ? q.y : axis == 2 ? q.z : q.w) = value.number();
    transform.rotation = right_handed(q);
  } else if (property == "m_LocalPosition." && axis < 3) {
    transform.translation[static_cast<int>(axis)] = axis == 0 ? 0 - value.number() : value.number();
  } else if (property == "m_LocalScale." && axis < 3) {
    transform.scale[static_cast<int>(axis)] = value.number();
  }
}

// What all the prefabs of one hierarchy share.
struct Unfolding {
  Project& project;
  Warnings& warnings;
  Paths open;  // the prefabs that are being read, from the outermost
  size_t work = 0;
};

Hierarchy unfold(Unfolding& unfolding, const std::filesystem::path& path);

class PrefabReader {
 public:
  PrefabReader(Unfolding& unfolding, const AssetFile& file)
      : unfolding_(unfolding), project_(unfolding.project), file_(file) {}

  Hierarchy read() {
    for (const Object& object : file_.objects()) {
      const bool is_transform = object.class_id == transform_class || object.class_id == rect_transform_class;
      if (is_transform && !object.stripped) add_transform(object);
      // Before Unity 2018.3 a prefab held all its objects, and one of this class with no source.
      if (object.class_id == instance_class && !object["m_SourcePrefab"].reference().is_null()) add_instance(object);
    }
    for (const Object& object : file_.objects()) {
      if (object.stripped) add_stand_in(object);
    }
    find_parents();
    for (const Object& object : file_.objects()) {
      if (object.class_id == animator_component_class && !object.stripped) add_animator(object);
      if (object.class_id == skinned_mesh_class && !object.stripped) add_mesh(object);
    }
    return std::move(own_);
  }

 private:
  static int64_t nested_id(int64_t instance, int64_t source) {
    return (instance ^ source) & std::numeric_limits<int64_t>::max();
  }

  std::optional<int> node_at(const Property& reference) const {
    const auto found = own_.node_of.find(reference.reference().id);
    return found == own_.node_of.end() ? std::nullopt : std::optional(found->second);
  }

  std::filesystem::path model_at(const Property& reference) {
    return project_.find(reference.reference().guid, AssetKind::hierarchy).value_or(std::filesystem::path());
  }

  void add_transform(const Object& transform) {
    const int64_t owner_id = transform["m_GameObject"].reference().id;
    const Object* owner = file_.find(owner_id);
    const Property q = transform["m_LocalRotation"];
    const Vec3 axis = vector_at(q, 0);
    const int node = static_cast<int>(own_.nodes.size());
    own_.nodes.push_back(
        {{owner != nullptr ? owner->name() : std::string(),
          -1,
          {right_handed(vector_at(transform["m_LocalPosition"], 0)),
           right_handed(Quat{axis.x, axis.y, axis.z, q["w"].number(1)}), vector_at(transform["m_LocalScale"], 1)}}});
    own_.node_of[transform.id] = node;
    if (owner != nullptr) own_.node_of[owner_id] = node;
    fathers_.emplace_back(node, transform["m_Father"]);
  }

  void note_shape_weight(const Property& weight) {
    if (weight.number() == 0 || std::exchange(sets_shapes_, true)) return;
    unfolding_.warnings.push_back({"not-honoured", weight.place(),
                                   "this prefab's blend-shape weights are not honoured: a shape that no clip animates "
                                   "has its model's weight",
                                   "key those shapes in the clips, or set them in the model's file"});
  }

  void change(Hierarchy& inner, const Property& changes) {
    for (const Property& one : changes["m_Modifications"].items()) {
      const int64_t target = one["target"].reference().id;
      const std::string property = one["propertyPath"].text();
      if (property.starts_with("m_BlendShapeWeights.Array.data[")) note_shape_weight(one["value"]);
      if (const auto node = inner.node_of.find(target); node != inner.node_of.end()) {
        Hierarchy::Node& changed = inner.nodes[node->second];
        change_transform(changed.joint.rest, property, one["value"]);
        if (property == "m_Name") changed.plain_name = changed.joint.name = one["value"].text();
      } else if (const auto animator = inner.animator_of.find(target); animator != inner.animator_of.end()) {
        Hierarchy::Animator& changed = inner.animators[animator->second];
        if (property == "m_Controller") changed.controller = one["objectReference"].reference().guid;
        if (property == "m_Avatar") changed.avatar = model_at(one["objectReference"]);
      }
    }
    for (const Property& removed : changes["m_RemovedGameObjects"].items()) {
      const auto node = inner.node_of.find(removed.reference().id);
      if (node != inner.node_of.end()) inner.nodes[node->second].is_removed = true;
    }
  }

  void add_instance(const Object& instance) {
    const Property source = instance["m_SourcePrefab"], parent = instance["m_Modification"]["m_TransformParent"];
    const std::filesystem::path path = model_at(source);
    if (path.empty()) {
      const Diagnostic why = project_.not_found(source, "missing-prefab", "this nested prefab or model");
      if (parent.reference().is_null()) throw Error(why);
      unfolding_.warnings.push_back(why);
      return;
    }
    if (std::count(unfolding_.open.begin(), unfolding_.open.end(), path) > 0)
      source.fail("this prefab is nested in itself", "remove the instance");
    Hierarchy inner = unfold(unfolding_, path);
    change(inner, instance["m_Modification"]);

    const int first = static_cast<int>(own_.nodes.size()), first_animator = static_cast<int>(own_.animators.size());
    for (Hierarchy::Node& node : inner.nodes) {
      if (node.joint.parent >= 0) node.joint.parent += first;
      own_.nodes.push_back(std::move(node));
    }
    for (const Hierarchy::Animator& animator : inner.animators) own_.animators.emplace_back(animator).node += first;
    for (Hierarchy::Instance& model : inner.models) {
      model.root += first;
      for (int& node : model.nodes) node += node < 0 ? 0 : first;
      own_.models.push_back(std::move(model));
    }
    for (const auto& [id, node] : inner.node_of) own_.node_of[nested_id(instance.id, id)] = first + node;
    for (const auto& [id, index] : inner.animator_of)
      own_.animator_of[nested_id(instance.id, id)] = first_animator + index;
    own_.lacks_a_mesh |= inner.lacks_a_mesh;
    fathers_.emplace_back(first + inner.root, parent);
    instance_roots_[instance.id] = first + inner.root;
  }

  // A model's node that is no joint, such as a mesh's, is not known here. What hangs from it goes to the model's root.
  void add_stand_in(const Object& object) {
    const int64_t instance = object["m_PrefabInstance"].reference().id;
    const int64_t id = nested_id(instance, object["m_CorrespondingSourceObject"].reference().id);
    if (own_.animator_of.contains(id)) {
      own_.animator_of[object.id] = own_.animator_of[id];
    } else if (own_.node_of.contains(id)) {
      own_.node_of[object.id] = own_.node_of[id];
    } else if (instance_roots_.contains(instance)) {
      own_.node_of[object.id] = instance_roots_[instance];
    }
  }

  void find_parents() {
    std::optional<int> root;
    for (const auto& [node, father] : fathers_) {
      const std::optional<int> parent = father.reference().is_null() ? std::nullopt : node_at(father);
      if (parent) own_.nodes[node].joint.parent = *parent;
      if (!root && father.reference().is_null()) root = node;
    }
    if (!root) throw Error(file_.place(), "this file has no root transform", "name a prefab or a model");
    own_.root = *root;
  }

  void add_animator(const Object& animator) {
    const std::optional<int> node = node_at(animator["m_GameObject"]);
    if (!node) return;
    own_.animator_of[animator.id] = static_cast<int>(own_.animators.size());
    own_.animators.push_back({*node, animator["m_Controller"].reference().guid, model_at(animator["m_Avatar"])});
  }

  // A model that was unpacked into the prefab still lends its meshes to the transforms of its joints' names.
  void add_mesh(const Object& renderer) {
    for (const Property& weight : renderer["m_BlendShapeWeights"].items()) note_shape_weight(weight);
    const std::filesystem::path path = model_at(renderer["m_Mesh"]);
    if (!unpacked_.insert(path).second) return;
    Hierarchy::Instance instance{nullptr, own_.root};
    try {
      if (is_model(path)) instance.model = project_.model(path);
    } catch (const Error& error) {
      if (error.fault() == Fault::system) throw;  // poses need no mesh
    }
    own_.lacks_a_mesh |= !instance.model;
    if (!instance.model) return;
    std::map<std::string, int> by_name;
    for (const auto& entry : fathers_) by_name.try_emplace(own_.nodes[entry.first].joint.name, entry.first);
    for (const Joint& joint : instance.model->skeleton.joints)
      instance.nodes.push_back(by_name.try_emplace(joint.name, -1).first->second);
    own_.models.push_back(std::move(instance));
  }

  Unfolding& unfolding_;
  Project& project_;
  const AssetFile& file_;
  Hierarchy own_;
  std::vector<std::pair<int, Property>> fathers_;
  std::map<int64_t, int> instance_roots_;
  std::set<std::filesystem::path> unpacked_;
  bool sets_shapes_ = false;
};

Hierarchy unfold(Unfolding& unfolding, const std::filesystem::path& path) {
  constexpr size_t most_work = size_t{50} * limits::joints;
  if (unfolding.open.size() == limits::nesting) {
    throw Error(Place::of_file(path.string()), fmt::format("prefabs are nested past the limit of {}", limits::nesting),
                "name the character's own prefab or model with --skeleton");
  }
  unfolding.open.push_back(path);
  const AssetFile* prefab = is_model(path) ? nullptr : &unfolding.project.open(path);
  Hierarchy hierarchy =
      prefab != nullptr ? PrefabReader(unfolding, *prefab).read() : hierarchy_of_model(unfolding.project, path);
  unfolding.open.pop_back();
  unfolding.work += hierarchy.nodes.size() + (prefab != nullptr ? prefab->objects().size() : 0);
  if (unfolding.work > most_work) {
    throw Error(Place::of_file(path.string()),
                fmt::format("nested prefabs are over the limit of {} objects", most_work),
                "name the character's own prefab or model with --skeleton");
  }
  return hierarchy;
}

}  // namespace

Hierarchy read_hierarchy(Project& project, const std::filesystem::path& path, Warnings& warnings) {
  Unfolding unfolding{project, warnings};
  return unfold(unfolding, path);
}

}  // namespace posebake::unity
