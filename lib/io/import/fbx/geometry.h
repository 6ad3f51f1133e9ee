#pragma once

#include "io/import/fbx/document.h"
#include "math/transform.h"
#include "rig/model.h"

// FBX keeps a mesh as shared points and polygons whose corners carry the other attributes.
namespace posebake::fbx {

// The triangles of one material. Primitive::material is the slot among the node's materials.
struct Surface {
  Primitive primitive;
  std::vector<uint32_t> points;  // for each vertex the point that it came from, which skins and shapes refer to
};

struct Geometry {
  size_t point_count = 0;
  std::vector<Surface> surfaces;
};

// Positions and normals are moved by `transform`.
Geometry read_geometry(const Document& document, const Object& geometry, const Affine& transform);

// A blend shape's offsets for each point, moved by `transform`. No shape gives zeros.
std::vector<Vec3> read_shape(const Document& document, const Record* shape, size_t point_count,
                             const Affine& transform);

void append(std::vector<float>& floats, const Vec3& v);

}  // namespace posebake::fbx
