#include "graph/playback/idle_children.h"

#include <algorithm>

#include "graph/playback/time_scale.h"

namespace posebake {

std::vector<int> IdleChildren::busy_among(std::span<const Node* const> children) {
  std::vector<int> busy;
  for (int i = 0; i < static_cast<int>(children.size()); ++i) {
    if (!children[i]->about.is_self_contained) busy.push_back(i);
  }
  return busy;
}

void IdleChildren::start_tick(const Control& control, const Visit& visit, const std::vector<int>& busy, bool pauses) {
  needed_ = busy;
  if (visit.restart) {
    stretches_.clear();
    ticks_ = 0;
    start_share_ = control.start_share;
    for (auto& had : ticks_had_) had.second = 0;
  }
  // A tick of no length moves no clock, and listing each would let the stretches grow with the run.
  counts_this_tick_ = visit.restart || (visit.dt != 0 && !pauses);
  if (!counts_this_tick_) return;
  if (stretches_.empty() || stretches_.back().dt != visit.dt) stretches_.push_back({0, visit.dt});
  stretches_.back().end = ++ticks_;
}

void IdleChildren::need(int64_t child) {
  const auto at = std::lower_bound(needed_.begin(), needed_.end(), child);
  if (at == needed_.end() || *at != child) needed_.insert(at, static_cast<int>(child));
}

Advance IdleChildren::advance(Control& control, const Node& child, int index, const Visit& visit) {
  if (child.about.is_self_contained) {
    // What it missed before a restart does not matter.
    if (!visit.restart) catch_up(control, child, index, counts_this_tick_ ? ticks_ - 1 : ticks_);
    ticks_had_[index] = ticks_;
  }
  return control.advance(child, visit);
}

void IdleChildren::catch_up(Control& control, const Node& child, int index, int64_t ticks) {
  int64_t& had = ticks_had_[index];
  if (had >= ticks) return;
  auto stretch = std::partition_point(stretches_.begin(), stretches_.end(), [&](auto s) { return s.end <= had; });
  for (; had < ticks; ++had) {
    if (stretch->end == had) ++stretch;
    advance_from(start_share_, control, child, {stretch->dt, had == 0, 0, false});
  }
}

}  // namespace posebake
