#include "formats/gltf/reader/nodes.h"

#include <fmt/core.h>

#include <array>

#include "base/limits.h"
#include "base/text.h"

namespace posebake::gltf {
namespace {

bool has_shear(const Affine& matrix) {
  const Vec3 x = normalized(matrix.x), y = normalized(matrix.y), z = normalized(matrix.z);
  return std::abs(dot(x, y)) + std::abs(dot(y, z)) + std::abs(dot(z, x)) > 1e-3;
}

Transform read_rest(const Json& node, const std::string& name, const Place& place, Warnings& warnings) {
  if (node["matrix"]) {
    std::array<double, 16> numbers{};
    node["matrix"].numbers(numbers);
    const Affine matrix = affine_of(numbers.data());
    if (has_shear(matrix)) {
      warnings.push_back({"not-honoured", place,
                          fmt::format("the matrix of node \"{}\" has shear, which is left out", name),
                          "apply the transform before exporting"});
    }
    // Some exporters write an identity matrix beside the values that they mean.
    const Transform rest = decompose(matrix);
    if (rest != Transform{}) return rest;
  }
  std::array<double, 3> t{0, 0, 0}, s{1, 1, 1};
  std::array<double, 4> q{0, 0, 0, 1};
  node["translation"].numbers(t);
  node["rotation"].numbers(q);
  node["scale"].numbers(s);
  // One that is as unit as floats can be keeps its bits, so that a baked file reads back unchanged.
  const Quat rotation{q[0], q[1], q[2], q[3]};
  if (dot(rotation, rotation) == 0) {
    warnings.push_back({"damaged-data", place,
                        fmt::format("the rotation of node \"{}\" is all zeros, and is read as none", name),
                        "no rotation is [0, 0, 0, 1]; export the file again"});
  }
  const bool unit = std::abs(dot(rotation, rotation) - 1) <= 1e-6;
  return {{t[0], t[1], t[2]}, unit ? rotation : normalized(rotation), {s[0], s[1], s[2]}};
}

void refuse_cycles(const std::vector<SceneNode>& nodes, const Json& entries) {
  std::vector<int> reached_from(nodes.size(), -1);
  for (int first = 0; first < static_cast<int>(nodes.size()); ++first) {
    int node = first;
    for (; node >= 0 && reached_from[node] < 0; node = nodes[node].joint.parent) reached_from[node] = first;
    if (node < 0 || reached_from[node] != first) continue;
    entries.item(node).fail(
        fmt::format("(\"{}\") is its own ancestor: the nodes form a cycle", nodes[node].joint.name));
  }
}

// Not in the specification, but what every exporter and viewer agrees on. Extras may hold anything.
std::string morph_target_name(const Json& mesh, size_t index) {
  for (const Json& holder : {mesh, mesh["primitives"].item(0)}) {
    if (!holder["extras"].is_object()) continue;
    const Json names = holder["extras"]["targetNames"];
    if (!names.is_array() || index >= names.size() || !names.item(index).is_string()) continue;
    return valid_utf8(names.item(index).text());
  }
  return {};
}

}  // namespace

std::string name_of(const Json& object, std::string_view kind, size_t index) {
  const std::string_view name = object["name"].text();
  return name.empty() ? fmt::format("{}_{}", kind, index) : valid_utf8(name);
}

std::vector<SceneNode> read_nodes(const Document& document, Warnings& warnings) {
  const Json entries = document["nodes"];
  MemoryBudget(document.place(), "the nodes").spend(entries.size(), 2 * sizeof(SceneNode));
  std::vector<SceneNode> nodes(entries.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Json entry = entries.item(i);
    Joint& joint = nodes[i].joint;
    joint.name = name_of(entry, "node", i);
    joint.rest = read_rest(entry, joint.name, document.place(), warnings);
    for (const Json& child : entry["children"].items()) {
      int& parent = nodes[child.index_in(entries)].joint.parent;
      if (parent >= 0 && parent != static_cast<int>(i)) child.fail("names a node that has another parent");
      parent = static_cast<int>(i);
    }
  }
  refuse_cycles(nodes, entries);
  for (const Json& skin : document["skins"].items()) {
    for (const Json& joint : skin["joints"].items()) nodes[joint.index_in(entries)].role = SceneNode::Role::bone;
  }
  return nodes;
}

std::vector<NamedCurve> read_morph_curves(const Document& document, bool share_names, Nodes& nodes) {
  std::vector<MorphName> morphs;
  std::vector<NamedCurve> curves;
  std::vector<size_t> owners;
  MemoryBudget budget(document.place(), "the morph targets' names");
  for (size_t i = 0; i < nodes.all.size(); ++i) {
    const Json node = document["nodes"].item(i);
    if (!node["mesh"]) continue;
    const Json mesh = node["mesh"].follow(document["meshes"]);
    if (mesh["primitives"].size() == 0) continue;
    const Json weights = node["weights"] ? node["weights"] : mesh["weights"];
    for (size_t target = 0; target < mesh["primitives"].item(0)["targets"].size(); ++target) {
      if (curves.size() == limits::joints) {
        throw Error(document.place(), fmt::format("its morph targets are over the limit of {}", limits::joints),
                    "export one character to a file");
      }
      morphs.push_back({nodes.all[i].joint.name, morph_target_name(mesh, target), target});
      budget.spend(8, morphs.back().owner.size() + morphs.back().target.size());
      curves.push_back({{}, target < weights.size() ? weights.item(target).number() : 0});
      owners.push_back(i);
    }
  }
  const std::vector<std::string> names = morph_curve_names(morphs);
  nodes.curves.resize(nodes.all.size());
  for (size_t i = 0; i < curves.size(); ++i) {
    curves[i].name = share_names && !morphs[i].target.empty() ? morphs[i].target : names[i];
    nodes.curves[owners[i]].push_back(curves[i].name);
  }
  return curves;
}

std::vector<FileNode> file_nodes_of(const Document& document, const Nodes& nodes, const Skeleton& skeleton) {
  const Json entries = document["nodes"];
  std::vector<FileNode> result(nodes.all.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const Json entry = entries.item(i);
    FileNode& node = result[i];
    node = {valid_utf8(entry["name"].text()), nodes.all[i].joint.parent, nodes.all[i].joint.rest, nodes.joint[i]};
    node.has_mesh = static_cast<bool>(entry["mesh"]);
    node.is_skinned = node.has_mesh && entry["skin"];
    for (const std::string& curve : nodes.curves[i]) {
      node.morphs.emplace_back(morph_target_name(entry["mesh"].follow(document["meshes"]), node.morphs.size()),
                               sorted_curve_index(skeleton.curves, curve));
    }
  }
  for (int skin = static_cast<int>(document["skins"].size()) - 1; skin >= 0; --skin) {
    for (const Json& joint : document["skins"].item(skin)["joints"].items())
      result[joint.index_in(entries)].skin = skin;
  }
  return result;
}

}  // namespace posebake::gltf
