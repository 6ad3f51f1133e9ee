#pragma once

#include <optional>

#include "graph/builder.h"
#include "graph/sample_map.h"

namespace posebake {

struct Axis {
  Expression value;
  Place place;
  double least = 0;
  double most = 0;
  bool wraps = false;
  double smoothing = 0;

  // Clamped to the range, or wrapped into it.
  double bounded(double x) const {
    if (x >= least && x < most) return x;
    return wraps ? x - (most - least) * math::floor((x - least) / (most - least)) : x < least ? least : most;
  }

  // As a SampleMap has it, and back.
  double scaled(double x) const { return most > least ? (x - least) / (most - least) : x - least; }
  double unscaled(double part) const { return least + part * (most > least ? most - least : 1); }
};

struct Sample {
  const GraphClip* clip;
  std::string label;  // the clip's name, made unique
  Place place;
  std::array<std::optional<double>, 2> at;  // none stands for `all`
};

// A blend space's axes and samples.
struct SampleLayout {
  static const Keys axis_keys;
  static const Keys sample_keys;

  explicit SampleLayout(NodeLoader& from);

  std::vector<Axis> axes;
  std::vector<Sample> samples;
  SampleMap map;
};

}  // namespace posebake
