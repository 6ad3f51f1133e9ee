#pragma once

#include <algorithm>
#include <vector>

#include "base/time.h"
#include "expression/program.h"

namespace posebake {

// Triggers that stay set from tick to tick, until something that reads them acts or their time is up.
class WaitingTriggers {
 public:
  explicit WaitingTriggers(const Program& program) {
    for (const Input& input : program.inputs()) {
      if (input.wait > 0) all_.push_back({input.slot, input.wait});
    }
  }

  // Before a tick's inputs are written, so that a slot that is set after it has fired anew.
  void release(Values& values) const {
    for (const Entry& each : all_) values.slots[each.slot] = 0;
  }

  // Once they are written, and the time too.
  void hold(Values& values) {
    const double now = values.slots[Values::time_slot];
    for (Entry& each : all_) {
      if (values.slots[each.slot] != 0) each.set_until = now + each.wait;
      values.slots[each.slot] = reached(each.set_until, now) ? 1 : 0;
    }
  }

  // A rule has acted. Its triggers read true for the rest of the tick, as a report of it must show.
  void consume(const Expression& rule) {
    for (Entry& each : all_) {
      if (std::count(rule.triggers.begin(), rule.triggers.end(), each.slot) > 0) each.set_until = -1;
    }
  }

  // Whether a trigger that waits is set, and nothing has consumed it.
  bool is_waiting(int slot, const Values& values) const {
    return std::any_of(all_.begin(), all_.end(), [&](const Entry& each) {
      return each.slot == slot && reached(each.set_until, values.slots[Values::time_slot]);
    });
  }

 private:
  struct Entry {
    int slot;
    double wait;
    double set_until = -1;
  };

  std::vector<Entry> all_;
};

}  // namespace posebake
