#pragma once

#include <algorithm>

#include "project/scenario.h"
#include "run/player.h"
#include "timeline/script.h"

namespace posebake::exploring {

// Values::slots, of which the inputs' count.
using Setting = std::vector<double>;

// What all the runs of one search share.
struct Stage : ScriptBasis {
  // Inputs that the scenario holds stay as they are.
  explicit Stage(const Scenario& scenario);

  int64_t ticks_in(double seconds) const;
  Player new_player(const Timeline* timeline = nullptr) const;

  const Graph& graph;
  std::vector<bool> held;  // by slot
  int64_t last_tick;       // of the longest timeline allowed
};

// Runs the control pass until `is_done(player)` after a tick. Returns that tick, or -1 if the timeline ends first.
template <class IsDone>
int64_t replay(const Stage& stage, const Timeline& timeline, IsDone is_done) {
  const double end = schedule_of(timeline).end_time();
  for (Player player = stage.new_player(&timeline); player.is_due_by(end);) {
    player.step();
    if (is_done(player)) return player.tick();
  }
  return -1;
}

// SplitMix64, since the standard library's distributions differ between compilers.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  size_t below(size_t count) { return next() % count; }
  bool one_in(size_t count) { return below(count) == 0; }

  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace posebake::exploring
