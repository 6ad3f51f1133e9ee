#pragma once

#include "commands/explore/need.h"
#include "graph/state_chart.h"

namespace posebake::exploring {

// A route, out of one of the states that have it.
struct Way {
  int from;
  const Route* route;
  bool by_travel = false;  // to the state that it leads to

  int to() const { return route->to(); }
};

// All the ways of one state machine, and what it takes to go them.
class Ways {
 public:
  explicit Ways(const StateChart& machine);

  const std::vector<Way>& from(int state) const { return ways_[state]; }
  std::vector<const Way*> through(int transition) const;

  // Its rules hold, and no way that would bar it is open.
  Need to_take(const Way& way) const;

  // No way that waits, and so may or may not come first, is open.
  Need to_have_no_rival(const Way& way) const;
  Need to_stay(int state) const;

  // Short rings of ways, each once.
  std::vector<std::vector<const Way*>> rings() const;

 private:
  // Leaves out the gates that are known to be open.
  Need closed(const Route& route, std::span<const Route::Gate> open = {}) const;
  void extend(std::vector<const Way*>& path, size_t size, std::vector<std::vector<const Way*>>& rings,
              int& steps) const;

  const StateChart& machine_;
  std::vector<std::vector<Way>> ways_;
};

}  // namespace posebake::exploring
