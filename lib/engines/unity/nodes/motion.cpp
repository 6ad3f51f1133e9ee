#include "engines/unity/nodes/motion.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engines/unity/nodes/tree_weights.h"
#include "graph/playback/clock_number.h"

namespace posebake::unity {

const Keys Motion::keys{"a motion",
                        {{"clip", "text", "the clip that it plays"},
                         {"reference", "text", "on an additive layer, the clip whose first pose is taken from it"},
                         {"tree", "'1d'|'simple_directional'|'freeform_directional'|'freeform_cartesian'|'direct'",
                          "or the kind of blend tree that it is"},
                         {"axes", "[expression]", "the tree's one or two parameters"},
                         {"normalize", "bool", "whether a direct tree divides its weights by their sum (false)"},
                         {"children", "[any]", "the tree's motions"},
                         {"at", "[number]", "its threshold or position in its tree"},
                         {"weight", "expression", "its weight in a direct tree (0)"},
                         {"time_scale", "number", "its speed in its tree (1)"},
                         {"cycle_offset", "number", "how far ahead it plays, in its lengths (0)"}}};

class Motion::Loader {
 public:
  Loader(Motion& motion, NodeLoader& from) : motion_(motion), from_(from) {}

  Child load(const Fields& fields, double time_scale, double cycle_offset) {
    constexpr double slowest = 0.01, most = 1e6;
    const double own_scale = fields.number("time_scale", 1, -most, most);
    Child child{.time_scale =
                    time_scale * (std::abs(own_scale) < slowest ? std::copysign(slowest, own_scale) : own_scale)};
    cycle_offset += fields.number("cycle_offset", 0, -most, most);
    if (fields.find("clip") != nullptr) {
      child.leaf = add_leaf(fields, child.time_scale, cycle_offset);
    } else if (!fields["children"].items().empty()) {
      child.tree = add_tree(fields, child.time_scale, cycle_offset);
    } else {
      motion_.has_gaps_ = true;
    }
    return child;
  }

 private:
  int add_leaf(const Fields& fields, double time_scale, double cycle_offset) {
    const GraphClip& clip = from_.clip(fields["clip"]);
    const int use = ++uses_[&clip];
    Leaf& leaf = motion_.leaves.emplace_back(Leaf{clip,
                                                  use > 1 ? fmt::format("{}~{}", clip.name, use) : clip.name,
                                                  fields.place(),
                                                  time_scale,
                                                  cycle_offset,
                                                  {from_.rig, clip}});
    if (const Value* reference = fields.find("reference")) leaf.difference.emplace(from_.builder.clip(*reference));
    return static_cast<int>(motion_.leaves.size()) - 1;
  }

  int add_tree(const Fields& fields, double time_scale, double cycle_offset) {
    Tree tree{static_cast<Kind>(fields["tree"].choice(
        {"1d", "simple_directional", "freeform_directional", "freeform_cartesian", "direct"}, "kinds of tree"))};
    const size_t dimensions = tree.kind == Kind::direct ? 0 : tree.kind == Kind::threshold ? 1 : 2;
    const auto coordinates = [&](const Value& list) {
      if (list.items().size() != dimensions) list.fail(fmt::format("this kind of tree needs {} here", dimensions));
      return list.items();
    };
    for (const Value& axis : coordinates(fields["axes"])) tree.axes.push_back(parameter(axis));
    tree.normalizes = fields.flag("normalize", false);
    for (const Value& item : fields["children"].items()) {
      const Fields own(item, keys);
      Child child = load(own, time_scale, cycle_offset);
      const std::span<const Value> at = coordinates(own["at"]);
      for (size_t axis = 0; axis < dimensions; ++axis) child.at[axis] = at[axis].number(-1e30, 1e30);
      if (tree.kind == Kind::direct) child.parameter = parameter(own["weight"]);
      tree.sites.push_back({child.at, static_cast<int>(tree.children.size())});
      tree.children.push_back(child);
    }
    if (tree.kind == Kind::threshold) {
      std::stable_sort(tree.sites.begin(), tree.sites.end(),
                       [](const SampleMap::Site& a, const SampleMap::Site& b) { return a.at[0] < b.at[0]; });
    }
    if (tree.kind == Kind::freeform_directional) tree.bands.emplace(GradientBands::Kind::directional, tree.sites);
    if (tree.kind == Kind::freeform_cartesian) tree.bands.emplace(GradientBands::Kind::cartesian, tree.sites);
    motion_.has_direct_tree_ |= tree.kind == Kind::direct;
    motion_.trees_.push_back(std::move(tree));
    return static_cast<int>(motion_.trees_.size()) - 1;
  }

  int parameter(const Value& source) {
    const auto [known, is_new] = parameters_.try_emplace(source.text(), static_cast<int>(parameters_.size()));
    if (is_new) motion_.parameters.push_back(from_.expression(source, "parameter", Type::number));
    return known->second;
  }

  Motion& motion_;
  NodeLoader& from_;
  std::map<const GraphClip*, int> uses_;
  std::map<std::string, int> parameters_;
};

Motion::Motion(const Value& source, NodeLoader& from) { top_ = Loader(*this, from).load(Fields(source, keys), 1, 0); }

std::vector<SampleWeight> Motion::weights_in(const Tree& tree, const Values& values) const {
  std::vector<SampleWeight> weights;
  Point at{};
  for (size_t axis = 0; axis < tree.axes.size(); ++axis) at[axis] = clock_number(parameters[tree.axes[axis]], values);
  if (tree.bands) tree.bands->weigh(at, weights);
  if (tree.kind == Kind::threshold) weigh_by_threshold(tree.sites, at[0], weights);
  if (tree.kind == Kind::simple_directional) weigh_simple_directional(tree.sites, at, weights);
  if (tree.kind != Kind::direct) return weights;
  double sum = 0;
  for (size_t child = 0; child < tree.children.size(); ++child) {
    const double weight = clock_number(parameters[tree.children[child].parameter], values);
    if (weight <= 0) continue;
    weights.push_back({static_cast<int>(child), weight});
    sum += weight;
  }
  for (SampleWeight& each : weights) each.weight /= tree.normalizes ? sum : 1;
  return weights;
}

void Motion::weigh_child(const Child& child, double weight, const Values& values, Blend& blend) const {
  if (child.tree >= 0) {
    const Tree& tree = trees_[child.tree];
    for (const SampleWeight& each : weights_in(tree, values))
      weigh_child(tree.children[each.sample], weight * each.weight, values, blend);
    return;
  }
  const double duration = child.leaf < 0 ? 0 : leaves[child.leaf].clip.duration;
  blend.length += weight * (duration > 0 ? duration : 1) / std::abs(child.time_scale);
  if (child.leaf >= 0 && weight > 0) blend.leaves.push_back({child.leaf, weight});
}

void Motion::weigh(const Values& values, Blend& blend) const {
  // A direct tree's length shrinks with its weights.
  constexpr double shortest = 1e-3;
  blend.leaves.clear();
  blend.length = 0;
  weigh_child(top_, 1, values, blend);
  blend.length = blend.length == 0 ? 1 : std::max(blend.length, shortest);
}

void Motion::describe_child(const Child& child, const std::vector<Requirement>& needs, NodeDescription& out) const {
  constexpr double near = 1e-4;
  if (child.leaf >= 0) out.clips[child.leaf].to_be_chosen = needs;
  if (child.tree < 0) return;
  const Tree& tree = trees_[child.tree];
  for (const Child& inner : tree.children) {
    std::vector<Requirement> more = needs;
    for (size_t axis = 0; axis < tree.axes.size(); ++axis)
      more.push_back({&parameters[tree.axes[axis]], inner.at[axis] - near, inner.at[axis] + near});
    if (inner.parameter >= 0) more.push_back({&parameters[inner.parameter], 1, 1});
    describe_child(inner, more, out);
  }
}

void Motion::describe(NodeDescription& out) const {
  describe_child(top_, {}, out);
  out.clip_remedies = &NodeDescription::of_imported_clips;
  if (top_.tree >= 0) {
    for (const Child& child : trees_[top_.tree].children) out.plot.sites.push_back({child.at, child.leaf});
    for (const int axis : trees_[top_.tree].axes) out.plot.add_axis(parameters[axis]);
  }
  for (size_t index = 0; index < leaves.size(); ++index) {
    PoseSource& source = out.clips[index];
    source.label = leaves[index].label;
    source.place = leaves[index].place;
    source.loops = leaves[index].clip.loop;
    if (leaves[index].difference) source.role = PoseSource::Role::add;
    if (!is_tree()) continue;
    source.part = static_cast<int>(out.parts.size());
    out.parts.push_back({NodePart::Kind::sample, static_cast<int>(index), source.label, source.place});
  }
}

}  // namespace posebake::unity
