#pragma once

#include <algorithm>
#include <span>

#include "base/time.h"

namespace posebake {

// Where a time falls among a track's keys: on one, or a part of the way from one to the next.
struct KeyPlace {
  size_t key;
  double part = 0;  // 0 on the key itself, and else below 1
  double span = 0;  // the seconds to the next key

  // Between key `next - 1` and key `next`. Before the first key and after the last, it is on that key.
  static KeyPlace before(size_t next, std::span<const double> times, double time) {
    if (next == 0) return {0};
    if (next == times.size()) return {next - 1};
    const double span = times[next] - times[next - 1];
    const double part = span > 0 ? std::clamp((time - times[next - 1]) / span, 0.0, 1.0) : 0;
    return part == 1 ? KeyPlace{next} : KeyPlace{next - 1, part, span};
  }

  // A key within the time tolerance counts as reached.
  static KeyPlace among(std::span<const double> times, double time) {
    const size_t next = std::upper_bound(times.begin(), times.end(), time + time_tolerance) - times.begin();
    return next > 0 && time - times[next - 1] <= time_tolerance ? KeyPlace{next - 1} : before(next, times, time);
  }

  // A cubic is: start + (end - start) * rise + out-tangent * leaving + the next in-tangent * arriving.
  double rise() const { return part * part * (3 - 2 * part); }
  double leaving() const { return span * part * (1 - part) * (1 - part); }
  double arriving() const { return span * part * part * (part - 1); }
};

}  // namespace posebake
