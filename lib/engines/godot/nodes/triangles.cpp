#include "engines/godot/nodes/triangles.h"

#include <algorithm>
#include <cmath>

#include "engines/godot/nodes/timing.h"

namespace posebake::godot {
namespace {

Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
float inner(Spot a, Spot b) { return a.x * b.x + a.y * b.y; }
float wedge(Spot a, Spot b) { return a.x * b.y - a.y * b.x; }
float distance_between(Spot a, Spot b) { return std::sqrt(squared_distance(a, b)); }

struct Circumscribed {
  Corners corners;
  Spot centre;
  float squared_radius;

  Circumscribed(const std::vector<Spot>& spots, const Corners& of) : corners(of) {
    const Spot origin = spots[of[0]], a = spots[of[1]] - origin, b = spots[of[2]] - origin;
    const float aa = inner(a, a), bb = inner(b, b), twice_area = wedge(a, b) * 2;
    const Spot offset{(b.y * aa - a.y * bb) / twice_area, (a.x * bb - b.x * aa) / twice_area};
    centre = {offset.x + origin.x, offset.y + origin.y};
    squared_radius = inner(offset, offset);
  }
};

// Three more spots, far around the others.
void add_frame(std::vector<Spot>& spots) {
  const auto [left, right] = std::ranges::minmax(spots, {}, &Spot::x);
  const auto [low, high] = std::ranges::minmax(spots, {}, &Spot::y);
  const float width = right.x - left.x, height = high.y - low.y, size = std::max(width, height);
  const Spot middle{left.x + width * 0.5F, low.y + height * 0.5F};
  spots.insert(spots.end(), {{middle.x - size * 16, middle.y - size},
                             {middle.x, middle.y + size * 16},
                             {middle.x + size * 16, middle.y - size}});
}

bool holds(const std::array<Spot, 3>& at, Spot position) {
  const Spot a = at[0] - position, b = at[1] - position, c = at[2] - position;
  const bool side = wedge(a, b) > 0;
  return (wedge(b, c) > 0) == side && (wedge(c, a) > 0) == side;
}

std::array<float, 3> barycentric(const std::array<Spot, 3>& at, Spot position) {
  for (int corner = 0; corner < 3; ++corner) {
    if (!about(position.x, at[corner].x) || !about(position.y, at[corner].y)) continue;
    std::array<float, 3> alone{};
    alone[corner] = 1;
    return alone;
  }
  const Spot a = at[1] - at[0], b = at[2] - at[0], p = position - at[0];
  const float aa = inner(a, a), ab = inner(a, b), bb = inner(b, b), pa = inner(p, a), pb = inner(p, b);
  const float area = aa * bb - ab * ab;
  if (area == 0) return {1, 0, 0};
  const float second = (bb * pa - ab * pb) / area, third = (aa * pb - ab * pa) / area;
  return {1 - second - third, second, third};
}

Spot nearest_on_edge(Spot from, Spot to, Spot position) {
  const Spot edge = to - from;
  const float part = inner(edge, edge) < 1e-20F ? 0 : inner(edge, position - from) / inner(edge, edge);
  return part <= 0 ? from : part >= 1 ? to : Spot{from.x + edge.x * part, from.y + edge.y * part};
}

}  // namespace

float squared_distance(Spot a, Spot b) { return inner(a - b, a - b); }

// Bowyer and Watson's: each spot in turn clears the triangles whose circles hold it, and joins the rim of that hole.
std::vector<Corners> delaunay_triangles(std::vector<Spot> spots) {
  const int count = static_cast<int>(spots.size());
  if (count < 3) return {};
  add_frame(spots);
  std::vector<Circumscribed> mesh{{spots, {count, count + 1, count + 2}}};
  for (int spot = 0; spot < count; ++spot) {
    std::vector<std::pair<int, int>> rim;
    for (auto each = mesh.end(); each != mesh.begin();) {
      --each;
      if (!(squared_distance(spots[spot], each->centre) < each->squared_radius)) continue;
      for (int side = 0; side < 3; ++side) {
        const std::pair<int, int> edge = std::minmax(each->corners[side], each->corners[(side + 1) % 3]);
        if (std::erase(rim, edge) == 0) rim.push_back(edge);
      }
      each = mesh.erase(each);
    }
    for (const auto& [one, other] : rim) mesh.emplace_back(spots, Corners{one, other, spot});
  }
  std::vector<Corners> triangles;
  for (Circumscribed& each : mesh) {
    std::ranges::sort(each.corners);
    if (each.corners[2] < count) triangles.push_back(each.corners);
  }
  return triangles;
}

CornerWeights weigh_corners(const std::vector<Spot>& spots, const std::vector<Corners>& triangles, Spot position) {
  for (const Corners& corners : triangles) {
    const std::array at{spots[corners[0]], spots[corners[1]], spots[corners[2]]};
    if (holds(at, position)) return {corners, barycentric(at, position)};
  }
  CornerWeights best;
  float least = 0;
  for (const Corners& corners : triangles) {
    for (int side = 0; side < 3; ++side) {
      const Spot from = spots[corners[side]], to = spots[corners[(side + 1) % 3]];
      const Spot nearest = nearest_on_edge(from, to, position);
      const float gap = distance_between(nearest, position), span = distance_between(from, to);
      if (best.corners[0] >= 0 && !(gap < least)) continue;
      least = gap;
      best = {corners};
      const float part = span == 0 ? 0 : distance_between(from, nearest) / span;
      best.weights[side] = 1 - part;
      best.weights[(side + 1) % 3] = part;
    }
  }
  return best;
}

}  // namespace posebake::godot
