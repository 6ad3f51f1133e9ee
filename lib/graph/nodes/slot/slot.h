#pragma once

#include <utility>

#include "graph/fades/crossfade.h"
#include "graph/fades/inertia.h"
#include "graph/nodes/slot/montage.h"

namespace posebake {

class Slot : public Node {
 public:
  explicit Slot(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void stop(Control& control) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
  std::vector<std::string> event_names(EventType event) const override;
  double part_weight(Control& control, int part) const override;
  Phase phase(Control& control) const override;

  const Node* source;
  bool pauses;  // the source, while it is covered
  std::vector<Montage> montages;

 private:
  class Tick;

  // One play of a montage. A jump with a fade goes on in a new play, which takes over the duty to announce the end.
  struct Play {
    int64_t id;
    int montage;
    int section = 0;
    int queued = -1;  // the section that a waiting jump has chosen
    double time = 0;
    double section_time = 0;
    bool announces_end = true;
    Advance advance;
    size_t first_cue = 0, end_cue = 0;
    Inertia inertia = {};  // hides that a pose starts over
  };

  // Montages that fade among themselves. Source 0 of the crossfade is the slot's source, or nothing added.
  struct Lane {
    Crossfade crossfade;
    std::vector<Play> plays;  // in order of id

    const Play& play(int64_t id) const;
    Play& play(int64_t id) { return plays[&std::as_const(*this).play(id) - plays.data()]; }
    Play& current() { return play(crossfade.current()); }
  };

  struct Memory {
    Lane plain;
    Lane added;
    std::vector<char> play_was_true;
    int64_t plays = 0;
    bool paused = false;  // between `stop` and the next `advance`
    std::vector<ConditionReport> conditions;
  };

  RuleClock clock_of(const Play& play, const Values& values) const;
  void announce_plays(Control& control, EventType event) const;
  PoseRef emit_play(Control& control, Recipe& recipe, Play& play) const;
  PoseRef emit_added(Control& control, Recipe& recipe, Lane& lane, PoseRef pose) const;

  std::vector<int> first_section_part_;  // for each montage; its own part is its index
};

}  // namespace posebake
