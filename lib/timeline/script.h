#pragma once

#include "timeline/timeline.h"

namespace posebake {

// The run that a script is for.
struct ScriptBasis {
  const std::vector<Input>& inputs;
  FrameRate frame_rate;
  FrameRate tick_rate;
  std::vector<double> start = {};  // Values::slots before the first key
};

// A timeline as a search or a live run makes it: changes of inputs on whole ticks.
struct Script {
  struct Key {
    int64_t tick;
    int input;
    Vec3 value;  // a trigger's key fires it
  };

  std::vector<Key> keys;  // in order of tick
  int64_t end = 0;
  double ramp = 0;  // seconds over which a number comes to its key; 0 is a step

  void end_at(int64_t tick);
  int64_t last_change() const { return keys.empty() ? 0 : keys.back().tick; }
  Timeline timeline(const ScriptBasis& basis) const;
  std::string yaml(const ScriptBasis& basis) const;
};

}  // namespace posebake
