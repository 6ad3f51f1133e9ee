#include "formats/scene/hierarchy.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/limits.h"

namespace posebake {
namespace {

std::vector<bool> nodes_to_keep(const std::vector<SceneNode>& nodes) {
  const auto plain = [](const SceneNode& node) { return node.role == SceneNode::Role::other; };
  std::vector<bool> kept(nodes.size(), std::all_of(nodes.begin(), nodes.end(), plain));
  for (int i = 0; i < static_cast<int>(nodes.size()); ++i) {
    if (plain(nodes[i])) continue;
    for (int node = i; node >= 0 && !kept[node]; node = nodes[node].joint.parent) kept[node] = true;
  }
  return kept;
}

}  // namespace

void make_names_unique(std::vector<std::string>& names) {
  std::set<std::string> used(names.begin(), names.end());
  if (used.size() == names.size()) return;
  std::map<std::string, int> last_number;
  for (std::string& name : names) {
    int& number = last_number[name];
    if (number++ == 0) continue;
    while (!used.insert(fmt::format("{}_{}", name, number)).second) ++number;
    name = fmt::format("{}_{}", name, number);
  }
}

std::vector<int> choose_joints(const std::vector<SceneNode>& nodes, const Place& place, Skeleton& skeleton) {
  const std::vector<bool> kept = nodes_to_keep(nodes);
  std::vector<int> joint_of(nodes.size(), -1);
  std::vector<Joint>& joints = skeleton.joints;
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (!kept[node]) continue;
    joint_of[node] = static_cast<int>(joints.size());
    joints.push_back(nodes[node].joint);
  }
  if (joints.size() > limits::joints) {
    throw Error(place, fmt::format("{} joints are over the limit of {}", joints.size(), limits::joints),
                "export one character to a file");
  }
  for (Joint& joint : joints) joint.parent = joint.parent < 0 ? -1 : joint_of[joint.parent];
  const auto sort = [&] {
    const std::vector<int> moved = sort_joints(joints);
    for (int& joint : joint_of) joint = joint < 0 ? -1 : moved[joint];
  };

  // Twins are numbered in the sorted order, which a re-export does not change.
  sort();
  std::vector<bool> bone(joints.size());
  for (size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].role == SceneNode::Role::bone) bone[joint_of[node]] = true;
  }
  std::vector<int> order(joints.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](int joint) { return bone[joint]; });
  std::vector<std::string> names(order.size());
  for (size_t i = 0; i < order.size(); ++i) names[i] = joints[order[i]].name;
  make_names_unique(names);
  for (size_t i = 0; i < order.size(); ++i) joints[order[i]].name = std::move(names[i]);
  sort();
  return joint_of;
}

std::set<std::string> non_bone_joints(const std::vector<SceneNode>& nodes, const std::vector<int>& joint_of_node,
                                      const Skeleton& skeleton) {
  std::set<std::string> names;
  for (size_t node = 0; node < nodes.size(); ++node) {
    const int joint = joint_of_node[node];
    if (joint >= 0 && nodes[node].role != SceneNode::Role::bone) names.insert(skeleton.joints[joint].name);
  }
  return names;
}

std::vector<Attachment> anchor_nodes(const std::vector<SceneNode>& nodes, const std::vector<int>& joint_of_node) {
  std::vector<Attachment> anchors(nodes.size());
  std::vector<bool> done(nodes.size());
  std::vector<int> chain;
  for (int first = 0; first < static_cast<int>(nodes.size()); ++first) {
    for (int node = first; node >= 0 && !done[node]; node = nodes[node].joint.parent) chain.push_back(node);
    for (; !chain.empty(); chain.pop_back()) {
      const int node = chain.back();
      const Joint& own = nodes[node].joint;
      const Attachment above = own.parent < 0 ? Attachment{} : anchors[own.parent];
      anchors[node] = joint_of_node[node] >= 0 ? Attachment{joint_of_node[node]}
                                               : Attachment{above.joint, above.offset * to_affine(own.rest)};
      done[node] = true;
    }
  }
  return anchors;
}

std::vector<std::string> morph_curve_names(const std::vector<MorphName>& morphs) {
  std::map<std::string, int> uses;
  for (const MorphName& morph : morphs) ++uses[morph.target];
  std::vector<std::string> names;
  names.reserve(morphs.size());
  for (const auto& [owner, target, index] : morphs) {
    const std::string own = target.empty() ? std::to_string(index) : target;
    names.push_back(target.empty() || uses[target] > 1 ? fmt::format("{}.{}", owner, own) : own);
  }
  make_names_unique(names);
  return names;
}

void sort_curves(std::vector<NamedCurve>& curves) {
  std::stable_sort(curves.begin(), curves.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  const auto same_name = [](const NamedCurve& a, const NamedCurve& b) { return a.name == b.name; };
  curves.erase(std::unique(curves.begin(), curves.end(), same_name), curves.end());
}

int sorted_curve_index(const std::vector<NamedCurve>& curves, const std::string& name) {
  const auto found = std::partition_point(curves.begin(), curves.end(), [&](const auto& c) { return c.name < name; });
  return found != curves.end() && found->name == name ? static_cast<int>(found - curves.begin()) : -1;
}

}  // namespace posebake
