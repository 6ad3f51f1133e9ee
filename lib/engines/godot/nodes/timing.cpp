#include "engines/godot/nodes/timing.h"

namespace posebake::godot {

Easing::Easing(const Value& points) : is_given_(!points.is_null()) {
  for (const Value& point : points.items()) {
    const std::span<const Value> n = point.items();
    if (n.size() != 4) point.fail("a curve's point is a position and two slopes");
    knots_.push_back({n[0].number(), n[1].number(), n[2].number(), n[3].number()});
  }
}

float Easing::operator()(float progress) const {
  if (!is_given_) return progress;
  if (knots_.empty()) return 0;
  const auto next = std::ranges::find_if(knots_, [&](const Knot& knot) { return knot.x >= progress; });
  if (next == knots_.end()) return static_cast<float>(knots_.back().y);
  if (next == knots_.begin() || is_zero(next->x - next[-1].x)) return static_cast<float>(next->y);
  const Knot &a = next[-1], &b = *next;
  const double width = b.x - a.x, t = (progress - a.x) / width, u = 1 - t;
  const double leaving = a.y + a.right * width / 3, arriving = b.y - b.left * width / 3;
  return static_cast<float>(u * u * (u * a.y + 3 * t * leaving) + t * t * (3 * u * arriving + t * b.y));
}

}  // namespace posebake::godot
