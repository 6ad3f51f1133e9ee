#pragma once

#include <array>
#include <vector>

// The geometry of a BlendSpace2D. It is in floats, and breaks ties as Godot does: a square of points has two Delaunay
// triangulations, and a point on an edge lies in two triangles, whose third corners play even with no weight.
namespace posebake::godot {

struct Spot {
  float x = 0, y = 0;
};

using Corners = std::array<int, 3>;  // in rising order

std::vector<Corners> delaunay_triangles(std::vector<Spot> spots);

struct CornerWeights {
  Corners corners{-1, -1, -1};
  std::array<float, 3> weights{};
};

// In the first triangle that holds the position, or else on the nearest edge.
CornerWeights weigh_corners(const std::vector<Spot>& spots, const std::vector<Corners>& triangles, Spot position);

float squared_distance(Spot a, Spot b);

}  // namespace posebake::godot
