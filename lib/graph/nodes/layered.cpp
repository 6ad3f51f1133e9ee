#include "graph/nodes/layered.h"

#include <fmt/core.h>

#include "base/text.h"
#include "graph/control.h"
#include "graph/load/joints.h"

namespace posebake {
namespace {

const Keys layer_keys{"a layer",
                      {{"pose", "!pose", "the pose that goes on top"},
                       {"weight", "expression", "multiplies each joint's mask weight, 0 to 1 (1)"},
                       {"space", "'local'|'mesh'", "mesh keeps the layer's own facing, whatever is below it (local)"},
                       {"branches", "[text|@]", "joints and all below them", &branch_keys},
                       {"mask", "text|{number}", "a mask weight for each joint, or the name of an entry of `masks`"},
                       {"curves", "{number}", "a mask weight for named curves (1 for those that its clips animate)"},
                       {"pause", "bool", "whether its pose stands still while its weight is 0 (false)"}}};

const Keys layered_keys{"a layered node",
                        {{"base", "!pose", "the pose under the layers"},
                         {"layers", "![@]", "each is blended over the result so far", &layer_keys}},
                        {&common_node_keys}};

void share_animated_curves(const Node& node, std::set<const Node*>& seen, float* shares) {
  if (!seen.insert(&node).second) return;
  for (const GraphClip* clip : node.clips) {
    for (const int curve : clip->animated_curves) shares[curve] = 1;
  }
  for (const Node* child : node.children) share_animated_curves(*child, seen, shares);
}

void share_listed_curves(const Value& listing, const Skeleton& skeleton, float* shares) {
  const std::vector<std::string> names = skeleton.curve_names();
  for (const auto& [pattern, share] : listing.entries()) {
    bool matched = false;
    for (size_t curve = 0; curve < names.size(); ++curve) {
      if (!matches_glob(pattern.text(), names[curve])) continue;
      shares[curve] = static_cast<float>(share.number(0, 1));
      matched = true;
    }
    if (matched) continue;
    pattern.fail(fmt::format("no curve matches \"{}\"", pattern.text()),
                 names.empty() ? "these files have no named curves" : suggestion(pattern.text(), names, "curves"));
  }
}

Rows read_layer_shares(const Fields& fields, const Node& pose, NodeLoader& from) {
  fields.exclusive("branches", "mask");
  Rows shares = from.rig.no_shares();
  std::vector<double> mask(from.rig.layout.joints, 1);
  if (const Value* named = fields.find("mask")) mask = from.builder.mask(*named);
  if (const Value* branches = fields.find("branches")) {
    const std::span<const Value> items = branches->one_or_more();
    mask = from.builder.mask(Value::list({items.begin(), items.end()}, branches->place()));
  }
  std::copy(mask.begin(), mask.end(), shares.begin());
  float* curves = shares.data() + from.rig.first_curve_share();
  if (const Value* listing = fields.find("curves")) {
    share_listed_curves(*listing, from.rig.skeleton, curves);
  } else {
    std::set<const Node*> seen;
    share_animated_curves(pose, seen, curves);
  }
  if (std::all_of(shares.begin(), shares.end(), [](float share) { return share == 0; })) {
    from.builder.warnings().push_back({"empty-mask", fields.place(), "this layer's mask is 0 for every joint",
                                       "give a joint a mask weight above 0, or remove the layer"});
  }
  return shares;
}

}  // namespace

extern const NodeType layered_node{"layered", &layered_keys, load_node<Layered>};

Layered::Layered(NodeLoader& from) : base(from.pose("base")) {
  for (const Value& source : from.fields["layers"].items()) {
    const Fields fields(source, layer_keys);
    const std::string& label = labels.emplace_back(std::to_string(layers.size()));
    const Node* pose = from.pose(fields["pose"], label);
    layers.push_back({label, source.place(), pose, from.number(fields, "weight", 1),
                      BlendLayer(from.rig, read_layer_shares(fields, *pose, from), read_space(fields, Space::local)),
                      fields.flag("pause", false)});
  }
}

Advance Layered::advance(Control& control, const Visit& visit) const {
  Advance result = control.advance(*base, visit);
  for (const Layer& layer : layers) {
    const double weight = fade_in_weight(layer.weight, control.values);
    const Advance over = control.advance(*layer.pose, visit.share(weight, layer.pauses));
    if (weight > 0) result.yield_root_to(over);
    if (weight > 0 && result.lead_weight == 0) result = result.led_by(over);
  }
  return result;
}

PoseRef Layered::emit(Control& control, Recipe& recipe) const {
  PoseRef result = control.emit(*base, recipe);
  for (const Layer& layer : layers) {
    const double weight = fade_in_weight(layer.weight, control.values);
    if (weight > 0) result = recipe.add(layer.blend, {result, control.emit(*layer.pose, recipe)}, {weight});
  }
  return result;
}

void Layered::report(Control& control, NodeReport& report) const {
  report.add_child(0, 1);
  for (const Layer& layer : layers) {
    const double weight = fade_in_weight(layer.weight, control.values);
    report.add_child(report.children.size(), weight);
    report.weights.push_back({layer.label, weight});
  }
}

void Layered::describe(NodeDescription& out) const {
  out.children[0].label = "base";
  for (size_t i = 0; i < layers.size(); ++i) {
    PoseSource& source = out.children[i + 1];
    source.make_layer(layers[i].weight, layers[i].blend.shares(), layers[i].blend.space());
    source.label = layers[i].label;
    source.place = layers[i].place;
  }
  out.keeps_still_channels = true;
}

}  // namespace posebake
