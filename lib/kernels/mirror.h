#pragma once

#include <vector>

#include "rig/pose.h"

namespace posebake {

// What mirroring needs to know of each joint, by blocks. Each member has a row of lanes for each of its components.
struct MirrorTables {
  template <class Number>
  struct Channels {
    Number translation[3 * lanes], rotation[4 * lanes], scale[3 * lanes];
  };

  struct Block {
    // Where in a pose the twin's components lie. Those of its scale are in the order of this joint's axes.
    Channels<int32_t> twin;

    double has_twin[lanes];                    // or 0, and then the joint is its own, and stays as it is
    double reflects_whole_translation[lanes];  // or 0, and then only its change from rest
    double into_parent[4 * lanes];             // the inverse of the parent's correction
    double correction[4 * lanes];              // from the twin's reflected axes to this joint's own

    Channels<float> rest, twin_rest;
  };

  std::vector<Block> blocks;
  std::vector<int> curve_twins;
  int side = 0;            // the model axis that changes sign
  bool keeps_rest = true;  // a joint whose twin is at rest is at rest
};

}  // namespace posebake
