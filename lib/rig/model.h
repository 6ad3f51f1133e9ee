#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "math/transform.h"

// What a character looks like. Posing never reads it; it only travels from the skeleton file into outputs.
namespace posebake {

struct Image {
  std::string name;
  std::string mime_type;
  std::string bytes;  // the encoded file
};

struct Material {
  std::string name;
  std::array<float, 4> base_colour{1, 1, 1, 1};
  int base_colour_image = -1;

  // The whole material as glTF JSON if it came from glTF. Its texture indices refer to Model::gltf_textures.
  std::string gltf;
};

// Offsets from the primitive's own positions and normals. Normals may be missing.
struct MorphTarget {
  std::vector<float> positions;
  std::vector<float> normals;
};

// Indexed triangles, counter-clockwise. Attributes other than positions may be empty.
struct Primitive {
  std::vector<float> positions;         // 3 a vertex
  std::vector<float> normals;           // 3, unit length
  std::vector<float> tangents;          // 4
  std::vector<std::vector<float>> uvs;  // 2 a vertex in each set, origin at the top left as in glTF
  std::vector<float> colours;           // 4
  int influences = 0;                   // a vertex: 0 or a multiple of 4
  std::vector<uint16_t> bones;          // into Mesh::bones
  std::vector<float> weights;           // summing to 1 for each vertex
  std::vector<uint32_t> indices;
  std::vector<MorphTarget> targets;  // one for each of Mesh::morph_curves
  int material = -1;

  size_t vertex_count() const { return positions.size() / 3; }
};

struct Bone {
  int joint = 0;
  Affine inverse_bind;  // a skinned vertex is at the weighted sum of joint_matrix * inverse_bind * position
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
  std::vector<Bone> bones;  // empty for a rigid mesh

  // A rigid mesh is at joint_matrix * offset, or at `offset` in model space if `joint` is -1.
  int joint = -1;
  Affine offset;

  std::vector<std::string> morph_curves;  // the skeleton's curve that weighs each target
};

struct Model {
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Image> images;

  // glTF's own JSON arrays, for Material::gltf. A texture's `source` is an index into `images`.
  std::string gltf_textures;
  std::string gltf_samplers;
};

}  // namespace posebake
