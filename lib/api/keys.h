#pragma once

#include "project/scenario.h"

namespace posebake {

// An input's keys as a caller of the library gave them, unchecked.
struct InputKeys {
  Value name;
  std::vector<double> values;
  std::optional<std::vector<double>> times = {};  // nothing for a key on each frame
  Value interpolation = {};
};

// Makes the curves that a timeline with those keys would have, in place of the scenario's own, and sets its length
// anew.
void add_input_keys(Scenario& scenario, std::span<const std::shared_ptr<const InputKeys>> all);

}  // namespace posebake
