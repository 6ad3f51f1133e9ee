#pragma once

#include <deque>
#include <set>

#include "formats/gltf/writer/buffer.h"
#include "formats/scene/export.h"

// The steps of writing glTF, and what they share.
namespace posebake::gltf_out {

// The first nodes are the skeleton's joints, in its order.
struct Node {
  std::string name;
  int parent = -1;
  int mesh = -1;
  int skin = -1;
};

// A node whose mesh has morph targets, and the skeleton's curve for each; -1 where it has none.
struct MorphedNode {
  int node = 0;
  std::vector<int> curves;
};

struct Document {
  const Skeleton& skeleton;
  Place place;  // of the output

  Buffer buffer;
  std::vector<Node> nodes;
  std::vector<MorphedNode> morphed;
  JsonList meshes, skins, materials, textures, samplers, images, animations;
  std::set<std::string> extensions, required_extensions;
  std::string copyright;
  std::vector<int> uv_sets_of_material;
  std::deque<Primitive> moved_primitives;  // the buffer borrows from these
  std::vector<std::string> corrections;
  ExportReport report;
};

// In this order. Materials need a model; meshes can do without, and then only mark the joints.
void add_materials(Document& document, const Model& model);
void add_meshes(Document& document, const Model* model);
void add_animation(Document& document, const Recording& recording, const ExportOptions& options);

// The rest pose as the nodes state it: JSON has no dependable negative zero, and glTF bounds a rotation's parts.
Transform written_rest(const Joint& joint);

}  // namespace posebake::gltf_out
