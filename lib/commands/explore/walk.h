#pragma once

#include "commands/explore/need.h"
#include "commands/explore/stage.h"

namespace posebake::exploring {

// A run that is steered tick by tick and remembers its inputs. A copy is a branch.
class Walk {
 public:
  explicit Walk(const Stage& stage);

  // Fills `report`. Throws an Error if the run stops; the script then ends with that tick.
  void tick(const Setting& setting, TickReport& report);

  // The inputs as they stand, with no trigger or request.
  Setting setting() const { return without_triggers(ahead.slots); }
  Setting without_triggers(Setting setting) const;

  // A machine's state, or a playing montage's section as `section_place` numbers it; -1 if there is none.
  int place_in(const Node& node) const { return places[node.id]; }
  static int section_place(int montage, int section) { return montage * 4096 + section; }

  Player player;
  Script script;
  std::vector<int> places;  // by node

  // What the next tick will start from.
  Values ahead;
  std::vector<RuleClock> clocks;  // by node

 private:
  void look_ahead(const TickReport& report);

  const Stage* stage_;
};

}  // namespace posebake::exploring
