#pragma once

#include <algorithm>
#include <utility>

#include "graph/control.h"
#include "graph/playback/clock_number.h"

namespace posebake {

// While it lives, the nodes that are advanced run at a rate. Fades cannot run backwards, so one below 0 counts as 0.
class TimeScale {
 public:
  TimeScale(Control& control, double rate)
      : control_(control),
        rate_(std::max(rate, 0.0)),
        outer_(std::exchange(control.time_scale, control.time_scale * rate_)) {}
  ~TimeScale() { control_.time_scale = outer_; }
  TimeScale(const TimeScale&) = delete;
  TimeScale& operator=(const TimeScale&) = delete;

  double rate() const { return rate_; }

  Visit inside(Visit visit) const {
    visit.dt *= rate_;
    // Rates multiply through the nodes, and each may be within its own limit.
    if (visit.dt > most_clock_number) {
      throw Error(
          control_.graph().place,
          fmt::format("rates multiply to a step of more than {} s on frame {}", most_clock_number, control_.tick()),
          "keep them within a range, as with clamp");
    }
    return visit;
  }

  Advance outside(Advance advance) const {
    if (advance.remaining < never) advance.remaining = seconds_left({}, advance.remaining, rate_);
    return advance;
  }

 private:
  Control& control_;
  double rate_;
  double outer_;
};

// Advances a node whose players, if they restart, begin that far through their clips.
inline Advance advance_from(double share, Control& control, const Node& node, const Visit& visit) {
  const double outer = std::exchange(control.start_share, share);
  const Advance result = control.advance(node, visit);
  control.start_share = outer;
  return result;
}

}  // namespace posebake
