#include "engines/godot/nodes/tree_node.h"

#include <fmt/core.h>

#include <utility>

namespace posebake::godot {

const Keys tree_node_keys{
    "a node of an AnimationTree", {{"name", "!text", "its path in the tree"}}, {&common_node_keys}};

const Keys blending_keys{"a node with inputs",
                         {{"inputs", "![pose]", "in the order of its ports"},
                          {"sync", "bool", "whether inputs with no weight play on (false)"},
                          {"filter", "[integer]", "the tracks that it blends (all)"},
                          {"filter_fault", "text", "what is wrong with the filter"}},
                         {&tree_node_keys}};

namespace {

constexpr int most_turns = 1'000'000;  // of one frame

// The AnimationTree itself.
class Tree : public GraphNode<> {
 public:
  explicit Tree(NodeLoader& from) : GraphNode(from) {
    load_input(from, from.fields["root"]);
    mixer_->finish(from, *this, height_);
  }

  // Its mixer must be in scope before any node is made, this one included.
  static std::unique_ptr<Node> load(NodeLoader& from) {
    const std::any outer = std::exchange(from.builder.enclosing, TreeScope{std::make_shared<Mixer>(from)});
    auto tree = std::make_unique<Tree>(from);
    from.builder.enclosing = outer;
    return tree;
  }

  void describe(NodeDescription& out) const override { out.keeps_still_channels = mixer_->keeps_still_channels(); }

 private:
  Timing play(const Turn& turn) const override { return play_input(0, turn, 1); }
};

// Start, End, a port with nothing connected, or a clip that is not there.
class Nothing : public GraphNode<> {
 public:
  explicit Nothing(NodeLoader& from) : GraphNode(from) {}

 private:
  Timing play(const Turn& /*turn*/) const override { return {}; }
};

const NodeType tree_type{"godot.tree", &Mixer::keys, Tree::load};
const NodeType nothing_type{"godot.nothing", &tree_node_keys, load_node<Nothing>};

}  // namespace

extern const NodeType animation_type, blend2_type, blend3_type, add2_type, add3_type, sub2_type, time_scale_type,
    time_seek_type, one_shot_type, transition_type, blend_space_type, machine_type;

const std::vector<const NodeType*>& tree_node_types() {
  static const std::vector<const NodeType*> types{&tree_type,        &nothing_type,   &animation_type, &blend2_type,
                                                  &blend3_type,      &add2_type,      &add3_type,      &sub2_type,
                                                  &time_scale_type,  &time_seek_type, &one_shot_type,  &transition_type,
                                                  &blend_space_type, &machine_type};
  return types;
}

TreeNode::TreeNode(NodeLoader& from) {
  const auto* scope = std::any_cast<TreeScope>(&from.builder.enclosing);
  if (scope == nullptr) from.fields.map().fail("this node can only be part of a Godot scene", "include the scene");
  mixer_ = scope->mixer;
  index_ = mixer_->add_node();
}

void TreeNode::load_input(NodeLoader& from, const Value& source) {
  const Value* name = source.is_map() ? source.find("name") : nullptr;
  const auto* input = name ? dynamic_cast<const TreeNode*>(from.pose_called(source, name->text())) : nullptr;
  if (input == nullptr)
    source.fail("a Godot scene's nodes take only each other as inputs", "put this node above the tree");
  inputs_.push_back(input);
  height_ = std::max(height_, input->height_ + 1);
}

void TreeNode::load_inputs(NodeLoader& from, size_t count) {
  const Fields& fields = from.fields;
  if (fields["inputs"].items().size() != count) fields["inputs"].fail(fmt::format("this node has {} inputs", count));
  for (const Value& input : fields["inputs"].items()) load_input(from, input);
  syncs_ = fields.flag("sync", false);
  if (const Value* filter = fields.find("filter")) {
    filter_ = mixer_->add_set(*filter);
    mask_ = mixer_->joint_mask(filter_);
  }
  if (const Value* fault = fields.find("filter_fault")) {
    faults_.push_back({"filter-names-no-bone", fault->place(), fault->text(),
                       "tick the bones again under Edit Filters; a path must be spelt as the clips' tracks are"});
  }
}

Timing TreeNode::take_turn(Turn turn) const {
  if (++turn.pass->turns > most_turns) {
    throw Error(turn.pass->control.graph().place,
                fmt::format("the tree's nodes run more than the limit of {} times on frame {}", most_turns,
                            turn.pass->control.tick()),
                "nest fewer state machines in each other: each one tries those inside it again");
  }
  turn.pass->is_frozen = turn.is_dry;
  TreeRun::Clock& own = clock(turn);
  own.is_known = true;
  if (!turn.seeks) {
    turn.time = own.position + (own.backward ? -turn.step : turn.step);
  } else if (turn.external) {
    turn.step = own.position - turn.time;
  }
  const Timing timing = play(turn);
  turn.store(own.position, timing.position);
  return timing;
}

Timing TreeNode::play_input(size_t index, Turn turn, float weight, Gate gate, bool runs_unweighted) const {
  if (filter_ < 0) gate = Gate::all;
  const int groups = mixer_->groups();
  const float* own = std::exchange(turn.weights, turn.weights + groups);
  bool has_weight = false;
  for (int group = 0; group < groups; ++group) {
    const float share = gate == Gate::all || mixer_->has(filter_, group) ? weight : gate == Gate::rest ? 1.0F : 0.0F;
    turn.weights[group] = own[group] * share;
    has_weight = has_weight || !is_zero(turn.weights[group]);
  }
  if (!has_weight && !runs_unweighted && !turn.seeks) turn.step = 0;
  if (!turn.is_dry) {
    TreeRun::Clock& its = input_clock(index, turn);
    const int64_t pass = turn.pass->run.pass;
    if (std::exchange(its.ran, pass) != pass) its.weight = 0;
    // Under a filter the tools see a base with a layer over it.
    its.weight += gate == Gate::rest ? 1 : weight;
  }
  return inputs_[index]->take_turn(turn);
}

const GraphClip* TreeNode::endless_loop_in(size_t first, size_t end) const {
  const GraphClip* loop = nullptr;
  for (size_t i = end; i-- > first;) {
    if (loop = inputs_[i]->endless_loop(); loop == nullptr) break;
  }
  return loop;
}

std::optional<double> TreeNode::input_weight(Control& control, size_t input) const {
  const TreeRun& run = mixer_->run(control);
  if (run.tick != control.tick() || run.pass < 0) return std::nullopt;
  const TreeRun::Clock& its = run.clocks[inputs_[input]->index_];
  return its.ran == run.pass ? std::optional<double>(its.weight) : std::nullopt;
}

void TreeNode::report_inputs(Control& control, NodeReport& report) const {
  const std::vector<std::string>& labels = report.node->labels;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const std::optional<double> weight = input_weight(control, i);
    if (!weight) continue;
    report.add_child(i, *weight);
    if (i < labels.size()) report.weights.push_back({labels[i], *weight});
  }
}

void TreeNode::describe_inputs(const Node& node, NodeDescription& out) const {
  for (size_t i = 0; i < node.labels.size(); ++i) {
    out.children[i].label = node.labels[i];
    out.children[i].place = node.children[i]->place;
  }
  // The tree answers for the one operation that all its nodes share.
  out.keeps_still_channels = true;
  out.pop_remedy = "change its parameter over several frames, as with lerp() or move_toward()";
  out.faults = faults_;
}

void TreeNode::offer(NodeDescription& out, size_t input, const Requirement& requirement) {
  PoseSource& source = out.children[input];
  source.to_be_chosen.push_back(requirement);
  if (source.part >= 0) return;
  out.add_choice(input);
  out.parts.back().name = fmt::format("{} {}", source.noun.empty() ? "input" : source.noun, source.label);
}

void TreeNode::describe_as_layer(PoseSource& source, const Expression& weight) const {
  if (filter_ < 0) return;
  if (source.role == PoseSource::Role::blend) source.role = PoseSource::Role::layer;
  source.noun = "filtered input";
  source.mask = mask_;
  source.weight = &weight;
}

}  // namespace posebake::godot
