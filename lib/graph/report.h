#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "math/facing.h"

// What the graph did on one tick, for the diagnostics. Text and pointers live as long as the graph.
namespace posebake {

class Node;
struct GraphClip;
struct Transition;

struct NamedNumber {
  std::string_view name;
  double value;
};

struct ChildReport {
  const Node* node;
  double weight;  // within its parent
};

struct PlayReport {
  const GraphClip* clip;
  double time;
  double weight;            // within its node
  int part = -1;            // which sample or montage
  double section_time = 0;  // a montage's `state_time`
};

struct AxisReport {
  double input;     // the expression's value
  double position;  // clamped or wrapped, and smoothed
};

struct FadeReport {
  std::string_view target;
  double progress;
  double duration;
  bool inertial;
};

struct RuleReport {
  int state;  // that was current
  const Transition* transition;
  bool holds;  // its own rule does; a conduit may still bar the way
  bool taken;
  double state_time;
  double time_remaining;
  int conduit = -1;  // the one that this transition leaves, if it is a later leg
};

// A node that ran. Each type fills the parts that it has.
struct NodeReport {
  const Node* node = nullptr;
  double weight = 0;                  // in the output; for a cached pose, the sum over its users
  std::vector<ChildReport> children;  // those that ran
  std::string_view state;             // a machine's current state, or a slot's playing montage
  std::string_view section;
  std::vector<NamedNumber> weights;  // of states, inputs, samples, layers or montages
  std::vector<NamedNumber> numbers;  // such as `value`, `index`, `alpha` or `state_time`
  std::vector<PlayReport> clips;
  std::vector<AxisReport> axes;
  std::vector<FadeReport> fades;  // oldest first
  std::vector<RuleReport> rules;  // in the order of their priority

  void reset(const Node& of, double in_output);

  // One of `numbers`.
  double reading(std::string_view name, double otherwise) const {
    for (const NamedNumber& number : numbers) {
      if (number.name == name) return number.value;
    }
    return otherwise;
  }
};

struct TickReport {
  int64_t tick = 0;
  std::vector<double> values;  // Values::slots, as the nodes read them
  Placement actor;

  // For each socket, its `aim` as a direction or its `target` as a point, in the world.
  std::vector<Vec3> socket_aims;

  // Parents before their children. Reports past `node_count` are only kept for their memory.
  std::vector<NodeReport> storage;
  size_t node_count = 0;

  std::span<const NodeReport> nodes() const { return {storage.data(), node_count}; }
  const NodeReport* find(const Node& node) const;
};

}  // namespace posebake
