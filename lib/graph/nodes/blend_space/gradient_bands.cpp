#include "graph/nodes/blend_space/gradient_bands.h"

#include <algorithm>
#include <cmath>

#include "math/functions.h"

namespace posebake {
namespace {

// What is left at the end of `offset`, of a weight that falls from 1 to 0 along `way`.
double band_along(const Point& way, const Point& offset) {
  const double squared = way[0] * way[0] + way[1] * way[1];
  return squared > 0 ? 1 - (offset[0] * way[0] + offset[1] * way[1]) / squared : 1;
}

double signed_turn(double from, double to) { return math::radians(math::normalize_angle(to - from)); }

}  // namespace

GradientBands::GradientBands(Kind kind, std::vector<SampleMap::Site> sites) : kind_(kind), sites_(std::move(sites)) {
  std::stable_sort(sites_.begin(), sites_.end(), [](const auto& a, const auto& b) { return a.sample < b.sample; });
  polars_.reserve(sites_.size());
  for (const SampleMap::Site& site : sites_) polars_.push_back(polar_of(site.at));
}

GradientBands::Polar GradientBands::polar_of(const Point& at) {
  return {std::sqrt(at[0] * at[0] + at[1] * at[1]), math::atan2(at[1], at[0])};
}

double GradientBands::cartesian_band(size_t own, size_t other, const Point& at) const {
  const Point &from = sites_[own].at, &to = sites_[other].at;
  return band_along({to[0] - from[0], to[1] - from[1]}, {at[0] - from[0], at[1] - from[1]});
}

double GradientBands::directional_band(size_t own, size_t other, const Polar& at) const {
  const Polar &from = polars_[own], &to = polars_[other];
  const double mean = (from.length + to.length) / 2;
  if (mean == 0) return 1;
  // The origin has no direction, so it borrows one.
  double way = 0, offset = 0;
  if (from.length == 0) {
    way = at.length == 0 ? 0 : signed_turn(to.angle, at.angle);
  } else if (to.length == 0) {
    way = offset = at.length == 0 ? 0 : signed_turn(from.angle, at.angle);
  } else {
    way = 2 * signed_turn(from.angle, to.angle);
    offset = at.length == 0 ? way : 2 * signed_turn(from.angle, at.angle);
    // Opposite sites are as far apart either way round.
    if (std::abs(way) > 2 * math::pi - 1e-6) {
      way = std::abs(way);
      offset = std::abs(offset);
    }
  }
  return band_along({(to.length - from.length) / mean, way}, {(at.length - from.length) / mean, offset});
}

void GradientBands::weigh(const Point& at, std::vector<SampleWeight>& weights) const {
  constexpr double rounding = 1e-9;
  const Polar polar = kind_ == Kind::directional ? polar_of(at) : Polar{};
  weights.clear();
  double sum = 0, brightest = -1e300;
  size_t fallback = 0;
  for (size_t own = 0; own < sites_.size(); ++own) {
    double share = sites_.size() == 1 ? 1 : 1e300;
    // Once any site has weight, one that has none need not be followed further.
    for (size_t other = 0; other < sites_.size() && (share > rounding || share > brightest); ++other) {
      if (other == own) continue;
      share = std::min(share,
                       kind_ == Kind::cartesian ? cartesian_band(own, other, at) : directional_band(own, other, polar));
    }
    if (share > brightest) {
      brightest = share;
      fallback = own;
    }
    if (share <= rounding) continue;
    if (weights.empty() || weights.back().sample != sites_[own].sample) weights.push_back({sites_[own].sample, 0});
    weights.back().weight += share;
    sum += share;
  }
  for (SampleWeight& each : weights) each.weight /= sum;
  if (weights.empty()) weights.push_back({sites_[fallback].sample, 1});
}

}  // namespace posebake
