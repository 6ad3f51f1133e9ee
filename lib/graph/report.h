#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "expression/expression.h"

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
  int index;      // among its parent's children
};

struct PlayReport {
  const GraphClip* clip;
  double time;
  double weight;  // within its node
  int index;      // among its node's clips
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

// What `state_time` and `time_remaining` read in a node's rules.
struct RuleClock {
  double state_time = 0;
  double time_remaining = 0;

  void write_to(std::vector<double>& slots) const {
    slots[Values::state_time_slot] = state_time;
    slots[Values::time_remaining_slot] = time_remaining;
  }
};

// A transition that was tried, and what came of it.
struct RuleReport {
  enum class Verdict {
    taken,
    // Its rule is false, or is not asked.
    rule_is_false,
    needs_travel,
    switched_off,
    // Its rule holds, or it is next on a travel's path.
    outranked,
    leads_to_current_state,
    conduit_is_shut,
    no_way_on,
    waits_for_exit_time,
    waits_for_end,
    waits_for_fade,
    waits_for_travel,  // which goes another way
    blocked,           // by an earlier one that waits
  };

  int state;  // that was current
  int round;  // how many transitions were taken before on this tick
  int depth;  // how many conduits lie before it
  const Transition* transition;
  Verdict verdict;
  RuleClock clock;
  bool on_path = false;          // it is a travel's next step, so its rule is not asked
  double played = 0;             // how many of its lengths the state has played, for an exit time
  std::string_view remark = {};  // what the verdict leaves unsaid

  bool holds() const { return taken() || verdict >= Verdict::outranked; }
  bool taken() const { return verdict == Verdict::taken; }
  bool waits() const { return verdict >= Verdict::waits_for_exit_time; }

  // Why it was not taken: "it waits for its exit time".
  const char* obstacle() const;
};

// Any other rule that a node tried.
struct ConditionReport {
  std::string_view subject;  // "reload"
  const char* verb;          // "stops when"
  const Expression* rule;
  RuleClock clock = {};
  const char* remark = nullptr;  // why it did not count, though it holds
};

// A node that ran. Each type fills the parts that it has.
struct NodeReport {
  const Node* node = nullptr;
  double weight = 0;                  // in the output; for a cached pose, the sum over its users
  std::vector<ChildReport> children;  // those that ran
  // A machine's current state, or a slot's playing montage and its section, by name and by index.
  std::string_view state;
  std::string_view section;
  int state_index = -1;
  int section_index = -1;
  RuleClock clock;  // in that state or section

  std::vector<NamedNumber> weights;  // of states, inputs, samples, layers or montages
  std::vector<NamedNumber> numbers;  // such as `value`, `index`, `alpha` or `state_time`
  std::vector<PlayReport> clips;
  std::vector<AxisReport> axes;
  std::vector<FadeReport> fades;  // oldest first
  std::vector<RuleReport> rules;  // in the order of their priority
  std::vector<ConditionReport> conditions;
  std::vector<int> path;    // the states that a travel has yet to enter
  std::string_view remark;  // what else it did: "a travel found no path, and went straight here"

  void reset(const Node& of, double in_output);

  // These take an index among the node's children or clips.
  void add_child(size_t index, double its_weight);
  void add_clip(size_t index, double time, double its_weight);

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
