#include "io/import/fbx/contents.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>

#include "base/limits.h"
#include "io/import/fbx/layers.h"

namespace posebake::fbx {
namespace {

void make_unique(std::vector<std::string>& names, const std::string& unnamed) {
  const std::set<std::string> given(names.begin(), names.end());
  std::map<std::string, int> uses;
  for (std::string& name : names) {
    const std::string stem = name.empty() ? unnamed : name;
    int& count = uses[name];
    if (++count == 1 && !name.empty()) continue;
    while (given.contains(name = fmt::format("{}_{}", stem, count))) ++count;
  }
}

std::vector<int> finish_joints(std::vector<Joint>& joints, const Place& place) {
  if (joints.size() > limits::joints) {
    throw Error(place, fmt::format("the file has {} joints, over the limit of {}", joints.size(), limits::joints));
  }
  std::vector<std::string> names = Skeleton{joints}.joint_names();
  make_unique(names, "joint");
  for (size_t i = 0; i < joints.size(); ++i) joints[i].name = names[i];
  return sort_joints(joints);
}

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
  NamedCurve curve;
  std::string owner;  // the node, which tells two curves of one name apart
  CurveSource source;
};

void add_morph_weights(const Object& model, std::set<const Object*>& seen, std::vector<FoundCurve>& found) {
  const Object* geometry = model.first_source("Geometry", "Mesh");
  if (!geometry || !seen.insert(geometry).second) return;
  for (const Object* deformer : geometry->sources_of("Deformer", "BlendShape")) {
    if (!seen.insert(deformer).second) continue;
    for (const Object* channel : deformer->sources_of("Deformer", "BlendShapeChannel")) {
      if (!seen.insert(channel).second) continue;
      // Maya puts the deformer's name first.
      const bool prefixed = channel->name.starts_with(deformer->name + ".");
      const double percent = channel->properties.number("DeformPercent", (*channel)["DeformPercent"].number(0));
      found.push_back({{channel->name.substr(prefixed ? deformer->name.size() + 1 : 0), percent / 100},
                       model.name,
                       {{channel, "DeformPercent"}, 0, 100}});
    }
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
      found.push_back({{document.decoded(name) + suffix, property.number(property_value + axis)},
                       model.name,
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
        for (const double time : document.numbers((*curve)["KeyTime"])) {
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

}  // namespace

Contents::Contents(std::string bytes, const std::filesystem::path& path)
    : document(std::move(bytes), path.string()),
      settings(document),
      nodes(read_nodes(document, settings)),
      at_rest(nodes, settings),
      node_of_object(document.objects().size(), -1) {
  for (int i = 0; i < std::ssize(nodes); ++i) {
    node_of_object[document.index_of(*nodes[i].object)] = i;
    rest.push_back(at_rest.place(i, nodes[i].rest));
    if (fits_floats(rest.back())) continue;
    document.damaged(*nodes[i].object->record,
                     fmt::format("{} is infinitely far or large", in_quotes(nodes[i].object->name)));
  }
  find_joints(*this);
  find_named_curves(*this);
  find_takes(*this);
}

void find_joints(Contents& contents) {
  const std::vector<Node>& nodes = contents.nodes;
  std::vector<bool> wanted(nodes.size());
  for (size_t i = nodes.size(); i-- > 0;) {
    wanted[i] = wanted[i] || is_bone(*nodes[i].object) || is_animated(nodes[i]);
    if (wanted[i] && nodes[i].parent >= 0) wanted[nodes[i].parent] = true;
  }
  std::vector<Joint>& joints = contents.skeleton.joints;
  std::vector<int>& joint_of = contents.joint_of_node;
  joint_of.assign(nodes.size(), -1);
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!wanted[i]) continue;
    joint_of[i] = static_cast<int>(joints.size());
    joints.push_back({nodes[i].object->name, nodes[i].parent < 0 ? -1 : joint_of[nodes[i].parent], contents.rest[i]});
  }
  const std::vector<int> sorted = finish_joints(joints, contents.document.place({}));
  for (int& joint : joint_of) {
    if (joint >= 0) joint = sorted[joint];
  }
}

void find_named_curves(Contents& contents) {
  const Document& document = contents.document;
  std::vector<FoundCurve> found;
  std::set<const Object*> seen;
  for (const Node& node : contents.nodes) {
    add_morph_weights(*node.object, seen, found);
    add_user_properties(document, *node.object, found);
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const FoundCurve& a, const FoundCurve& b) { return a.owner < b.owner; });

  std::map<std::string, int> uses;
  for (const FoundCurve& entry : found) ++uses[entry.curve.name];
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const FoundCurve& entry : found) {
    names.push_back(uses[entry.curve.name] > 1 ? entry.owner + "." + entry.curve.name : entry.curve.name);
  }
  make_unique(names, "curve");
  std::vector<size_t> order(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return names[a] < names[b]; });

  contents.curve_of_object.assign(document.objects().size(), -1);
  for (const size_t i : order) {
    const Object& owner = *found[i].source.property.object;
    if (!fits_floats({{found[i].curve.rest}}))
      document.damaged(*owner.record, in_quotes(names[i]) + " is NaN or infinite");
    contents.curve_of_object[document.index_of(owner)] = static_cast<int>(contents.curve_sources.size());
    contents.skeleton.curves.push_back({names[i], found[i].curve.rest});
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
    names.push_back(stack.name);
  }
  make_unique(names, "take");
  for (size_t i = 0; i < names.size(); ++i) contents.takes[i].info.name = names[i];
}

}  // namespace posebake::fbx
