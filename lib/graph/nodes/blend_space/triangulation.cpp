#include "graph/nodes/blend_space/triangulation.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>

namespace posebake {
namespace {

// Sweeps the points into any triangulation, then flips edges until it is Delaunay's.
class Triangulator {
 public:
  Triangulator(const std::vector<Point>& points, const std::vector<int>& ranks) : points_(points), ranks_(ranks) {
    double reach = 1;
    for (const Point& p : points) reach = std::max({reach, std::abs(p[0]), std::abs(p[1])});
    const double scale = (1 << 29) / reach;
    for (const Point& p : points) grid_.push_back({std::llround(p[0] * scale), std::llround(p[1] * scale)});
  }

  std::vector<Triangle> run() {
    sweep();
    flip();
    std::vector<Triangle> triangles;
    for (const auto& [edge, apex] : apexes_) {
      const Triangle triangle{edge.first, edge.second, apex};
      if (edge.first < std::min(edge.second, apex) && !is_sliver(triangle)) triangles.push_back(triangle);
    }
    return triangles;
  }

 private:
  using Edge = std::pair<int, int>;

  // On an integer grid, so that the answers never contradict each other.
  int64_t turn(int a, int b, int c) const {
    const auto &p = grid_[a], &q = grid_[b], &r = grid_[c];
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
  }

  void add(int a, int b, int c) {
    apexes_[{a, b}] = c;
    apexes_[{b, c}] = a;
    apexes_[{c, a}] = b;
  }

  void sweep() {
    std::vector<int> order(points_.size()), lower, upper;
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return grid_[a] < grid_[b]; });
    for (const int point : order) {
      if (!lower.empty() && grid_[lower.back()] == grid_[point]) continue;
      for (; lower.size() > 1 && turn(lower.end()[-2], lower.back(), point) < 0; lower.pop_back()) {
        add(lower.back(), lower.end()[-2], point);
      }
      for (; upper.size() > 1 && turn(upper.end()[-2], upper.back(), point) > 0; upper.pop_back()) {
        add(upper.end()[-2], upper.back(), point);
      }
      lower.push_back(point);
      upper.push_back(point);
    }
  }

  // The cosine and the sine of the angle at `apex`.
  Point angle_at(int apex, int a, int b) const {
    const Point& o = points_[apex];
    const double ux = points_[a][0] - o[0], uy = points_[a][1] - o[1], vx = points_[b][0] - o[0],
                 vy = points_[b][1] - o[1];
    const double lengths = std::sqrt((ux * ux + uy * uy) * (vx * vx + vy * vy));
    return {(ux * vx + uy * vy) / lengths, std::abs(ux * vy - uy * vx) / lengths};
  }

  // An edge is wrong if the two angles that face it add up to more than half a turn.
  bool should_flip(int a, int b, int left, int right) const {
    constexpr double tie = 1e-9;
    if (turn(left, right, b) <= 0 || turn(right, left, a) <= 0) return false;
    const Point one = angle_at(left, a, b), other = angle_at(right, a, b);
    const double sine_of_sum = one[1] * other[0] + one[0] * other[1];
    if (std::abs(sine_of_sum) > tie) return sine_of_sum < 0;
    if (std::abs(one[0] + other[0]) > 1) return one[0] < 0;
    return std::min(ranks_[left], ranks_[right]) < std::min(ranks_[a], ranks_[b]);
  }

  void flip() {
    std::vector<Edge> doubtful;
    doubtful.reserve(apexes_.size());
    for (const auto& entry : apexes_) doubtful.push_back(entry.first);
    // Exact arithmetic would end by itself within this many; near-ties might not.
    size_t flips_left = points_.size() * points_.size();
    while (!doubtful.empty() && flips_left > 0) {
      const auto [a, b] = doubtful.back();
      doubtful.pop_back();
      const auto one = apexes_.find({a, b}), other = apexes_.find({b, a});
      if (one == apexes_.end() || other == apexes_.end()) continue;
      const int left = one->second, right = other->second;
      if (!should_flip(a, b, left, right)) continue;
      --flips_left;
      apexes_.erase(one);
      apexes_.erase(other);
      add(left, right, b);
      add(right, left, a);
      doubtful.insert(doubtful.end(), {{a, right}, {right, b}, {b, left}, {left, a}});
    }
  }

  bool is_sliver(const Triangle& t) const {
    for (int i = 0; i < 3; ++i) {
      const Point angle = angle_at(t[i], t[(i + 1) % 3], t[(i + 2) % 3]);
      if (angle[0] < 0 && angle[1] < 1e-7) return true;
    }
    return false;
  }

  const std::vector<Point>& points_;
  const std::vector<int>& ranks_;
  std::vector<std::array<int64_t, 2>> grid_;
  std::map<Edge, int> apexes_;  // the third corner of the triangle on each edge's left
};

}  // namespace

std::vector<Triangle> triangulate(const std::vector<Point>& points, const std::vector<int>& ranks) {
  return Triangulator(points, ranks).run();
}

}  // namespace posebake
