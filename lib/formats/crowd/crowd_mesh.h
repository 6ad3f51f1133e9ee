#pragma once

#include <span>

#include "rig/model.h"
#include "rig/skeleton.h"

namespace posebake::crowd {

// A whole character as primitives that share one list of bones, so that one row of matrices poses it. A rigid mesh is
// skinned to a single bone, and a bone whose joint is -1 stays where it is.
struct CrowdMesh {
  CrowdMesh(const Model& model, const Skeleton& skeleton);

  std::vector<Bone> bones;               // only those that some vertex follows, by joint
  std::vector<Primitive> primitives;     // all with normals
  std::vector<std::vector<int>> curves;  // for each target of each primitive, the skeleton's curve or -1

  size_t vertex_count() const;

  // For each bone, from its vertices' own space to model space.
  std::vector<Affine> matrices(const Skeleton& skeleton, std::span<const Transform> pose) const;

  struct Vertex {
    Vec3 position, normal;
  };

  // Those of all primitives, in order, with the morph targets applied and not yet skinned.
  std::vector<Vertex> morphed(std::span<const double> curve_values) const;
  std::vector<Vertex> skinned(std::span<const double> curve_values, std::span<const Affine> bone_matrices) const;
};

}  // namespace posebake::crowd
