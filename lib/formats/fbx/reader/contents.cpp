#include "formats/fbx/reader/contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "formats/fbx/reader/layers.h"
#include "formats/fbx/reader/morphs.h"

namespace posebake::fbx {
namespace {

bool is_bone(const Object& model) {
  const auto is_skeleton = [](const Object& object) {
    return object.subtype == "LimbNode" || object.subtype == "Limb" || object.subtype == "Root";
  };
  const Object* attribute = model.first_source("NodeAttribute");
  return is_skeleton(model) || (attribute && is_skeleton(*attribute)) ||
         std::any_of(model.targets.begin(), model.targets.end(),
                     [](const Link& link) { return link.object->is("Deformer", "Cluster"); });
}

// A curve node with no keys still moves a node if its defaults are not the node's own values.
bool is_animated(const Node& node) {
  const std::vector<const Object*> curve_nodes = node.object->sources_of("AnimationCurveNode");
  if (std::any_of(curve_nodes.begin(), curve_nodes.end(), [](const Object* own) { return is_keyed(*own); }))
    return true;
  for (int i = 0; i < NodeValues::count; ++i) {
    const auto [owner, name] = driver_of({node.object, NodeValues::names[i]});
    const Vec3& rest = node.rest.values[i];
    for (const Link& link : owner->sources) {
      if (link.target_property != name || !link.object->is("AnimationCurveNode")) continue;
      if (is_keyed(*link.object) || length(defaults_of(*link.object, rest) - rest) > 1e-5 * (1 + length(rest)))
        return true;
    }
  }
  return false;
}

struct FoundCurve {
  MorphName name;
  double rest = 0;
  CurveSource source;
};

void add_morph_weights(const Document& document, const Object& model, const Object& geometry,
                       std::vector<FoundCurve>& found) {
  size_t index = 0;
  for (const MorphChannel& channel : morph_channels(document, geometry)) {
    found.push_back({{model.name, channel.name, index++}, channel.rest_percent / 100, {channel.percent, 0, 100}});
  }
}

void add_user_properties(const Document& document, const Object& model, std::vector<FoundCurve>& found) {
  std::set<std::string_view> seen;
  for (const Link& link : model.sources) {
    const std::string_view name = link.target_property;
    const Record& property = model.properties.own(name);
    const bool users = property.text(property_flags).find('U') != std::string_view::npos;
    if (!users || !is_keyed(*link.object) || !seen.insert(name).second) continue;
    // A limited number is followed by its two limits, so the count of values does not tell a vector.
    const bool vector = link.object->properties.own("d|Y") && link.object->properties.own("d|Z");
    for (int axis = 0; axis < (vector ? 3 : 1); ++axis) {
      const std::string suffix = vector ? std::string{'.', "xyz"[axis]} : "";
      found.push_back({{model.name, document.decoded(name) + suffix},
                       property.number(property_value + axis),
                       {{&model, name}, axis}});
    }
  }
}

struct TickSpan {
  double start = 0, stop = 0;
};

TickSpan span_of_keys(const Document& document, const Object& stack) {
  TickSpan span{HUGE_VAL, -HUGE_VAL};
  std::set<const Object*> seen;
  const auto unseen = [&](const Object& owner, std::string_view type) {
    std::vector<const Object*> objects = owner.sources_of(type);
    std::erase_if(objects, [&](const Object* object) { return !seen.insert(object).second; });
    return objects;
  };
  for (const Object* layer : unseen(stack, "AnimationLayer")) {
    for (const Object* curve_node : unseen(*layer, "AnimationCurveNode")) {
      for (const Object* curve : unseen(*curve_node, "AnimationCurve")) {
        for (const double time : key_times(document, *curve)) {
          span = {std::min(span.start, time), std::max(span.stop, time)};
        }
      }
    }
  }
  return span.start <= span.stop ? span : TickSpan{};
}

// The stack's own span; failing that the older summary of takes, the reference span, and at last the keys'.
TickSpan span_of_take(const Document& document, const Object& stack, const Record& summary) {
  const Properties& properties = stack.properties;
  const TickSpan own{properties.number("LocalStart"), properties.number("LocalStop")};
  if (own.stop > own.start || (own.stop == own.start && own.start != 0)) return own;
  for (const TickSpan& span : {TickSpan{summary["LocalTime"].number(0), summary["LocalTime"].number(1)},
                               TickSpan{properties.number("ReferenceStart"), properties.number("ReferenceStop")}}) {
    if (span.stop > span.start) return span;
  }
  return span_of_keys(document, stack);
}

void find_joints(Contents& contents) {
  const Document& document = contents.document;
  for (int i = 0; i < std::ssize(contents.nodes); ++i) {
    using Role = SceneNode::Role;
    const Node& node = contents.nodes[i];
    const Object& model = *node.object;
    const Transform rest = contents.at_rest.place(i, node.local(node.rest));
    if (!fits_floats(rest)) document.damaged(*model.record, in_quotes(model.name) + " is infinitely far or large");
    contents.node_of_object[document.index_of(model)] = i;
    contents.scene_nodes.push_back({{model.name.empty() ? "node" : model.name, node.parent, rest},
                                    is_bone(model)      ? Role::bone
                                    : is_animated(node) ? Role::animated
                                                        : Role::other});
  }
  contents.joint_of_node = choose_joints(contents.scene_nodes, document.place({}), contents.skeleton);
}

void find_named_curves(Contents& contents) {
  const Document& document = contents.document;
  constexpr size_t most_curves = 1'000'000;
  std::vector<FoundCurve> found;
  std::set<const Object*> seen;
  for (const Node& node : contents.nodes) {
    const Object* geometry = node.object->first_source("Geometry", "Mesh");
    if (geometry && seen.insert(geometry).second) add_morph_weights(document, *node.object, *geometry, found);
    add_user_properties(document, *node.object, found);
    if (found.size() > most_curves) document.damaged(*node.object->record, "it has over a million curves");
  }
  std::vector<MorphName> wanted;
  wanted.reserve(found.size());
  for (const FoundCurve& curve : found) wanted.push_back(curve.name);
  const std::vector<std::string> names = morph_curve_names(wanted);
  std::vector<size_t> order(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return names[a] < names[b]; });

  for (const size_t i : order) {
    const auto [owner, property] = found[i].source.property;
    if (!fits_floats({{found[i].rest}})) document.damaged(*owner->record, in_quotes(names[i]) + " is NaN or infinite");
    contents.curve_of_property[{owner, property}] = static_cast<int>(contents.curve_sources.size());
    contents.skeleton.curves.push_back({names[i], found[i].rest});
    contents.curve_sources.push_back(found[i].source);
  }
}

void find_takes(Contents& contents) {
  const Document& document = contents.document;
  std::map<std::string, Record, std::less<>> summaries;
  for (const Record& summary : document.root()["Takes"].children) {
    if (summary.name == "Take") summaries.try_emplace(document.decoded(summary.text(0)), summary);
  }
  std::vector<std::string> names;
  for (const Object& stack : document.objects()) {
    if (!stack.is("AnimationStack")) continue;
    const auto [start, stop] = span_of_take(document, stack, summaries[stack.name]);
    if (!(std::abs(start) < 1e19 && std::abs(stop) < 1e19)) {
      document.damaged(*stack.record, fmt::format("the take {} has no finite start and end", in_quotes(stack.name)));
    }
    const Settings& settings = contents.settings;
    contents.takes.push_back(
        {&stack, start / settings.ticks, {"", (stop - start) / settings.ticks, settings.frame_rate.per_second()}});
    names.push_back(stack.name.empty() ? "take" : stack.name);
  }
  make_names_unique(names);
  for (size_t i = 0; i < names.size(); ++i) contents.takes[i].info.name = names[i];
}

}  // namespace

Contents::Contents(std::string bytes, const std::filesystem::path& path)
    : document(std::move(bytes), path.string()),
      settings(document),
      nodes(read_nodes(document, settings)),
      at_rest(nodes, settings),
      node_of_object(document.objects().size(), -1) {
  find_joints(*this);
  find_named_curves(*this);
  find_takes(*this);
}

std::vector<FileNode> file_nodes_of(const Contents& contents) {
  std::vector<FileNode> result(contents.nodes.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const Object& model = *contents.nodes[i].object;
    const auto& [joint, role] = contents.scene_nodes[i];
    FileNode& node = result[i];
    node = {model.name, joint.parent, joint.rest, contents.joint_of_node[i], role == SceneNode::Role::bone ? 0 : -1};
    const Object* geometry = model.first_source("Geometry", "Mesh");
    if (!geometry) continue;
    node.has_mesh = true;
    node.is_skinned = geometry->first_source("Deformer", "Skin") != nullptr;
    for (const MorphChannel& channel : morph_channels(contents.document, *geometry))
      node.morphs.emplace_back(channel.name, contents.curve_of(channel.percent));
  }
  return result;
}

}  // namespace posebake::fbx
