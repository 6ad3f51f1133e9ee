#pragma once

#include <cmath>

#include "graph/triangulation.h"

namespace posebake {

struct SampleWeight {
  int sample;
  double weight;
  double time = 0;
};

// From a place in a blend space to the weights of its samples. Places are scaled so that each axis's range is 0 to 1;
// with one axis, the second number is 0.
class SampleMap {
 public:
  struct Site {
    Point at;
    int sample;
  };

  SampleMap() = default;

  // On an axis that wraps, the sites are repeated one range to each side.
  SampleMap(const std::vector<Site>& sites, std::array<bool, 2> wraps);

  // In order of sample; all above 0, and summing to 1. `hint` is the triangle to try first, and is updated.
  void weigh(const Point& at, int& hint, std::vector<SampleWeight>& weights) const;

  const std::vector<Site>& sites() const { return sites_; }
  const std::vector<Triangle>& triangles() const { return triangles_; }

  // The hull's edges; if the sites are collinear, the steps along their line.
  const std::vector<std::array<int, 2>>& edges() const { return edges_; }

 private:
  // The second and third corners' weights, as linear functions of the offset from the first corner.
  struct Barycentric {
    Point origin, second, third;
  };

  void find_edges();
  bool weigh_inside(const Point& at, int triangle, std::vector<SampleWeight>& weights) const;
  void weigh_on_edges(const Point& at, std::vector<SampleWeight>& weights) const;
  void set_weights(const Triangle& corners, std::array<double, 3> parts, std::vector<SampleWeight>& weights) const;

  std::vector<Site> sites_;
  std::vector<Triangle> triangles_;
  std::vector<Barycentric> barycentrics_;
  std::vector<std::array<int, 2>> edges_;
};

// Two places this close, as a part of the ranges, are one.
constexpr double same_place = 1e-7;

inline bool is_same_place(const Point& a, const Point& b) {
  return std::abs(a[0] - b[0]) <= same_place && std::abs(a[1] - b[1]) <= same_place;
}

}  // namespace posebake
