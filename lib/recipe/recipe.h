#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "rig/clip.h"

namespace posebake {

class PosePass;
struct Rig;

enum class Space { local, mesh };

// Where a pose comes from: a clip at a time, a pose that already exists, or an earlier step of the same recipe.
struct PoseRef {
  const Clip* clip = nullptr;
  const float* fixed = nullptr;
  double time = 0;
  int32_t step = -1;
  float weight = 1;   // as an input of a mix
  int32_t node = -1;  // the id of the node that made it; if none, that of the step which reads it

  static PoseRef of(const Clip& clip, double time) { return {&clip, nullptr, time}; }
  static PoseRef of(const Rows& pose) { return {nullptr, pose.data()}; }
  PoseRef weighted(double share) const { return {clip, fixed, time, step, static_cast<float>(share), node}; }
};

// Where one joint of a step's result comes from.
struct JointOrigin {
  struct Input {
    size_t index;
    double weight;
    int joint;  // of that input
  };

  std::vector<Input> inputs;
  std::string minus = {};  // if the result is a difference, from what: "minus idle in mesh space"
  std::string note = {};   // what else it does to the joint, to follow the node's name: "then turns Head"
};

// What a step has beside its poses: one weight, a list of shares, or the fields of a struct of doubles.
class StepNumbers {
 public:
  StepNumbers() = default;
  explicit StepNumbers(std::span<const double> numbers) : numbers_(numbers) {}

  double weight() const { return numbers_[0]; }
  std::span<const double> list() const { return numbers_; }

  // What was given to Recipe::add_with.
  template <class Arguments>
  Arguments as() const {
    Arguments arguments{};
    std::memcpy(static_cast<void*>(&arguments), numbers_.data(), sizeof(arguments));
    return arguments;
  }

 private:
  std::span<const double> numbers_;
};

// One kind of work on poses. Immutable, and a pure function of its inputs, so any thread may run it for any frame.
class Operation {
 public:
  using Inputs = std::span<const PoseRef>;
  using Numbers = StepNumbers;

  virtual ~Operation() = default;
  virtual void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const = 0;
  virtual JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const = 0;

  bool keeps_still_channels() const { return keeps_still_channels_; }
  bool is_batched() const { return is_batched_; }

 protected:
  // A promise that a translation, scale or curve which rests in all its inputs rests in its result, so that a bake may
  // skip those.
  bool keeps_still_channels_ = false;

 private:
  friend class BatchedOperation;
  bool is_batched_ = false;
};

// The pose work of one frame, as a flat list. It keeps its memory when cleared, so a frame allocates nothing.
struct Recipe {
  struct Step {
    const Operation* operation;
    uint32_t first_input, inputs;
    uint32_t first_number, numbers;
    int32_t node;  // the id of the node that added it, or -1
  };

  std::vector<Step> steps;
  std::vector<PoseRef> inputs;
  std::vector<double> numbers;
  std::vector<std::shared_ptr<const Rows>> snapshots;  // kept alive for the `fixed` inputs that point into them
  PoseRef result;
  int32_t node = -1;  // whose steps are being added

  Operation::Inputs inputs_of(const Step& step) const { return {inputs.data() + step.first_input, step.inputs}; }
  Operation::Numbers numbers_of(const Step& step) const {
    return StepNumbers({numbers.data() + step.first_number, step.numbers});
  }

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
    step.node = node;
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

  template <class Arguments>
  PoseRef add_with(const Operation& operation, const PoseRef& pose, const Arguments& arguments) {
    static_assert(std::is_trivially_copyable_v<Arguments> && sizeof(Arguments) % sizeof(double) == 0);
    double values[sizeof(Arguments) / sizeof(double)];
    std::memcpy(values, &arguments, sizeof(values));
    return add(operation, std::span(&pose, 1), std::span<const double>(values));
  }

  // Copies another recipe's steps in, and returns its result.
  PoseRef append(const Recipe& other);
};

}  // namespace posebake
