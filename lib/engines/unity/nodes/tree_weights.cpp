#include "engines/unity/nodes/tree_weights.h"

#include <algorithm>
#include <cmath>

#include "math/functions.h"

namespace posebake::unity {
namespace {

using Site = SampleMap::Site;

double cross_of(const Point& a, const Point& b) { return a[0] * b[1] - a[1] * b[0]; }
double dot_of(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1]; }

// One of the two children that a direction lies between, and how much of it the input has.
struct Side {
  const Site* site = nullptr;
  double degrees = 360;
  double share = 0;
};

// Leaves the shares at 0 if the input does not lie between two children.
void solve_sides(const Point& at, Side& left, Side& right) {
  constexpr double same_direction = 1e-7, opposite = 180 - 1e-4;
  Side& nearer = left.degrees <= right.degrees ? left : right;
  if (nearer.site != nullptr && nearer.degrees < same_direction) {
    nearer.share = dot_of(at, nearer.site->at) / dot_of(nearer.site->at, nearer.site->at);
  } else if (left.site != nullptr && right.site != nullptr && left.degrees + right.degrees < opposite) {
    const double area = cross_of(left.site->at, right.site->at);
    left.share = cross_of(at, right.site->at) / area;
    right.share = cross_of(left.site->at, at) / area;
  }
}

}  // namespace

void weigh_by_threshold(std::span<const Site> sites, double at, std::vector<SampleWeight>& weights) {
  const auto above = std::partition_point(sites.begin(), sites.end(), [&](const Site& s) { return s.at[0] <= at; });
  if (above == sites.begin() || above == sites.end()) {
    weights.assign(1, {above == sites.begin() ? sites.front().sample : sites.back().sample, 1});
    return;
  }
  const Site& below = *std::prev(above);
  const double share = (at - below.at[0]) / (above->at[0] - below.at[0]);
  weights.clear();
  if (share < 1) weights.push_back({below.sample, 1 - share});
  if (share > 0) weights.push_back({above->sample, share});
}

void weigh_simple_directional(std::span<const Site> sites, const Point& at, std::vector<SampleWeight>& weights) {
  const Site* centre = nullptr;
  Side left, right;
  for (const Site& site : sites) {
    if (dot_of(site.at, site.at) == 0) {
      if (centre == nullptr) centre = &site;
    } else if (at != Point{}) {
      const double angle = math::atan2(cross_of(at, site.at), dot_of(at, site.at));
      Side& side = angle >= 0 ? left : right;
      if (std::abs(angle) < side.degrees) side = {&site, std::abs(angle)};
    }
  }
  solve_sides(at, left, right);
  const double sum = left.share + right.share, in_centre = std::max(1 - sum, 0.0);
  weights.clear();
  for (const Site& site : sites) {
    double weight = (&site == left.site ? left.share : &site == right.site ? right.share : 0) / std::max(sum, 1.0);
    if (centre == nullptr) weight += in_centre / static_cast<double>(sites.size());
    if (&site == centre) weight = in_centre;
    if (weight > 0) weights.push_back({site.sample, weight});
  }
}

}  // namespace posebake::unity
