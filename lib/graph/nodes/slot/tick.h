#pragma once

#include "graph/nodes/slot/slot.h"

namespace posebake {

// One lane's work on one tick.
class Slot::Tick {
 public:
  Tick(const Slot& slot, Control& control, const Visit& visit, Memory& memory, Lane& lane)
      : slot_(slot), control_(control), visit_(visit), memory_(memory), lane_(lane), fades_(lane.crossfade) {}

  void run_clocks();
  Advance blended(const Advance& under) const;
  void start(int index);
  void decide();

 private:
  double speed_of(const Montage& montage) const;
  void record(const ConditionReport& condition);
  void begin_play(int montage, int section, const FadeStyle& fade);
  void fade_in(Play& play, int section, const FadeStyle& fade);
  void enter(Play& play, int index);
  void play_through(Play& play, const Stride& stride);
  void move(Play& play, double dt, bool starts);
  void move_through_sections(Play& play, double dt, bool starts);
  double seconds_to_end(const Play& play) const;
  const Section::Jump* jump_at_once(Play& play);
  void drop_finished(bool by_cut);

  const Slot& slot_;
  Control& control_;
  const Visit& visit_;
  Memory& memory_;
  Lane& lane_;
  Crossfade& fades_;
  const int64_t first_play_of_tick_ = memory_.plays;
};

}  // namespace posebake
