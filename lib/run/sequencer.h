#pragma once

#include "run/player.h"

namespace posebake {

// Steps a Player, and turns its ticks into a run's frames.
class Sequencer {
 public:
  Sequencer(const Run& run, bool makes_poses, bool makes_reports);
  Sequencer(const Sequencer&) = delete;
  Sequencer& operator=(const Sequencer&) = delete;

  // Fills all but the pose and what follows from it. Without `wants_recipe`, the frame is only being skipped.
  void next(Frame& frame, bool wants_recipe);

  // For setting inputs that the timeline lacks.
  Player& player() { return player_; }

 private:
  // A tick that frames are made from when the two rates differ.
  struct Tick {
    int64_t index = -1;
    Recipe recipe;
    std::vector<Event> events;  // until a frame takes them
    Travel root;
    Placement actor;
    TickReport report;
  };

  void run_ahead(bool wanted);
  void pass_tick(Frame& frame);
  Placement blend_ticks(Frame& frame, bool wants_recipe);

  const Run& run_;
  Player player_;
  const Control& control_ = player_.control();
  bool makes_poses_;
  bool makes_reports_;
  bool needs_actor_;
  bool same_rates_;
  int64_t frame_ = 0;
  Tick behind_;
  Tick ahead_;
  Travel last_root_;
  std::vector<std::pair<int, double>> triggers_since_frame_;
  std::vector<std::pair<int, double>> triggers_ahead_;
};

}  // namespace posebake
