#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "rig/clip.h"

namespace posebake {

class PosePass;

// Where a pose comes from: a clip at a time, a pose that already exists, or an earlier step of the same recipe.
struct PoseRef {
  const Clip* clip = nullptr;
  const float* fixed = nullptr;
  double time = 0;
  int32_t step = -1;
  float weight = 1;  // as an input of a mix

  static PoseRef of(const Clip& clip, double time) { return {&clip, nullptr, time}; }
  static PoseRef of(const Rows& pose) { return {nullptr, pose.data()}; }
  PoseRef weighted(double share) const { return {clip, fixed, time, step, static_cast<float>(share)}; }
};

// One kind of work on poses. Immutable, and a pure function of its inputs, so any thread may run it for any frame.
class Operation {
 public:
  virtual ~Operation() = default;
  virtual void run(PosePass& pass, std::span<const PoseRef> inputs, std::span<const double> numbers,
                   float* out) const = 0;
};

// The pose work of one frame, as a flat list. It keeps its memory when cleared, so a frame allocates nothing.
struct Recipe {
  struct Step {
    const Operation* operation;
    uint32_t first_input, inputs;
    uint32_t first_number, numbers;
  };

  std::vector<Step> steps;
  std::vector<PoseRef> inputs;
  std::vector<double> numbers;
  std::vector<std::shared_ptr<const Rows>> snapshots;  // kept alive for the `fixed` inputs that point into them
  PoseRef result;

  void clear() {
    steps.clear();
    inputs.clear();
    numbers.clear();
    snapshots.clear();
  }

  // A step whose inputs and numbers are the last that were appended.
  PoseRef add_last(const Operation& operation, size_t count, size_t number_count = 0) {
    Step& step = steps.emplace_back();
    step.operation = &operation;
    step.first_input = inputs.size() - count;
    step.inputs = count;
    step.first_number = numbers.size() - number_count;
    step.numbers = number_count;
    return {nullptr, nullptr, 0, static_cast<int32_t>(steps.size() - 1)};
  }

  PoseRef add(const Operation& operation, std::span<const PoseRef> poses, std::span<const double> values = {}) {
    for (const PoseRef& pose : poses) inputs.push_back(pose);
    for (const double value : values) numbers.push_back(value);
    return add_last(operation, poses.size(), values.size());
  }
  PoseRef add(const Operation& operation, std::initializer_list<PoseRef> poses,
              std::initializer_list<double> values = {}) {
    return add(operation, std::span(poses.begin(), poses.size()), std::span(values.begin(), values.size()));
  }

  // Copies another recipe's steps in, and returns its result.
  PoseRef append(const Recipe& other);
};

}  // namespace posebake
