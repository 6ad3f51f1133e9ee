#include "formats/fbx/reader/nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "formats/fbx/conventions.h"

namespace posebake::fbx {
namespace {

// Scales that passed through floats and matrices are this far from even.
constexpr double scale_noise = 1e-5;

bool is_even(const Vec3& scale) {
  return std::max(std::abs(scale.y - scale.x), std::abs(scale.z - scale.x)) <= scale_noise * std::abs(scale.x);
}

Affine scaling(const Vec3& scale) { return to_affine({{}, {}, scale}); }

// The turn as it looks through a mirror for each negative component.
Quat seen_through(const Vec3& mirror, const Quat& q) {
  const double x = mirror.x < 0 ? -1 : 1, y = mirror.y < 0 ? -1 : 1, z = mirror.z < 0 ? -1 : 1;
  return {q.x * y * z, q.y * x * z, q.z * x * y, q.w};
}

double reciprocal_or_one(double scale) { return std::abs(scale) > 1e-12 ? 1 / scale : 1; }

const Object* parent_of(const Object& model) {
  for (const Link& link : model.targets) {
    if (link.object->is("Model") && link.source_property.empty() && link.target_property.empty()) return link.object;
  }
  return nullptr;
}

std::vector<Limit> limits_of(const Object& model) {
  constexpr std::pair<int, std::string_view> channels[] = {
      {NodeValues::translation, "Translation"}, {NodeValues::rotation, "Rotation"}, {NodeValues::scale, "Scaling"}};
  std::vector<Limit> found;
  for (const auto& [property, channel] : channels) {
    if (!model.properties.integer(std::string(channel) + "Active")) continue;
    for (const double sign : {-1, 1}) {
      const std::string name = std::string(channel) + (sign < 0 ? "Min" : "Max");
      for (int axis = 0; axis < 3; ++axis) {
        if (model.properties.integer(name + "XYZ"[axis]))
          found.push_back({property, axis, sign, model.properties.vector(name)[axis]});
      }
    }
  }
  return found;
}

FixedTurns fixed_turns(const NodeValues& values) {
  return {from_euler(values.values[NodeValues::pre_rotation], xyz_order),
          inverse(from_euler(values.values[NodeValues::post_rotation], xyz_order))};
}

Node read_node(const Document& document, const Object& model) {
  Node node{&model};
  for (int i = 0; i < NodeValues::count; ++i) {
    const auto [owner, name] = driver_of({&model, NodeValues::names[i]});
    node.rest.values[i] = owner->properties.vector(name, i == NodeValues::scale ? Vec3{1, 1, 1} : Vec3{});
    if (is_finite(node.rest.values[i])) continue;
    throw Error(document.place(owner->properties.find(name)),
                fmt::format("{} of {} is NaN or infinite", NodeValues::names[i], in_quotes(model.name)),
                "fix the value and export again");
  }
  node.rest_turns = fixed_turns(node.rest);
  node.limits = limits_of(model);
  const Properties& properties = model.properties;
  const int64_t inherit = properties.integer("InheritType", 1);
  if (inherit >= 0 && inherit <= 2) node.inherit = static_cast<Inherit>(inherit);
  const bool for_limits_only = properties.integer("RotationSpaceForLimitOnly") != 0;
  node.rotation_active = properties.integer("RotationActive") != 0 && !for_limits_only;
  node.activity_unstated = !properties.find("RotationActive") && !for_limits_only;
  return node;
}

EulerOrder stated_order(const NodeValues& values) {
  const double index = values.values[NodeValues::order].x;
  return index >= 0 && index < 6 ? rotation_orders[static_cast<size_t>(index)] : xyz_order;
}

Quat turn_of(const Node& node, const NodeValues& values, bool rotation_active) {
  using V = NodeValues;
  const auto& v = values.values;
  if (!rotation_active) return from_euler(v[V::rotation], xyz_order);
  const auto& rest = node.rest.values;
  const bool as_at_rest = v[V::pre_rotation] == rest[V::pre_rotation] && v[V::post_rotation] == rest[V::post_rotation];
  const FixedTurns fixed = as_at_rest ? node.rest_turns : fixed_turns(values);
  return fixed.pre * from_euler(v[V::rotation], stated_order(values)) * fixed.inverse_post;
}

double scale_that_undoes_units(const Node& top, const Settings& settings) {
  const Vec3& scale = top.rest.values[NodeValues::scale];
  const bool undoes = is_even(scale) && std::abs(scale.x * settings.metres_per_unit - 1) <= scale_noise;
  return undoes ? 1 / settings.metres_per_unit : 1;
}

}  // namespace

bool fits_floats(const Transform& transform) {
  const auto& [translation, rotation, scale] = transform;
  return dot(translation, translation) + dot(rotation, rotation) + dot(scale, scale) < 1e76;
}

PropertyName driver_of(const PropertyName& driven) {
  PropertyName property = driven;
  for (int hop = 0; hop < limits::nesting; ++hop) {
    const std::span<const Link> links = property.object->sources;
    const auto link = std::find_if(links.begin(), links.end(), [&](const Link& candidate) {
      return !candidate.source_property.empty() && candidate.target_property == property.name &&
             candidate.object->properties.find(candidate.source_property);
    });
    if (link == links.end()) return property;
    property = {link->object, link->source_property};
  }
  return driven;  // a ring of connections drives nothing
}

bool same_turn(const Quat& a, const Quat& b) { return length((a * inverse(b)).axis_part()) < 1e-7; }

EulerOrder Node::order(const NodeValues& values) const { return rotation_active ? stated_order(values) : xyz_order; }

bool Node::corrected(const NodeValues& values) const {
  return activity_unstated && !same_turn(turn_of(*this, values, true), turn_of(*this, values, false));
}

// Scales about one pivot and turns about another, with an offset after each.
Transform Node::local(const NodeValues& values) const {
  using V = NodeValues;
  const auto& v = values.values;
  // Where 1.0 was right, its rounding is kept too.
  const Quat turn = turn_of(*this, values, rotation_active || (activity_unstated && !corrected(values)));
  const Vec3 arm =
      v[V::scale_pivot] - scaled(v[V::scale], v[V::scale_pivot]) + v[V::scale_offset] - v[V::rotation_pivot];
  return {v[V::translation] + (v[V::rotation_offset] + v[V::rotation_pivot] + rotate(turn, arm)), turn, v[V::scale]};
}

std::vector<Node> read_nodes(const Document& document, const Settings& settings) {
  // Our own files hold a skeleton's scales as they were.
  const bool ours = document.root()["FBXHeaderExtension"]["Creator"].text(0).starts_with(our_creator);
  std::vector<std::vector<const Object*>> children(document.objects().size());
  std::vector<Node> nodes;
  for (const Object& model : document.objects()) {
    if (!model.is("Model")) continue;
    if (const Object* parent = parent_of(model)) {
      children[document.index_of(*parent)].push_back(&model);
    } else {
      Node& top = nodes.emplace_back(read_node(document, model));
      if (!ours) top.unit_scale = scale_that_undoes_units(top, settings);
    }
  }
  for (size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const Object* model : std::exchange(children[document.index_of(*nodes[parent].object)], {})) {
      Node& node = nodes.emplace_back(read_node(document, *model));
      node.parent = static_cast<int>(parent);
      node.unit_scale = nodes[parent].unit_scale;
    }
  }
  for (const std::vector<const Object*>& unreached : children) {
    if (unreached.empty()) continue;
    document.damaged(*unreached[0]->record,
                     fmt::format("the parents of {} form a cycle", in_quotes(unreached[0]->name)));
  }
  return nodes;
}

Hierarchy::Hierarchy(const std::vector<Node>& nodes, const Settings& settings)
    : nodes_(nodes), settings_(settings), placed_(nodes.size()) {}

Transform Hierarchy::plain(const Node& node, const Transform& local, Placed& placed) const {
  placed = {local.scale};
  if (node.parent < 0) return local;
  const Placed& parent = placed_[node.parent];

  // The true local matrix is undo * rotation * placed.scale.
  Vec3 undo{1, 1, 1};
  if (node.inherit != Inherit::matrix) {
    placed.inherited = node.inherit == Inherit::scale_by_axis ? parent.scale : parent.inherited;
    placed.scale = scaled(local.scale, placed.inherited);
    undo = {reciprocal_or_one(parent.scale.x), reciprocal_or_one(parent.scale.y), reciprocal_or_one(parent.scale.z)};
    placed.unrecoverable = node.inherit == Inherit::no_scale && parent.scale.x * parent.scale.y * parent.scale.z == 0;
  }
  if (parent.exact && is_even(undo)) {
    const bool cancels = node.inherit == Inherit::scale_by_axis && is_even(parent.scale);
    return cancels ? local : Transform{local.translation, local.rotation, scaled(placed.scale, undo)};
  }

  const Affine wanted = parent.left_out * scaling(undo) * to_affine({{}, local.rotation, placed.scale});
  const Quat rotation = seen_through(undo, local.rotation);
  const Affine stretch = to_affine({{}, inverse(rotation)}) * wanted;
  const Vec3 scale{stretch.x.x, stretch.y.y, stretch.z.z};
  placed.left_out =
      scaling({reciprocal_or_one(scale.x), reciprocal_or_one(scale.y), reciprocal_or_one(scale.z)}) * stretch;
  placed.exact = false;
  return {parent.left_out.direction(local.translation), rotation, scale};
}

Transform Hierarchy::place(int index, const Transform& local) {
  const Node& node = nodes_[index];
  Transform result = plain(node, local, placed_[index]);
  result.translation = result.translation * (settings_.metres_per_unit * (node.parent < 0 ? 1 : node.unit_scale));
  if (settings_.mirrored) {
    result.translation.x = -result.translation.x;
    result.rotation = seen_through({-1, 1, 1}, result.rotation);
  }
  if (node.parent >= 0) return result;
  return {rotate(settings_.to_y_up, result.translation), settings_.to_y_up * result.rotation,
          result.scale / node.unit_scale};
}

Affine Hierarchy::left_out(int node) const {
  const Affine mirror = scaling({settings_.mirrored ? -1.0 : 1.0, 1, 1});
  return mirror * placed_[node].left_out * mirror;
}

double Hierarchy::shear(int node) const {
  const Placed& placed = placed_[node];
  const Affine &matrix = placed.left_out, identity;
  if (placed.unrecoverable) return 1;
  return placed.exact ? 0
                      : length(matrix.x - identity.x) + length(matrix.y - identity.y) + length(matrix.z - identity.z);
}

Affine Hierarchy::to_metres(int node) const {
  const double size = settings_.metres_per_unit * nodes_[node].unit_scale;
  return scaling({settings_.mirrored ? -size : size, size, size});
}

}  // namespace posebake::fbx
