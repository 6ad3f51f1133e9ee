#pragma once

#include "engines/godot/nodes/mixer.h"

namespace posebake::godot {

// One step of a tree.
struct Pass {
  Control& control;
  TreeRun& run;
  bool is_frozen = false;  // the last node to begin its turn had a dry one
  int turns = 0;
};

// What a node is asked to do: step on, or seek.
struct Turn {
  Pass* pass;
  float* weights;  // for each group; its inputs' follow
  double time = 0;
  double step = 0;
  bool seeks = false;
  bool external = false;  // the seek is a TimeSeek's
  bool is_dry = false;    // only its Timing is wanted

  const Values& values() const { return pass->control.values; }
  bool restarts() const { return seeks && !external && is_zero(time); }

  Turn seeking(double to) const { return {pass, weights, to, step, true, external, is_dry}; }
  Turn seeking_only_if(bool wanted) const { return {pass, weights, time, step, seeks && wanted, external, is_dry}; }
  Turn dry() const { return {pass, weights, time, step, seeks, external, true}; }

  // Writes what Godot keeps as a parameter. It drops such writes from a dry turn's start until another node's real one,
  // even those of the nodes above.
  template <class Kept>
  void store(Kept& kept, const std::type_identity_t<Kept>& value) const {
    if (!pass->is_frozen) kept = value;
  }
};

// What the nodes that are written inside a tree find in Builder::enclosing.
struct TreeScope {
  std::shared_ptr<Mixer> mixer;
  const class Machine* machine = nullptr;  // if the node at hand is one of its states
  int state = -1;
};

// `name`, and the keys of all nodes.
extern const Keys tree_node_keys;

// Those, `inputs`, `sync` and a filter.
extern const Keys blending_keys;

// Godot's side of a node: a parent gives it turns, and it gives its inputs theirs.
class TreeNode {
 public:
  virtual ~TreeNode() = default;

  Timing take_turn(Turn turn) const;

  // Requests wait until their node next has a turn, so the tree has each listener note them on every tick.
  virtual void take_requests(Control& /*control*/) const {}

  // The looping clip that it always reports the time of, if there is one whatever the inputs.
  virtual const GraphClip* endless_loop() const { return nullptr; }

 protected:
  // What a filter does to an input's weight.
  enum class Gate {
    all,       // nothing
    filtered,  // other tracks get none
    rest,      // other tracks get all
  };

  explicit TreeNode(NodeLoader& from);

  virtual Timing play(const Turn& turn) const = 0;

  Timing play_input(size_t index, Turn turn, float weight, Gate gate = Gate::all, bool runs_unweighted = true) const;

  // For a node with `blending_keys`. There is an input for each label.
  void load_inputs(NodeLoader& from, size_t count);
  void load_input(NodeLoader& from, const Value& source);

  // Of its inputs from `first` to before `end`.
  const GraphClip* endless_loop_in(size_t first, size_t end) const;

  TreeRun::Clock& clock(const Turn& turn) const { return turn.pass->run.clocks[index_]; }
  TreeRun::Clock& input_clock(size_t input, const Turn& turn) const { return inputs_[input]->clock(turn); }
  const TreeRun::Clock& own_clock(Control& control) const { return mixer_->run(control).clocks[index_]; }
  // Nothing if the input did not run on the last tick.
  std::optional<double> input_weight(Control& control, size_t input) const;
  void report_inputs(Control& control, NodeReport& report) const;
  void describe_inputs(const Node& node, NodeDescription& out) const;

  // Makes an input a part, which `explore` reaches by putting the expression in that range.
  static void offer(NodeDescription& out, size_t input, const Requirement& requirement);
  void describe_as_layer(PoseSource& source, const Expression& weight) const;

  std::shared_ptr<Mixer> mixer_;
  std::vector<const TreeNode*> inputs_;
  int height_ = 1;
  bool syncs_ = false;
  int filter_ = -1;
  std::vector<float> mask_;
  std::vector<Diagnostic> faults_;

 private:
  int index_;
};

// A TreeNode as a node of the graph. Only the top one is advanced, which is the tree itself unless --output names
// another.
template <class Base = Node>
class GraphNode : public Base, public TreeNode {
 public:
  Advance advance(Control& control, const Visit& visit) const final { return mixer_->advance(*this, control, visit); }
  PoseRef emit(Control& control, Recipe& recipe) const final { return mixer_->emit(control, recipe); }
  void report(Control& control, NodeReport& report) const override { report_inputs(control, report); }
  void describe(NodeDescription& out) const override { describe_inputs(*this, out); }

 protected:
  explicit GraphNode(NodeLoader& from) : TreeNode(from) {}
};

const std::vector<const NodeType*>& tree_node_types();

}  // namespace posebake::godot
