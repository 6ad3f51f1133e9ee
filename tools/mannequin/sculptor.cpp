#include "sculptor.h"

#include <algorithm>

namespace posebake::mannequin {
namespace {

void append(std::vector<float>& values, const Vec3& v) {
  for (int axis = 0; axis < 3; ++axis) values.push_back(static_cast<float>(v[axis]));
}

void add_quad(Primitive& primitive, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  primitive.indices.insert(primitive.indices.end(), {a, b, c, a, c, d});
}

// Triangles that share a vertex are shaded as one smooth surface.
void add_normals(Primitive& primitive) {
  const auto position = [&](size_t corner) {
    const float* xyz = &primitive.positions[primitive.indices[corner] * size_t{3}];
    return Vec3{xyz[0], xyz[1], xyz[2]};
  };
  std::vector<Vec3> sums(primitive.vertex_count());
  for (size_t corner = 0; corner < primitive.indices.size(); ++corner) {
    const size_t first = corner - corner % 3;
    Vec3& sum = sums[primitive.indices[corner]];
    sum = sum + cross(position(first + 1) - position(first), position(first + 2) - position(first));
  }
  for (const Vec3& sum : sums) append(primitive.normals, normalized(sum));
}

}  // namespace

Sculptor::Sculptor(const Skeleton& skeleton, int materials)
    : skeleton_(skeleton), rest_(to_model_space(skeleton, skeleton.rest_pose())) {
  mesh_.name = "mannequin";
  for (int joint = 0; joint < skeleton.size(); ++joint) mesh_.bones.push_back({joint, inverse(rest_[joint].matrix)});
  for (int material = 0; material < materials; ++material) {
    mesh_.primitives.push_back({.influences = 4, .material = material});
  }
}

void Sculptor::attach(const std::string& joint, const Quat& axes) {
  attach_to_chain({joint});
  axes_ = axes;
}

void Sculptor::attach_to_chain(const std::vector<std::string>& joints) {
  chain_.clear();
  for (const std::string& joint : joints) chain_.push_back(skeleton_.find_joint(joint));
  axes_ = {};
}

uint32_t Sculptor::add_vertex(Primitive& primitive, const Vec3& point) const {
  const Vec3 position = rest_[chain_[0]].matrix.point(rotate(axes_, point));
  append(primitive.positions, position);

  // Each joint takes over from the one below it across a band round its own height.
  constexpr double band = 0.12;
  int below = chain_[0], above = chain_[0];
  float share = 1;
  for (size_t link = 1; link < chain_.size(); ++link) {
    const double progress = (position.y - rest_[chain_[link]].position().y) / band + 0.5;
    if (progress <= 0) break;
    below = chain_[link - 1];
    above = chain_[link];
    share = static_cast<float>(std::ceil(std::min(progress, 1.0) * 64) / 64);
  }
  primitive.bones.insert(primitive.bones.end(), {static_cast<uint16_t>(above), static_cast<uint16_t>(below), 0, 0});
  primitive.weights.insert(primitive.weights.end(), {share, 1 - share, 0, 0});
  return static_cast<uint32_t>(primitive.vertex_count() - 1);
}

void Sculptor::loft(int material, const std::vector<Ring>& rings, double squareness, const Vec3& centre) {
  Primitive& primitive = mesh_.primitives[material];
  double widest = 0;
  for (const Ring& ring : rings) widest = std::max({widest, ring.half_width, ring.half_depth});
  const uint32_t sides = widest > 0.085 ? 20 : widest > 0.03 ? 12 : 8;
  const auto first = static_cast<uint32_t>(primitive.vertex_count());
  for (const Ring& ring : rings) {
    for (uint32_t side = 0; side < sides; ++side) {
      const auto [x, z] = math::sin_cos(360.0 * side / sides);
      const double bulge = 1 + squareness * (1 / std::sqrt(std::sqrt(x * x * x * x + z * z * z * z)) - 1);
      add_vertex(primitive, centre + Vec3{ring.half_width * x * bulge, ring.y, ring.z + ring.half_depth * z * bulge});
    }
  }
  const uint32_t bottom = add_vertex(primitive, centre + Vec3{0, rings.front().y, rings.front().z});
  const uint32_t top = add_vertex(primitive, centre + Vec3{0, rings.back().y, rings.back().z});
  const uint32_t last = bottom - sides;
  for (uint32_t side = 0; side < sides; ++side) {
    const uint32_t next = (side + 1) % sides;
    for (uint32_t ring = first; ring < last; ring += sides) {
      add_quad(primitive, ring + side, ring + next, ring + sides + next, ring + sides + side);
    }
    primitive.indices.insert(primitive.indices.end(),
                             {bottom, first + next, first + side, top, last + side, last + next});
  }
}

void Sculptor::ellipsoid(int material, const Vec3& centre, const Vec3& radii, double squareness) {
  std::vector<Ring> rings;
  for (const double latitude : {-75, -45, -15, 15, 45, 75}) {
    const auto [height, girth] = math::sin_cos(latitude);
    const double filled = girth + squareness * (std::sqrt(girth) - girth);
    rings.push_back({radii.y * height, radii.x * filled, radii.z * filled});
  }
  loft(material, rings, squareness, centre);
}

void Sculptor::box(int material, const Vec3& centre, const Vec3& size, double pitch) {
  Primitive& primitive = mesh_.primitives[material];
  for (int face = 0; face < 6; ++face) {
    const double sign = face < 3 ? 1 : -1;
    const auto corner = [&](double u, double v) {
      Vec3 point;
      point[face % 3] = sign;
      point[(face + 1) % 3] = u * sign;
      point[(face + 2) % 3] = v;
      return add_vertex(primitive, centre + rotate(turn(pitch, 0), scaled(point, size / 2)));
    };
    const std::array<uint32_t, 4> corners{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
    add_quad(primitive, corners[0], corners[1], corners[2], corners[3]);
  }
}

Mesh Sculptor::finish() {
  for (Primitive& primitive : mesh_.primitives) add_normals(primitive);
  return std::move(mesh_);
}

}  // namespace posebake::mannequin
