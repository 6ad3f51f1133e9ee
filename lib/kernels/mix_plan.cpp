#include "kernels/mix_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace posebake {

namespace {

using Clips = std::span<const Clip* const>;

// Far more than rounding, and than the ranges are off between keys.
constexpr float safe_dot = 0.1F;

struct Range {
  float least = 0, most = 0;
};

// Of the dot product of two clips' rotations in one lane.
Range range_of_dot(const Clip& a, const Clip& b, int x) {
  Range sum;
  for (int at = x; at < x + rotation_floats; at += lanes) {
    const auto [least, most] = std::minmax({a.least()[at] * b.least()[at], a.least()[at] * b.most()[at],
                                            a.most()[at] * b.least()[at], a.most()[at] * b.most()[at]});
    sum = {sum.least + least, sum.most + most};
  }
  return sum;
}

// Whether a float, and those below it in as many rows, never change in any of the clips.
bool holds_still(Clips clips, int x, int rows) {
  for (int at = x; at < x + rows * lanes; at += lanes) {
    if (std::ranges::any_of(clips, [&](const Clip* clip) { return clip->least()[at] != clip->most()[at]; }))
      return false;
  }
  return true;
}

bool starts_alike(Clips clips, int x, int rows) {
  for (int at = x; at < x + rows * lanes; at += lanes) {
    const auto bits = [&](const Clip* clip) { return std::bit_cast<uint32_t>(clip->first_pose()[at]); };
    if (std::ranges::count(clips, bits(clips[0]), bits) != std::ssize(clips)) return false;
  }
  return true;
}

// Blending turns a -0 into 0.
bool stays_as_it_is(Clips clips, int x) {
  const auto is_negative_zero = [&](int row) {
    return std::bit_cast<uint32_t>(clips[0]->first_pose()[x + row * lanes]) == std::bit_cast<uint32_t>(-0.0F);
  };
  return holds_still(clips, x, 3) && starts_alike(clips, x, 3) && !is_negative_zero(0) && !is_negative_zero(1) &&
         !is_negative_zero(2);
}

MixPlan::Vector vector_at(Clips clips, const PoseLayout& layout, int unit, int lane) {
  MixPlan::Vector vector{layout.unit_start(unit) + lane};
  for (size_t i = 0; i < clips.size(); ++i)
    vector.in_key[i] = clips[i]->offsets()[unit] < 0 ? -1 : clips[i]->offsets()[unit] + lane;
  return vector;
}

// If, with their signs, all the clips' rotations are on one side of each other, each is on the side of any sum of them.
// Returns whether they are. The signs are `stride` apart; the first clip has none.
bool find_signs(Clips clips, int x, float* signs, size_t stride) {
  for (size_t i = 1; i < clips.size(); ++i) {
    for (size_t before = 0; before < i; ++before) {
      const Range dot = range_of_dot(*clips[before], *clips[i], x);
      if (before == 0 && dot.most < 0) signs[i * stride] = -0.0F;
      const bool opposed = (before > 0 && std::signbit(signs[before * stride])) != std::signbit(signs[i * stride]);
      if (!((opposed ? -dot.most : dot.least) > safe_dot)) return false;
    }
  }
  return true;
}

}  // namespace

MixPlan::MixPlan(const PoseLayout& layout, Clips clips, int width)
    : clip_count(clips.size()), facts(layout.blocks * lanes * clips.size()) {
  plan_rotations(clips, layout, width);
  plan_groups(clips, layout, width);
}

void MixPlan::plan_rotations(Clips clips, const PoseLayout& layout, int width) {
  for (int first = 0; first < layout.blocks * lanes; first += width) {
    Vector vector = vector_at(clips, layout, first / lanes, first % lanes);
    vector.facts = first * static_cast<int32_t>(clips.size());
    bool moves = false, differs = false;
    for (int lane = 0; lane < width; ++lane) {
      const bool still = holds_still(clips, vector.at + lane, 4),
                 same = still && starts_alike(clips, vector.at + lane, 4);
      facts[vector.facts + lane] = same ? -1 : still ? 1 : 0;
      moves = moves || !still;
      differs = differs || !same;
      vector.has_same = vector.has_same || same;
      vector.knows_signs =
          vector.knows_signs && find_signs(clips, vector.at + lane, &facts[vector.facts + lane], width);
    }
    if (differs) {
      (moves || !vector.knows_signs ? moving_rotations : still_rotations).push_back(vector);
    } else {
      same_rotations.push_back(vector.at);
    }
  }
}

void MixPlan::plan_groups(Clips clips, const PoseLayout& layout, int width) {
  for (int first = 0; first < layout.active_groups * lanes; first += width) {
    const Vector vector = vector_at(clips, layout, layout.blocks + first / lanes, first % lanes);
    int lane = 0;
    while (lane < width && stays_as_it_is(clips, vector.at + lane)) ++lane;
    if (lane < width) {
      triples.push_back(vector);
    } else {
      same_triples.push_back(vector.at);
    }
  }
}

}  // namespace posebake
