#pragma once

#include "commands/explore/walk.h"

namespace posebake::exploring {

// When a setting of the inputs is to meet a need.
enum class Horizon {
  next_tick,
  settled,     // once smoothed and delayed values have caught up
  eventually,  // the same, at whatever time, clock, weights and events suit it; the setting says which
};

struct Problem {
  Need need;
  Need preferences;        // met as far as the need allows
  int waits_for = -1;      // the node whose clock may run on
  bool may_break = false;  // so a variable that is not finite is no obstacle
};

// Finds inputs by going downhill one number at a time, with leaps to the constants that the rules compare with.
class Solver {
 public:
  struct Solution {
    Setting setting;  // the nearest, if it is not met
    bool met;
  };

  Solver(const Stage& stage, Random& random);

  // Changes as few numbers of `from` as it can, in about `tries` evaluations at most.
  Solution solve(const Problem& problem, const Walk& walk, Horizon horizon, Setting from, int tries);
  bool meets(const Need& need, const Walk& walk, const Setting& setting);

  // Gives about one in `odds` of the inputs a value at or near one of the need's constants.
  void scatter(const Need& need, Setting& setting, size_t odds);

  Reads reads_of(const Need& need) const;

 private:
  enum class Domain { request, flag, whole, real, angle, part, seconds };

  struct Unknown {
    int slot;
    Domain domain;
    bool is_input;
    size_t options = 0;  // of a request
  };

  class Descent;

  std::vector<Unknown> unknowns_for(const Reads& reads, bool inputs_only) const;
  static double fitted(const Unknown& unknown, double value);
  double drawn(const Unknown& unknown, const std::vector<double>& constants);

  // Returns false if a variable is then not finite.
  bool predict(const Walk& walk, Horizon horizon, const Setting& setting, int waits_for);

  const Stage& stage_;
  Random& random_;
  NeedDistance distance_;
  std::vector<Unknown> unknowns_;
  Values values_;
  std::vector<RuleClock> clocks_;
  std::vector<Memory> memories_;
};

}  // namespace posebake::exploring
