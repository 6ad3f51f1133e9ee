#pragma once

#include <optional>

#include "engines/unity/controller/parameters.h"
#include "engines/unity/files/project.h"

namespace posebake::unity {

// A layer's state machine with its sub-state machines flattened. Its places are its states, and after them its
// conduits: the Entry and Exit nodes that something leads to.
struct Machine {
  static constexpr int any_state = -1;

  struct Node {
    std::string name;
    Place place;
    const Object* state = nullptr;  // none for a conduit, and for the state that stands before the Entry transitions
  };

  struct Edge {
    int from, to;
    Place place;
    const Object* written = nullptr;  // none for the way to a default state
    Conditions conditions = {};
    std::optional<double> exit_time = {};
    bool to_self = false;
    const char* why_off = nullptr;

    bool is_live() const { return why_off == nullptr; }
  };

  Machine(const Object& top, Project& project, Parameters& parameters);

  std::string name_of(const Edge& edge) const;  // "Idle -> Walk"

  // Adds all that a unity.layer needs but its states and faults.
  void write(const Parameters& parameters, MapWriter& layer) const;

  std::vector<Node> places;
  int states = 0;
  int entry = 0;
  std::vector<Edge> edges;            // those of one source are in the order that they are tried
  std::vector<const Object*> owners;  // of behaviours: its machines and states
  Warnings faults;
};

}  // namespace posebake::unity
