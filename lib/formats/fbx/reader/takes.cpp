#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/fbx/reader/contents.h"
#include "formats/fbx/reader/layers.h"

namespace posebake::fbx {
namespace {

using Sample = std::array<float, 4>;

// A key that takes the next key's value has its own on its moment, so its jump comes this much later.
constexpr double jump_delay = 4 * time_tolerance;

constexpr double visible_shear = 0.01;

// A time in the take on which it is sampled: one of the file's frames, a jump of some curve, or both.
struct SampleTime {
  double time = 0;
  bool frame = false, jump_before = false, jump_after = false;
};

// Collects one channel. It takes a stop that is no frame only if it jumps there, so between frames it stays straight.
class ChannelKeys {
 public:
  explicit ChannelKeys(int width) : track_{width} {}

  void set(Side side, const Track::Value& value) {
    for (size_t i = 0; i < value.size(); ++i) sides_[static_cast<int>(side)][i] = static_cast<float>(value[i]);
  }

  void finish_stop(const SampleTime& stop, double next_time) {
    const auto& [before, on, after] = sides_;
    const bool jumps_in = stop.jump_before && stop.time > 0 && before != on;
    const bool jumps_out = stop.jump_after && after != on && stop.time + jump_delay < next_time;
    if (jumps_in) add(stop.time, before);
    if (stop.frame || jumps_in || jumps_out) add(stop.time, on);
    if (!jumps_out) return;
    add(stop.time + jump_delay, on);
    add(stop.time + jump_delay, after);
  }

  // A channel with no keys of its own that stays at rest is left empty, so that another skeleton's rest can stand in.
  Track finish(bool keyed, const Track::Value& rest) {
    if (!track_.constant()) return std::move(track_);
    Track held{track_.width};
    const std::vector<float> value(track_.values.begin(), track_.values.begin() + held.width);
    const auto same = [](float a, double b) { return std::abs(a - b) <= 1e-6 * (1 + std::abs(b)); };
    if (keyed || !std::equal(value.begin(), value.end(), rest.begin(), same))
      held = {held.width, held.interpolation, {0}, value};
    return held;
  }

 private:
  // A value that is held needs only the keys at its two ends.
  void add(double time, const Sample& sample) {
    repeats_ = !track_.empty() && sample == last_ ? std::min(repeats_ + 1, 2) : 0;
    last_ = sample;
    if (repeats_ == 2) {
      track_.times.back() = time;
      return;
    }
    track_.times.push_back(time);
    for (int i = 0; i < track_.width; ++i) track_.values.push_back(sample[i]);
  }

  Track track_;
  std::array<Sample, 3> sides_{};
  Sample last_{};
  int repeats_ = 0;
};

Track::Value track_value(const Vec3& v) { return {v.x, v.y, v.z, 0}; }
Track::Value track_value(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

// Two scales that have both changed sign since the rest pose are a half turn about the third axis, and are given as
// one, so that the rotation says which way the joint faces.
Transform with_signs_of(const Vec3& rest_scale, Transform local) {
  Vec3 kept_axis{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) kept_axis[axis] = local.scale[axis] * rest_scale[axis] < 0 ? 0 : 1;
  if (dot(kept_axis, kept_axis) != 1) return local;
  return {local.translation, local.rotation * axis_angle(kept_axis, 180),
          scaled(local.scale, kept_axis * 2 - Vec3{1, 1, 1})};
}

struct MovingNode {
  int index = 0;
  NodeValues values;                                         // at the latest moment
  std::vector<std::pair<int, AnimatedProperty>> properties;  // by NodeValues::Index, rising
  bool still = true;                                         // so its first sample is all that it needs
  ChannelKeys translation{3}, rotation{4}, scale{3};
  bool sheared = false, past_limit = false, unsettled_order = false;

  bool keyed(int property) const {
    return std::any_of(properties.begin(), properties.end(),
                       [&](const auto& entry) { return entry.first == property && entry.second.keyed(); });
  }
};

struct MovingCurve {
  size_t index = 0;
  AnimatedProperty property;
  ChannelKeys keys{1};
};

class TakeSampler {
 public:
  TakeSampler(const Contents& contents, const TakeSpan& span, Warnings& warnings)
      : contents_(contents),
        span_(span),
        warnings_(warnings),
        layers_(contents.document, contents.settings, *span.stack, warnings),
        hierarchy_(contents.at_rest) {}

  Take run() {
    find_moving_nodes();
    find_moving_curves();
    if (!nodes_.empty() || !curves_.empty()) visit_stops(find_jumps());
    warn(&MovingNode::sheared,
         "scale compensation under a non-uniform or zero scale is only approximate for the shape of",
         "scale their parents evenly, and not to zero");
    warn(&MovingNode::past_limit, "transform limits are not honoured, and keys pass those of",
         "bake the animation on export");
    warn(&MovingNode::unsettled_order,
         "layers that blend whole rotations in another order than XYZ may differ from the authoring tool's, on",
         "merge the layers or bake the animation on export");
    return finish();
  }

  // Of what has been run.
  const Corrections& corrections() const { return corrections_; }

 private:
  void find_moving_nodes() {
    using Kind = AnimatedProperty::Kind;
    const std::vector<Node>& nodes = contents_.nodes;
    // A node with no curves still moves if it has to make up for a moving ancestor's scale.
    std::vector<bool> below_motion(nodes.size()), compensates(nodes.size());
    for (int index = 0; index < std::ssize(nodes); ++index) {
      if (contents_.joint_of_node[index] < 0) continue;
      const Node& node = nodes[index];
      MovingNode moving{index, node.rest};
      for (int i = 0; i < NodeValues::count; ++i) {
        const Kind kind = i == NodeValues::rotation ? Kind::rotation
                          : i == NodeValues::scale  ? Kind::scale
                                                    : Kind::plain;
        AnimatedProperty property = layers_.find({node.object, NodeValues::names[i]}, node.rest.values[i], kind);
        keys_per_stop_ += static_cast<double>(property.layers.size());
        moving.still &= property.constant;
        if (!property.layers.empty()) moving.properties.emplace_back(i, std::move(property));
      }
      const bool animated = !moving.properties.empty();
      below_motion[index] = animated || (node.parent >= 0 && below_motion[node.parent]);
      compensates[index] = node.parent >= 0 && (node.inherit != Inherit::matrix || compensates[node.parent]);
      moving.still &= !compensates[index];
      if (animated || (below_motion[index] && compensates[index])) nodes_.push_back(std::move(moving));
    }
    to_sample_.reserve(nodes_.size());
    for (MovingNode& node : nodes_) to_sample_.push_back(&node);
    keys_per_stop_ = std::max(keys_per_stop_, 3.0 * static_cast<double>(nodes_.size()));
  }

  void find_moving_curves() {
    for (size_t i = 0; i < contents_.curve_sources.size(); ++i) {
      const CurveSource& source = contents_.curve_sources[i];
      Vec3 rest;
      rest[source.component] = contents_.skeleton.curves[i].rest * source.divisor;
      AnimatedProperty property = layers_.find(source.property, rest, AnimatedProperty::Kind::plain);
      keys_per_stop_ += static_cast<double>(property.layers.size());
      if (!property.layers.empty()) curves_.push_back({i, std::move(property)});
    }
  }

  // In the take's time, sorted.
  std::vector<Jump> find_jumps() {
    std::vector<Jump> jumps = layers_.jumps(span_.start, span_.start + span_.info.duration);
    for (Jump& jump : jumps) jump.time -= span_.start;
    std::sort(jumps.begin(), jumps.end(), [](const Jump& a, const Jump& b) { return a.time < b.time; });
    return jumps;
  }

  void visit_stops(const std::vector<Jump>& jumps) {
    const FrameRate& rate = contents_.settings.frame_rate;
    const double duration = span_.info.duration;
    layers_.check_keys(duration * rate.per_second() * keys_per_stop_);
    auto jump = jumps.begin();
    int64_t frame = 0;
    const auto next_stop = [&] {
      SampleTime stop{frame > 0 && reached(rate.time_of(frame), duration) ? duration : rate.time_of(frame), true};
      if (frame > 0 && jump != jumps.end() && !reached(jump->time, stop.time)) stop = {jump->time};
      frame += stop.frame ? 1 : 0;
      for (; jump != jumps.end() && reached(stop.time, jump->time); ++jump) {
        (jump->side == Side::before ? stop.jump_before : stop.jump_after) = true;
      }
      return stop;
    };
    SampleTime stop = next_stop();
    for (double count = 1; stop.time < duration; ++count) {
      layers_.check_keys(count * keys_per_stop_);
      const SampleTime next = next_stop();
      visit(stop, next.time);
      stop = next;
    }
    visit(stop, stop.time);
  }

  void visit(const SampleTime& stop, double next_time) {
    if (stop.jump_before) sample(stop.time, Side::before);
    sample(stop.time, Side::on);
    if (stop.jump_after) sample(stop.time, Side::after);
    for (MovingNode* node : to_sample_) {
      for (ChannelKeys* keys : {&node->translation, &node->rotation, &node->scale}) keys->finish_stop(stop, next_time);
    }
    if (stop.time == 0) std::erase_if(to_sample_, [](const MovingNode* node) { return node->still; });
    for (MovingCurve& curve : curves_) curve.keys.finish_stop(stop, next_time);
  }

  [[noreturn]] void not_finite(const Object& object, double time) const {
    throw Error(contents_.document.place_of(object),
                fmt::format("{} is NaN or infinite {:.6g} s into the take {}", in_quotes(object.name), time,
                            in_quotes(span_.info.name)),
                "fix its keys and their tangents, and export again");
  }

  Vec3 layered_angles(MovingNode& moving, const AnimatedProperty& property, const EulerOrder& order) {
    const LayeredRotation rotation = layers_.rotation(property, order);
    if (rotation.corrected) corrections_.insert(Correction::fbx_layer_order);
    moving.unsettled_order |= rotation.unsettled;
    return rotation.angles;
  }

  Transform evaluate(MovingNode& moving) {
    const Node& node = contents_.nodes[moving.index];
    NodeValues& values = moving.values;
    for (const auto& [index, property] : moving.properties) {
      if (property.constant && sampled_) continue;
      values.values[index] = index == NodeValues::rotation ? layered_angles(moving, property, node.order(values))
                                                           : layers_.value(property);
    }
    if (node.corrected(values)) corrections_.insert(Correction::fbx_rotation_active);
    for (const Limit& limit : node.limits) moving.past_limit |= limit.passed_by(values);
    return node.local(values);
  }

  void sample(double time, Side side) {
    layers_.move_to({span_.start + time, side});
    for (MovingNode* node : to_sample_) {
      MovingNode& moving = *node;
      const Transform local = with_signs_of(contents_.scene_nodes[moving.index].joint.rest.scale,
                                            hierarchy_.place(moving.index, evaluate(moving)));
      if (!fits_floats(local)) not_finite(*contents_.nodes[moving.index].object, time);
      moving.translation.set(side, track_value(local.translation));
      moving.rotation.set(side, track_value(local.rotation));
      moving.scale.set(side, track_value(local.scale));
      moving.sheared |= hierarchy_.shear(moving.index) > visible_shear;
    }
    for (MovingCurve& curve : curves_) {
      const CurveSource& source = contents_.curve_sources[curve.index];
      const double value = layers_.value(curve.property)[source.component] / source.divisor;
      if (!fits_floats({{value}})) not_finite(*source.property.object, time);
      curve.keys.set(side, {value});
    }
    sampled_ = true;
  }

  void warn(bool MovingNode::*flag, std::string_view fault, const std::string& remedy) const {
    std::vector<std::string> names;
    for (const MovingNode& moving : nodes_) {
      if (moving.*flag) names.push_back(printable(contents_.nodes[moving.index].object->name));
    }
    if (names.empty()) return;
    warnings_.push_back({"not-honoured", contents_.document.place_of(*span_.stack),
                         fmt::format("in the take {}, {} {}", in_quotes(span_.info.name), fault, listed(names, 5)),
                         remedy});
  }

  Take finish() {
    const Skeleton& skeleton = contents_.skeleton;
    Take take{span_.info.name, span_.info.duration, std::vector<JointTracks>(skeleton.joints.size()),
              std::vector<Track>(skeleton.curves.size(), Track{1})};
    for (MovingNode& node : nodes_) {
      const Transform& rest = contents_.scene_nodes[node.index].joint.rest;
      take.joints[contents_.joint_of_node[node.index]] = {
          node.translation.finish(node.keyed(NodeValues::translation), track_value(rest.translation)),
          node.rotation.finish(node.keyed(NodeValues::rotation), track_value(rest.rotation)),
          node.scale.finish(node.keyed(NodeValues::scale), track_value(rest.scale))};
    }
    for (MovingCurve& curve : curves_) {
      take.curves[curve.index] = curve.keys.finish(curve.property.keyed(), {skeleton.curves[curve.index].rest});
    }
    return take;
  }

  const Contents& contents_;
  const TakeSpan& span_;
  Warnings& warnings_;
  LayerStack layers_;
  Hierarchy hierarchy_;
  std::vector<MovingNode> nodes_;
  std::vector<MovingNode*> to_sample_;
  std::vector<MovingCurve> curves_;
  bool sampled_ = false;
  double keys_per_stop_ = 0;
  Corrections corrections_;
};

}  // namespace

Take sample_take(const Contents& contents, const TakeSpan& span, Warnings& warnings) {
  return TakeSampler(contents, span, warnings).run();
}

Corrections corrections_of_rest(const Contents& contents) {
  for (const Node& node : contents.nodes) {
    if (contents.joint_of(*node.object) >= 0 && node.corrected(node.rest)) return {Correction::fbx_rotation_active};
  }
  return {};
}

Corrections corrections_of_take(const Contents& contents, const TakeSpan& span) {
  const bool layered = span.stack->sources_of("AnimationLayer").size() > 1;
  const auto unstated = [](const Node& node) { return node.activity_unstated; };
  if (!layered && std::none_of(contents.nodes.begin(), contents.nodes.end(), unstated)) return {};
  Warnings unused;
  TakeSampler sampler(contents, span, unused);
  sampler.run();
  return sampler.corrections();
}

}  // namespace posebake::fbx
