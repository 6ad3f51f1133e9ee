#include <algorithm>

#include "engines/godot/files/import/draft.h"
#include "engines/godot/files/transforms.h"
#include "math/functions.h"

namespace posebake::godot {
namespace {

double distance_between(const Key& a, const Key& b) {
  const Quat gap = to_quat(a.value) + -to_quat(b.value);
  return std::sqrt(dot(gap, gap));
}

// In single precision, whose steps near 1 decide what the editor does with slow turns.
double half_angle_between(const Key& a, const Key& b) {
  float cosine = 0;
  for (int i = 0; i < 4; ++i) cosine += static_cast<float>(a.value[i]) * static_cast<float>(b.value[i]);
  const double clamped = std::clamp<double>(cosine, -1, 1);
  return math::radians(math::atan2(std::sqrt(1 - clamped * clamped), clamped));
}

Vec3 turned_axis(const Key& by, const Key& of) {
  const Quat q = to_quat(of.value);
  return rotate(to_quat(by.value), std::abs(q.w) > 1 - 1e-5 ? q.axis_part() : normalized(q.axis_part()));
}

bool is_dispensable(const KeyThinning& limits, const Key& before, const Key& key, const Key& after, int width) {
  if (nearly_equal(before.time, key.time) || nearly_equal(key.time, after.time)) return true;
  double way_in = distance_between(before, key), way_out = distance_between(key, after);
  if (way_in < limits.precision && way_out < limits.precision) return true;
  const double least_cosine = 1 - 2 * limits.direction_error;
  const bool goes_on = dot(normalized(to_vec3(key.value) - to_vec3(before.value)),
                           normalized(to_vec3(after.value) - to_vec3(key.value))) >= least_cosine;
  if (width == 4) {
    way_in = half_angle_between(before, key);
    way_out = half_angle_between(key, after);
    if (dot(turned_axis(before, key), turned_axis(key, after)) < least_cosine || way_in + way_out >= math::pi / 2)
      return false;
  }
  const auto [slower, faster] = std::minmax({way_in / (key.time - before.time), way_out / (after.time - key.time)});
  if ((width == 1 && !goes_on ? faster + slower : faster - slower) < limits.precision) return true;
  return slower >= limits.precision && (goes_on || width == 4) && slower / faster >= 1 - limits.speed_error;
}

}  // namespace

Keys KeyThinning::operator()(const Keys& keys, int width) const {
  Keys kept;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || i + 1 == keys.size() || !is_dispensable(*this, kept.back(), keys[i], keys[i + 1], width))
      kept.push_back(keys[i]);
  }
  if (kept.size() == 2 && distance_between(kept[0], kept[1]) < precision) kept.pop_back();
  return kept;
}

}  // namespace posebake::godot
