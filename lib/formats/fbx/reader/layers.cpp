#include "formats/fbx/reader/layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "math/functions.h"

namespace posebake::fbx {
namespace {

// A vector's curves are "d|X", "d|Y" and "d|Z"; a number's has the property's name after "d|".
int component_of(std::string_view channel) {
  if (channel.starts_with("d|")) channel.remove_prefix(2);
  return channel == "Y" ? 1 : channel == "Z" ? 2 : 0;
}

// A share of a scale, keeping its sign.
Vec3 scale_share(Vec3 scale, double share) {
  if (share <= 0) return {1, 1, 1};
  for (int axis = 0; axis < 3 && share < 1; ++axis) {
    if (scale[axis] != 0) scale[axis] = std::copysign(math::exp(share * math::log(std::abs(scale[axis]))), scale[axis]);
  }
  return scale;
}

}  // namespace

Vec3 LayerCurves::at(const Moment& moment) const {
  Vec3 value = defaults;
  for (int axis = 0; axis < 3; ++axis) {
    if (curves[axis]) value[axis] = curves[axis]->at(moment.time, moment.side);
  }
  return value;
}

bool AnimatedProperty::keyed() const {
  return std::any_of(layers.begin(), layers.end(),
                     [](const LayerCurves& layer) { return layer.curves[0] || layer.curves[1] || layer.curves[2]; });
}

bool is_keyed(const Object& curve_node) {
  return std::any_of(curve_node.sources.begin(), curve_node.sources.end(),
                     [](const Link& link) { return link.object->is("AnimationCurve") && has_keys(*link.object); });
}

Vec3 defaults_of(const Object& curve_node, const Vec3& fallback) {
  Vec3 defaults = fallback;
  for (const Record& property : curve_node["Properties70"].children) {
    double& component = defaults[component_of(property.text(0))];
    component = property.number(property_value, component);
  }
  return defaults;
}

LayerStack::LayerStack(const Document& document, const Settings& settings, const Object& stack, Warnings& warnings)
    : document_(document), curve_reader_(document, settings, warnings), stack_(stack), warnings_(warnings) {
  const Properties origin(document.root()["FBXHeaderExtension"]["SceneInfo"]);
  from_maya_ = origin.own("Original|ApplicationName").text(property_value).starts_with("Maya");
  const std::vector<const Object*> layers = stack.sources_of("AnimationLayer");
  const auto is_solo = [](const Object* layer) { return layer->properties.integer("Solo") != 0; };
  const bool any_solo = std::any_of(layers.begin(), layers.end(), is_solo);
  std::set<const Object*> seen;
  for (const Object* layer : layers) {
    if (!seen.insert(layer).second) continue;
    const bool silenced = layer->properties.integer("Mute") || (any_solo && !is_solo(layer) && !layers_.empty());
    if (silenced) {
      layers_.emplace_back();
    } else {
      add_layer(*layer);
    }
  }
  // Where a layer has several for one property, the first counts.
  std::ranges::stable_sort(curve_nodes_, {}, &CurveNode::target);
  const auto twins = [](const CurveNode& a, const CurveNode& b) { return a.layer == b.layer && a.target == b.target; };
  curve_nodes_.erase(std::unique(curve_nodes_.begin(), curve_nodes_.end(), twins), curve_nodes_.end());
  curves_.reserve(3 * curve_nodes_.size());
}

void LayerStack::add_layer(const Object& object) {
  const size_t index = layers_.size();
  const Properties& properties = object.properties;
  const int64_t mode = properties.integer("BlendMode");
  Layer layer{mode == 0   ? Layer::Mode::additive
              : mode == 2 ? Layer::Mode::blend
                          : Layer::Mode::replace,
              properties.integer("RotationAccumulationMode") == 0, properties.integer("ScaleAccumulationMode") == 0};
  layer.percent.defaults.x = properties.number("Weight", 100);
  for (const Object* curve_node : object.sources_of("AnimationCurveNode")) {
    for (const Link& link : curve_node->targets) {
      if (link.target_property.empty()) continue;
      check_keys(++keys_);
      curve_nodes_.push_back({{document_.index_of(*link.object), link.target_property}, index, curve_node});
    }
  }
  for (const Link& link : object.sources) {
    if (link.target_property != "Weight" || !is_keyed(*link.object)) continue;
    layer.percent = read_curves(index, *link.object, layer.percent.defaults,
                                [&] { return fmt::format("the weight of {}", in_quotes(object.name)); });
  }
  const bool always_full = layer.percent.defaults.x >= 100 && !layer.percent.curves[0];
  if (!always_full && (index == 0 || layer.mode == Layer::Mode::replace)) {
    warnings_.push_back({"not-honoured", document_.place_of(object),
                         fmt::format("the weight of the {} layer {} is not honoured: it plays in full",
                                     index == 0 ? "base" : "override", in_quotes(object.name)),
                         "merge the layers or bake the animation on export"});
  }
  layers_.push_back(layer);
}

void LayerStack::check_keys(double keys) const {
  if (keys <= limits::keys) return;
  throw Error(document_.place_of(stack_),
              fmt::format("the take {} is over the limit of {} keys", in_quotes(stack_.name), limits::keys),
              "export a shorter range, or at a lower frame rate");
}

LayerCurves LayerStack::read_curves(size_t layer, const Object& curve_node, const Vec3& fallback,
                                    const CurveName& what) {
  LayerCurves result{layer, defaults_of(curve_node, fallback)};
  for (const Link& link : curve_node.sources) {
    if (!link.object->is("AnimationCurve") || !has_keys(*link.object)) continue;
    const size_t index = document_.index_of(*link.object);
    auto entry = curves_.find(index);
    if (entry == curves_.end()) {
      entry = curves_.emplace(index, curve_reader_.read(*link.object, what)).first;
      check_keys(keys_ += static_cast<double>(entry->second.keys()));
    }
    result.curves[component_of(link.target_property)] = &entry->second;
  }
  return result;
}

AnimatedProperty LayerStack::find(PropertyName property, const Vec3& rest, AnimatedProperty::Kind kind) {
  const PropertyName driver = driver_of(property);
  const CurveName what = [&] {
    return fmt::format("{} of {}", in_quotes(driver.name), in_quotes(driver.object->name));
  };
  const std::pair wanted(document_.index_of(*driver.object), driver.name);
  AnimatedProperty result{kind, rest};
  for (auto found = std::ranges::lower_bound(curve_nodes_, wanted, {}, &CurveNode::target);
       found != curve_nodes_.end() && found->target == wanted; ++found) {
    const size_t layer = found->layer;
    const bool adds = layer > 0 && layers_[layer].mode == Layer::Mode::additive;
    const double neutral = kind == AnimatedProperty::Kind::scale && layers_[layer].multiplies_scale ? 1 : 0;
    result.layers.push_back(read_curves(layer, *found->object, adds ? Vec3{neutral, neutral, neutral} : rest, what));
    const auto holds = [](const StoredCurve* curve) { return !curve || curve->constant(); };
    result.constant &= layer == 0 && std::ranges::all_of(result.layers.back().curves, holds);
  }
  return result;
}

std::vector<Jump> LayerStack::jumps(double start, double end) {
  std::vector<Jump> found;
  for (auto& [index, curve] : curves_) {
    if (!curve.add_jumps(start, end, limits::keys, found)) check_keys(HUGE_VAL);
  }
  return found;
}

void LayerStack::move_to(const Moment& moment) {
  moment_ = moment;
  for (Layer& layer : layers_) layer.weight = std::clamp(layer.percent.at(moment).x / 100, 0.0, 1.0);
}

Vec3 LayerStack::Layer::over(const Vec3& below, const Vec3& own, AnimatedProperty::Kind kind,
                             const Reading& reading) const {
  if (mode == Mode::replace) return own;
  const bool adds = mode == Mode::additive;
  const Vec3 by_component = (adds ? below : below * (1 - weight)) + own * weight;
  if (kind == AnimatedProperty::Kind::rotation && whole_rotations) {
    const EulerOrder& order = adds ? reading.additive : reading.blend;
    const Quat base = from_euler(below, order), turn = from_euler(own, order);
    const Quat result = adds ? base * slerp({}, turn, weight) : slerp(base, turn, weight);
    return reading.nearest_angles ? to_euler_near(result, order, by_component) : to_euler(result, order);
  }
  if (kind == AnimatedProperty::Kind::scale && multiplies_scale) {
    return scaled(adds ? below : scale_share(below, 1 - weight), scale_share(own, weight));
  }
  return by_component;
}

Vec3 LayerStack::blended(const AnimatedProperty& property, const Reading& reading) const {
  Vec3 result = property.rest;
  for (const LayerCurves& curves : property.layers) {
    const Vec3 own = curves.at(moment_);
    result = curves.layer == 0 ? own : layers_[curves.layer].over(result, own, property.kind, reading);
  }
  return result;
}

// One scene from Maya shows a pass-through layer blending angles as if their order were XYZ, which the node then reads
// in its own. Another shows an additive layer keeping to the node's order. Nothing shows what other programs do, or
// that the first holds for every scene.
LayeredRotation LayerStack::rotation(const AnimatedProperty& property, const EulerOrder& order) const {
  const Vec3 in_own_order = blended(property, {order, order});
  if (order == xyz_order || property.layers.back().layer == 0) return {in_own_order};
  const auto differ = [&](const Vec3& a, const Vec3& b) {
    return !same_turn(from_euler(a, order), from_euler(b, order));
  };
  // A layer that is off, or hides all below it, has nothing to blend.
  const bool mixes = std::any_of(property.layers.begin(), property.layers.end(), [&](const LayerCurves& curves) {
    const Layer& layer = layers_[curves.layer];
    return curves.layer > 0 && layer.mode == Layer::Mode::blend && layer.whole_rotations && layer.weight > 0 &&
           layer.weight < 1;
  });
  const Vec3 as_maya = mixes ? blended(property, {order, xyz_order, true}) : in_own_order;
  if (differ(as_maya, in_own_order)) return {as_maya, true, true};
  return {in_own_order, false, !from_maya_ && differ(in_own_order, blended(property, {xyz_order, xyz_order, true}))};
}

}  // namespace posebake::fbx
