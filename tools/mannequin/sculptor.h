#pragma once

#include "body.h"

namespace posebake::mannequin {

// A cross-section of a shape that runs along +Y.
struct Ring {
  double y;
  double half_width;  // along X
  double half_depth;  // along Z
  double z = 0;
};

// Builds one skinned mesh, with a primitive for each material. Shapes are given in the space of the current joint.
class Sculptor {
 public:
  Sculptor(const Skeleton& skeleton, int materials);

  // The shapes that follow move with this joint, and `axes` turns them within it.
  void attach(const std::string& joint, const Quat& axes = {});

  // The same for shapes that bend along an upright chain: a vertex follows the joints nearest in height.
  void attach_to_chain(const std::vector<std::string>& joints);

  // A smooth closed surface through the rings, in rising order. `squareness` from 0 to 1 fills out the corners.
  void loft(int material, const std::vector<Ring>& rings, double squareness = 0, const Vec3& centre = {});
  void ellipsoid(int material, const Vec3& centre, const Vec3& radii, double squareness = 0);
  void box(int material, const Vec3& centre, const Vec3& size, double pitch = 0);

  Mesh finish();

 private:
  uint32_t add_vertex(Primitive& primitive, const Vec3& point) const;

  const Skeleton& skeleton_;
  std::vector<ModelJoint> rest_;
  Mesh mesh_;
  std::vector<int> chain_;
  Quat axes_;
};

}  // namespace posebake::mannequin
