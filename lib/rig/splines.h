#pragma once

#include "rig/pose.h"
#include "rig/take.h"

namespace posebake {

// A track, and where its x lies in a pose.
struct PosedTrack {
  const Track* track;
  int offset;
};

// Cubic tracks that have the same key times, laid out as a pose is, so that vectors can sample them.
struct Splines {
  // A rotation block or a group that has some of the tracks.
  struct Unit {
    int in_pose;
    int in_key;
    bool is_rotation;
    bool is_full;  // it has no other channels
  };

  std::vector<double> times;
  std::vector<Unit> units;
  int key_floats = 0;  // of all the units
  Rows keyed;          // laid out as a key: 1 for each float that is a track's
  Rows on_keys;        // for each key, Track::key
  Rows controls;       // for each key: the in-tangents, the values, and the out-tangents
};

// Takes the cubic tracks that have company out of `tracks`: a lone one is not worth the room of sixteen.
std::vector<Splines> extract_splines(std::vector<PosedTrack>& tracks, const PoseLayout& layout);

}  // namespace posebake
