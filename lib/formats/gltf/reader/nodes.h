#pragma once

#include "formats/gltf/reader/document.h"
#include "formats/scene/hierarchy.h"
#include "formats/scene/scene.h"

namespace posebake::gltf {

// The document's nodes, and what they became in the skeleton. Each vector has an entry for each node.
struct Nodes {
  std::vector<SceneNode> all;
  std::vector<int> joint;                        // or -1
  std::vector<std::vector<std::string>> curves;  // one for each morph target of its mesh
};

// Names, parents and rest poses, with skin joints marked as bones. Throws an Error unless the nodes form trees.
std::vector<SceneNode> read_nodes(const Document& document, Warnings& warnings);

// Fills `nodes.curves` and returns those curves, unsorted. With `share_names`, equal names on two meshes are one curve.
std::vector<NamedCurve> read_morph_curves(const Document& document, bool share_names, Nodes& nodes);

std::vector<FileNode> file_nodes_of(const Document& document, const Nodes& nodes, const Skeleton& skeleton);

// An object's "name" as valid UTF-8, or KIND_INDEX if it has none.
std::string name_of(const Json& object, std::string_view kind, size_t index);

// From the sixteen numbers of a column-major matrix.
template <class Number>
Affine affine_of(const Number* m) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

}  // namespace posebake::gltf
