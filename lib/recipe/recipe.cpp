#include "recipe/recipe.h"

namespace posebake {

PoseRef Recipe::append(const Recipe& other) {
  const auto shifted = [first_step = static_cast<int32_t>(steps.size())](PoseRef pose) {
    if (pose.step >= 0) pose.step += first_step;
    return pose;
  };
  for (Step step : other.steps) {
    step.first_input += inputs.size();
    step.first_number += numbers.size();
    steps.push_back(step);
  }
  for (const PoseRef& pose : other.inputs) inputs.push_back(shifted(pose));
  numbers.insert(numbers.end(), other.numbers.begin(), other.numbers.end());
  snapshots.insert(snapshots.end(), other.snapshots.begin(), other.snapshots.end());
  return shifted(other.result);
}

}  // namespace posebake
