#include "graph/nodes/blend_space/sample_map.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <tuple>

namespace posebake {
namespace {

double squared_distance(const Point& a, const Point& b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

// Nearest to the centre first, then by place, so that the order in which samples are listed decides nothing.
std::vector<int> rank_by_centrality(const std::vector<SampleMap::Site>& sites) {
  const auto key = [&](int site) {
    const Point& at = sites[site].at;
    return std::tuple(std::round(squared_distance(at, {0.5, 0.5}) * 1e9), at[0], at[1]);
  };
  std::vector<int> order(sites.size()), ranks(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return key(a) < key(b); });
  for (size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = static_cast<int>(rank);
  return ranks;
}

}  // namespace

SampleMap::SampleMap(const std::vector<Site>& sites, std::array<bool, 2> wraps) : sites_(sites) {
  // A repeat keeps its site's rank, so that a cell across the seam is cut alike from both sides.
  std::vector<int> ranks = rank_by_centrality(sites);
  for (int axis = 0; axis < 2; ++axis) {
    for (size_t i = 0, count = wraps[axis] ? sites_.size() : 0; i < count; ++i) {
      for (const double shift : {-1.0, 1.0}) {
        Site repeat = sites_[i];
        repeat.at[axis] += shift;
        sites_.push_back(repeat);
        ranks.push_back(int{ranks[i]});
      }
    }
  }
  std::vector<Point> points;
  points.reserve(sites_.size());
  for (const Site& site : sites_) points.push_back(site.at);
  triangles_ = triangulate(points, ranks);
  find_edges();
  for (Triangle& corners : triangles_) {
    std::sort(corners.begin(), corners.end(),
              [&](int i, int j) { return std::pair(sites_[i].sample, i) < std::pair(sites_[j].sample, j); });
    const auto [a, b, c] = corners;
    const std::array samples{sites_[a].sample, sites_[b].sample, sites_[c].sample};
    const Point& o = points[a];
    const double ux = points[b][0] - o[0], uy = points[b][1] - o[1], vx = points[c][0] - o[0], vy = points[c][1] - o[1];
    const double area = ux * vy - uy * vx;
    barycentrics_.push_back({o,
                             {vy / area, -vx / area},
                             {-uy / area, ux / area},
                             samples,
                             samples[0] != samples[1] && samples[1] != samples[2]});
  }
}

void SampleMap::find_edges() {
  std::set<std::array<int, 2>> directed;
  std::vector<bool> covered(sites_.size());
  for (const Triangle& triangle : triangles_) {
    for (int i = 0; i < 3; ++i) {
      directed.insert({triangle[i], triangle[(i + 1) % 3]});
      covered[triangle[i]] = true;
    }
  }
  for (const auto& [a, b] : directed) {
    if (!directed.contains({b, a})) edges_.push_back({a, b});
  }
  // Sites in no triangle lie on a line, and are joined to their neighbours along it.
  Point extent{};
  for (const Site& site : sites_) {
    for (int axis = 0; axis < 2; ++axis)
      extent[axis] = std::max(extent[axis], std::abs(site.at[axis] - sites_[0].at[axis]));
  }
  const int along = extent[1] > extent[0] ? 1 : 0;
  std::vector<int> order(sites_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return sites_[a].at[along] < sites_[b].at[along]; });
  for (size_t i = 1; i < order.size(); ++i) {
    if (!covered[order[i - 1]] || !covered[order[i]]) edges_.push_back({order[i - 1], order[i]});
  }
}

void SampleMap::set_weights(const Triangle& corners, std::array<double, 3> parts,
                            std::vector<SampleWeight>& weights) const {
  weights.clear();
  bool exact = true;
  for (int i = 0; i < 3; ++i) {
    exact = exact && (parts[i] > negligible_weight || parts[i] == 0);
    if (parts[i] <= negligible_weight) continue;
    const int sample = sites_[corners[i]].sample;
    size_t at = weights.size();
    while (at > 0 && weights[at - 1].sample > sample) --at;
    if (at > 0 && weights[at - 1].sample == sample) {
      weights[at - 1].weight += parts[i];
    } else {
      weights.insert(weights.begin() + static_cast<std::ptrdiff_t>(at), {sample, parts[i]});
    }
  }
  if (exact && weights.size() > 1) return;
  double sum = 0;
  for (const SampleWeight& each : weights) sum += each.weight;
  for (SampleWeight& each : weights) each.weight /= sum;
}

bool SampleMap::weigh_inside(const Point& at, int triangle, std::vector<SampleWeight>& weights) const {
  const std::array<double, 3> parts = barycentrics_[triangle].parts(at);
  if (std::min({parts[0], parts[1], parts[2]}) < -negligible_weight) return false;
  set_weights(triangles_[triangle], parts, weights);
  return true;
}

// Along a line the edges are in order, and only one can be nearest.
std::span<const std::array<int, 2>> SampleMap::edges_near(const Point& at) const {
  if (!triangles_.empty() || edges_.empty()) return edges_;
  const Point &first = sites_[edges_.front()[0]].at, &last = sites_[edges_.back()[1]].at;
  const auto is_passed = [&](const std::array<int, 2>& edge) {
    const Point& end = sites_[edge[1]].at;
    return (at[0] - end[0]) * (last[0] - first[0]) + (at[1] - end[1]) * (last[1] - first[1]) > 0;
  };
  return {std::partition_point(edges_.begin(), edges_.end() - 1, is_passed), 1};
}

void SampleMap::weigh_on_edges(const Point& at, std::vector<SampleWeight>& weights) const {
  Triangle corners{};
  double nearest = std::numeric_limits<double>::infinity(), part = 0;
  for (const auto& [from, to] : edges_near(at)) {
    const Point &a = sites_[from].at, &b = sites_[to].at;
    const double dx = b[0] - a[0], dy = b[1] - a[1];
    const double t = std::clamp(((at[0] - a[0]) * dx + (at[1] - a[1]) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
    const double distance = squared_distance(at, {a[0] + dx * t, a[1] + dy * t});
    if (distance >= nearest) continue;
    nearest = distance;
    corners = {from, to, to};
    part = t;
  }
  set_weights(corners, {1 - part, part, 0}, weights);
}

void SampleMap::search(const Point& at, int& hint, std::vector<SampleWeight>& weights) const {
  const int count = static_cast<int>(triangles_.size());
  if (count > 0 && weigh_inside(at, hint, weights)) return;
  for (int triangle = 0; triangle < count; ++triangle) {
    if (!weigh_inside(at, triangle, weights)) continue;
    hint = triangle;
    return;
  }
  weigh_on_edges(at, weights);
}

}  // namespace posebake
