#pragma once

#include <vector>

#include "graph/nodes/blend_space/sample_map.h"

namespace posebake {

// Rune Skovbo Johansen's weights for samples in a plane. Each other sample dims a sample linearly along the way to it;
// the dimmest of those bands is the sample's share. Places are in the axes' own units.
class GradientBands {
 public:
  // `directional` measures the way as a change of length and of angle about the origin.
  enum class Kind { cartesian, directional };

  // Sites at one place do not dim each other. A sample may have several sites.
  GradientBands(Kind kind, std::vector<SampleMap::Site> sites);

  // In order of sample; all above 0, and summing to 1. There must be a site.
  void weigh(const Point& at, std::vector<SampleWeight>& weights) const;

 private:
  struct Polar {
    double length, angle;
  };

  static Polar polar_of(const Point& at);
  double cartesian_band(size_t own, size_t other, const Point& at) const;
  double directional_band(size_t own, size_t other, const Polar& at) const;

  Kind kind_;
  std::vector<SampleMap::Site> sites_;  // in order of sample
  std::vector<Polar> polars_;
};

}  // namespace posebake
