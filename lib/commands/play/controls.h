#pragma once

#include "graph/graph.h"
#include "text/json.h"

namespace posebake::play {

// The graph's inputs and constants as the page's controls need them, with a range for each slider.
JsonObject controls_json(const Graph& graph);

// [INDEX, X, Y, Z] as the page sends it: a new value of one input. Throws an Error if that input cannot hold it.
struct InputChange {
  InputChange(const Graph& graph, const Value& sent);
  InputChange(const Input& input, int its_index, const Vec3& wanted);

  int index;
  Vec3 value;  // one that a timeline gives back to the bit
};

}  // namespace posebake::play
