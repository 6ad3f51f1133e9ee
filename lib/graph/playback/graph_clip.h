#pragma once

#include <optional>

#include "base/error.h"
#include "rig/clip.h"
#include "rig/corrections.h"
#include "rig/root_motion.h"

namespace posebake {

// Durations are often written to three decimals, and 0.667 should do for two thirds.
constexpr double written_time_slack = 1e-3;

// A moment of a clip, or with an `end` a stretch of it: a notify state.
struct Notify {
  std::string name;
  double time = 0;
  std::optional<double> end;
};

struct Marker {
  std::string name;
  double time = 0;
};

// An entry of a graph's `clips`, or a take of one of its libraries.
struct GraphClip {
  struct Edge {
    double time;
    int notify;
    bool is_end;
  };

  struct TakeTimes {
    double start = 0, end = 0, first_key = 0;
  };

  // The channels of one joint that it has keys for.
  struct Keyed {
    bool translation, rotation, scale;
  };

  std::string name;
  Place place;
  std::string file;  // as written
  std::string take;
  double duration = 0;
  bool loop = true;
  double rate = 1;
  std::vector<Notify> notifies;
  std::vector<Edge> edges;                     // of the notifies, in order of time
  std::optional<std::vector<Marker>> markers;  // in order of time
  std::vector<std::string> silenced;           // findings

  // Only for clips that the graph uses.
  std::optional<Clip> keys;
  std::optional<RootMotion> root_motion;
  std::vector<std::string> unbound;  // joints and curves that it moves and the skeleton lacks
  Corrections corrections;
  TakeTimes in_take;
  std::vector<Keyed> keyed;  // for each joint
  std::vector<int> animated_curves;
  int first_resting_joint = -1;  // one with a channel that holds a rest value other than the identity
};

}  // namespace posebake
