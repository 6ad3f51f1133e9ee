#include "engines/unity/nodes/animator.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engines/unity/nodes/faults.h"
#include "engines/unity/nodes/layer.h"
#include "graph/nodes/reference.h"
#include "recipe/blending.h"

namespace posebake::unity {
namespace {

const Keys animator_layer_keys{"a layer of a Unity animator",
                               {{"name", "!text", "its name"},
                                {"pose", "!pose", "a unity.layer or a unity.synced_layer"},
                                {"weight", "expression", "0 to 1 (1)"},
                                {"additive", "bool", "whether it adds to the layers below, or overrides them (false)"},
                                {"mask", "{number}", "a mask weight for each joint (1)"},
                                {"curves", "{number}", "a mask weight for named curves (1)"},
                                {"root_motion", "bool", "whether its mask lets root motion through (true)"},
                                {"synced_to", "integer", "the layer whose state machine it shares"},
                                {"timing", "bool", "whether it then has a say in the states' lengths (false)"}}};

const Keys animator_keys{"a Unity animator",
                         {{"layers", "[@]", "from the base up", &animator_layer_keys},
                          {"faults", "[@]", "what `check` reports", &fault_keys}},
                         {&common_node_keys}};

Rows read_mask_shares(const Fields& fields, NodeLoader& from) {
  Rows shares = from.rig.no_shares();
  std::fill(shares.begin(), shares.end(), 1.0F);
  if (const Value* mask = fields.find("mask")) std::ranges::copy(from.builder.mask(*mask), shares.begin());
  std::map<std::string_view, double> listed_curves;
  for (const auto& [name, share] : fields["curves"].entries()) listed_curves[name.text()] = share.number(0, 1);
  for (int curve = 0; curve < from.rig.layout.curves; ++curve) {
    const auto found = listed_curves.find(from.rig.skeleton.curves[curve].name);
    if (found != listed_curves.end()) shares[from.rig.first_curve_share() + curve] = static_cast<float>(found->second);
  }
  return shares;
}

class Animator : public Node {
 public:
  explicit Animator(NodeLoader& from) : faults_(read_faults(from.fields["faults"])) {
    const std::span<const Value> items = from.fields["layers"].items();
    for (const Value& item : items) add_layer(Fields(item, animator_layer_keys), from);
    for (size_t index = 0; index < items.size(); ++index) {
      if (layers_[index].synced != nullptr) link(layers_[index], Fields(items[index], animator_layer_keys));
    }
    holds_ = some_state_keeps_values() && !base_writes_all(from.rig);
    // Snapshots are taken from the recipes that inertial blends have a run keep.
    from.builder.graph().has_inertia |= holds_;
  }

  Advance advance(Control& control, const Visit& visit) const override {
    Memory& memory = control.state<Memory>(*this);
    if (visit.restart) memory = {};
    memory.steps.resize(layers_.size());
    Advance result;
    for (size_t index = 0; index < layers_.size(); ++index) {
      const Layer& layer = layers_[index];
      if (layer.synced != nullptr) continue;
      const Advance own = layer.machine->run(control, visit.share(layer.weight_in(control)), layer.timings);
      memory.steps[index] = own.step;
      if (result.lead_weight == 0) result = result.led_by(own);
    }
    for (size_t index = 0; index < layers_.size(); ++index) {
      const Layer& layer = layers_[index];
      const double weight = layer.weight_in(control);
      if (layer.synced != nullptr)
        memory.steps[index] =
            layer.synced->follow(control, layer.machine->playback(control), visit.share(weight).heard);
      if (!layer.gives_root_motion || !control.graph().has_root_motion) continue;
      const Travel below = std::exchange(result.step, {});
      result.step.add(below, 1 - weight * layer.node->mixer(control).root_share());
      result.step.add(memory.steps[index], weight);
    }
    return result;
  }

  PoseRef emit(Control& control, Recipe& recipe) const override {
    const PoseRef rest = PoseRef::of(control.graph().rig.rest);
    if (!holds_) return stack(control, recipe, rest, true);
    Memory& memory = control.state<Memory>(*this);
    if (memory.emitted_on == control.tick() - 1) memory.held = control.snapshot(memory.emitted_on, memory.to_hold);
    // A direct tree's missing weight goes to the default values, whatever its state says.
    const bool keeps = memory.held && !layers_[0].node->mixer(control).shows_direct_tree(layers_[0].node->motions);
    if (keeps) recipe.snapshots.push_back(memory.held);
    const PoseRef floor = keeps ? PoseRef::of(*memory.held) : rest;
    const PoseRef result = stack(control, recipe, floor, true);
    // What is added would otherwise pile up from tick to tick.
    const bool adds =
        std::any_of(layers_.begin(), layers_.end(), [](const Layer& layer) { return layer.add.has_value(); });
    memory.to_hold = adds ? stack(control, recipe, floor, false) : result;
    memory.emitted_on = control.tick();
    return result;
  }

  void report(Control& control, NodeReport& report) const override {
    for (size_t index = 0; index < layers_.size(); ++index) {
      const double weight = layers_[index].weight_in(control);
      report.add_child(index, weight);
      report.weights.push_back({labels[index], weight});
    }
  }

  void describe(NodeDescription& out) const override {
    for (size_t index = 0; index < layers_.size(); ++index) {
      const Layer& layer = layers_[index];
      PoseSource& source = out.children[index];
      const std::span<const float> mask = layer.is_masked ? layer.cover.shares() : std::span<const float>();
      if (index > 0 || layer.is_masked) source.make_layer(layer.weight, mask, Space::local);
      if (layer.add) source.role = PoseSource::Role::add;
      source.root_motion = layer.gives_root_motion ? PoseSource::RootShare::weighted : PoseSource::RootShare::none;
      source.noun = "layer";
      source.label = labels[index];
      source.place = layer.place;
    }
    out.keeps_still_channels = true;
    out.pop_remedy = "change the layer's weight gradually";
    out.faults = faults_;
  }

 private:
  struct Layer {
    Place place;
    const LayerNode* node;
    const MachineLayer* machine;  // its own, or its source's
    const SyncedLayer* synced;
    Expression weight;
    BlendLayer cover;
    std::optional<AddLayer> add = {};
    bool is_masked = false;
    bool gives_root_motion = true;
    std::vector<MachineLayer::Timing> timings = {};

    double weight_in(const Control& control) const { return fade_in_weight(weight, control.values); }
  };

  struct Memory {
    std::vector<Travel> steps;  // for each layer
    int64_t emitted_on = -2;
    PoseRef to_hold;
    std::shared_ptr<const Rows> held;
  };

  void add_layer(const Fields& fields, NodeLoader& from) {
    const Node* node = from.pose(fields["pose"], labels.emplace_back(fields["name"].text()));
    const auto* machine = dynamic_cast<const MachineLayer*>(node);
    const auto* synced = dynamic_cast<const SyncedLayer*>(node);
    if ((machine == nullptr && synced == nullptr) || node->cached)
      fields["pose"].fail(
          "a layer of a Unity animator must be a unity.layer or a unity.synced_layer that is not cached");
    const Rows shares = read_mask_shares(fields, from);
    Layer& layer = layers_.emplace_back(Layer{fields.place(),
                                              dynamic_cast<const LayerNode*>(node),
                                              machine,
                                              synced,
                                              from.number(fields, "weight", 1),
                                              {from.rig, shares, Space::local}});
    if (fields.flag("additive", false)) layer.add.emplace(from.rig, shares);
    layer.is_masked = std::any_of(shares.begin(), shares.end(), [](float share) { return share != 1; });
    layer.gives_root_motion = !layer.add && fields.flag("root_motion", true);
  }

  void link(Layer& layer, const Fields& fields) {
    Layer& source = layers_[fields["synced_to"].integer(0, static_cast<int>(layers_.size()) - 1)];
    if (source.synced != nullptr || source.node->motions.size() != layer.node->motions.size())
      fields["synced_to"].fail("a synced layer needs a unity.layer with as many states");
    layer.machine = source.machine;
    if (fields.flag("timing", false)) source.timings.push_back({layer.synced, &layer.weight});
  }

  // One state without Write Defaults is enough.
  bool some_state_keeps_values() const {
    return std::any_of(layers_.begin(), layers_.end(), [](const Layer& layer) {
      return !std::ranges::all_of(layer.node->motions, &AnimatorState::writes_defaults);
    });
  }

  // Whether it always has keys for each channel that any clip has. No value is then ever left from the tick before.
  bool base_writes_all(const Rig& rig) const {
    const Layer& base = layers_[0];
    if (base.is_masked || !base.weight.is_constant() || base.add) return false;
    Rows in_any(rig.layout.pose_floats());
    for (const Layer& layer : layers_) {
      for (const AnimatorState* state : layer.node->motions) {
        for (const Motion::Leaf& leaf : state->motion.leaves)
          std::ranges::transform(in_any, leaf.channels.keyed(), in_any.begin(), std::ranges::max);
      }
    }
    const auto has_all = [&](const Motion::Leaf& leaf) { return leaf.channels.keyed() == in_any; };
    return std::ranges::all_of(base.node->motions, [&](const AnimatorState* state) {
      return !state->motion.has_gaps() && std::ranges::all_of(state->motion.leaves, has_all);
    });
  }

  PoseRef stack(Control& control, Recipe& recipe, PoseRef pose, bool with_additives) const {
    for (const Layer& layer : layers_) {
      const double weight = layer.weight_in(control);
      const std::vector<Voice>& voices = layer.node->mixer(control).voices();
      if (weight == 0 || voices.empty() || (layer.add && !with_additives)) continue;
      if (layer.add) {
        pose = recipe.add(*layer.add, {pose, mix_differences_of(control, recipe, voices)}, {weight});
        continue;
      }
      const PoseRef over = mix_over(control, recipe, voices, pose);
      pose = weight == 1 && !layer.is_masked ? over : recipe.add(layer.cover, {pose, over}, {weight});
    }
    return pose;
  }

  std::vector<Layer> layers_;
  bool holds_ = false;  // channels that nothing animates keep their last values
  std::vector<Diagnostic> faults_;
};

}  // namespace

const NodeType animator_node{"unity.animator", &animator_keys, load_node<Animator>};

}  // namespace posebake::unity
