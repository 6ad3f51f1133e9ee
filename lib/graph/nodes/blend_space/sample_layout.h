#pragma once

#include <optional>

#include "graph/load/builder.h"
#include "graph/nodes/blend_space/gradient_bands.h"
#include "graph/nodes/blend_space/sample_map.h"

namespace posebake {

struct Axis {
  Expression value;
  Place place;
  double least = 0;
  double most = 0;
  bool wraps = false;
  double smoothing = 0;
  double inverse_range = 1;

  // Clamped to the range, or wrapped into it.
  double bounded(double x) const {
    if (x >= least && x < most) return x;
    return wraps ? x - (most - least) * math::floor((x - least) / (most - least)) : x < least ? least : most;
  }

  // As a SampleMap has it.
  double scaled(double x) const { return (x - least) * inverse_range; }
};

struct Sample {
  const GraphClip* clip;  // or else a `pose`
  std::string label;      // the clip's or the pose's name, made unique
  Place place;
  std::array<std::optional<double>, 2> at;  // none stands for `all`
  const Node* pose = nullptr;
  int source = 0;  // its index among its node's clips, or among its children
};

// A blend space's axes and samples.
struct SampleLayout {
  static const Keys axis_keys;
  static const Keys sample_keys;

  explicit SampleLayout(NodeLoader& from);

  // As SampleMap::weigh.
  void weigh(const Point& at, int& hint, std::vector<SampleWeight>& weights) const {
    if (bands) return bands->weigh(is_directional_ ? as_direction(at) : at, weights);
    map.weigh(at, hint, weights);
  }

  SpacePlot plot() const;

  std::vector<Axis> axes;
  std::vector<Sample> samples;
  SampleMap map;
  std::optional<GradientBands> bands;  // if these give the weights, and not the map's triangles

 private:
  void read_weighting(const Value& word, const std::vector<SampleMap::Site>& sites);

  // From a place of the map to a vector in the axes' own units.
  Point as_direction(const Point& at) const;

  bool is_directional_ = false;
};

}  // namespace posebake
