#pragma once

#include <optional>

#include "math/functions.h"

namespace posebake::unity {

// The normalised time at which a state that plays from `from` to `to` crosses an exit time, if it does. One of up to 1
// comes again on each lap. Being at it already is no crossing.
inline std::optional<double> exit_time_crossing(double exit_time, double from, double to) {
  // A clip's length is a float, and that must not move a crossing by a frame.
  constexpr double rounding = 1e-5;
  const double way = to < from ? -1 : 1;
  const double laps = exit_time > 1 ? 0 : way * (math::floor(way * (from - exit_time) + rounding) + 1);
  const double crossing = exit_time + laps;
  if (way * (crossing - from) > rounding && way * (crossing - to) <= rounding) return crossing;
  return std::nullopt;
}

}  // namespace posebake::unity
