#include "engines/godot/tree/tree_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "expression/tokens.h"

namespace posebake::godot {
namespace {

// The nodes that one number drives.
struct Driven {
  std::string_view resource;
  const char* type;
  const char* key;
  const char* parameter;
  double otherwise;
  int ports;
  bool has_filter;
};

constexpr Driven driven_nodes[] = {{"AnimationNodeBlend2", "godot.blend2", "amount", "blend_amount", 0, 2, true},
                                   {"AnimationNodeBlend3", "godot.blend3", "amount", "blend_amount", 0, 3, false},
                                   {"AnimationNodeAdd2", "godot.add2", "amount", "add_amount", 0, 2, true},
                                   {"AnimationNodeAdd3", "godot.add3", "amount", "add_amount", 0, 3, true},
                                   {"AnimationNodeSub2", "godot.sub2", "amount", "sub_amount", 0, 2, true},
                                   {"AnimationNodeTimeScale", "godot.time_scale", "rate", "scale", 1, 1, false}};

constexpr const char* frozen_in_godot = "it plays nothing here, and Godot stops posing the whole tree while it runs";

}  // namespace

std::vector<std::pair<std::string, const Variant*>> inner_nodes(const Resource& resource, std::string_view group) {
  constexpr std::string_view suffix = "/node";
  std::vector<std::pair<std::string, const Variant*>> found;
  for (const auto& [name, value] : resource.properties.all()) {
    if (name.starts_with(group) && name.ends_with(suffix) && name.size() > group.size() + suffix.size() &&
        !value.is_nil())
      found.emplace_back(name.substr(group.size(), name.size() - group.size() - suffix.size()), &value);
  }
  return found;
}

void TreeWriter::Use::copy_number(const char* key, const char* property) {
  if (const Variant* value = properties().find(property)) out.add(key, number_value(value->number(), value->place()));
}

void TreeWriter::Use::copy_flag(const char* key, const char* property) {
  if (const Variant* value = properties().find(property)) out.flag(key, value->boolean());
}

TreeWriter::TreeWriter(Project& project, const PlacedNode& tree, Library& library, AdvanceExpressions& expressions)
    : inputs(tree.place), project_(project), tree_(tree), library_(library), expressions_(expressions) {
  const Variant* top = tree.properties.find("tree_root");
  if (top == nullptr || top->is_nil())
    throw Error(tree.place, "this AnimationTree has no tree_root", "give it one in the inspector; no script is run");
  root = node(*top, "");
  declare_members();
}

void TreeWriter::warn(Diagnostic warning) {
  if (is_connected_ && warned_.insert(warning.place.to_string() + warning.message).second)
    warnings.push_back(std::move(warning));
}

Value TreeWriter::nothing(const std::string& name, const Place& place) const {
  return MapWriter(place).text("type", "godot.nothing").text("name", name).value();
}

Value TreeWriter::node(const Variant& written, const std::string& path, Board* board, const Loan* loan) {
  if (depth_ >= limits::nesting) {
    written.fail(fmt::format("nodes are nested deeper than the limit of {}", limits::nesting),
                 "look for a resource that contains itself");
  }
  if (++nodes_ > limits::graph_nodes)
    written.fail(fmt::format("the tree has more than the limit of {} nodes", limits::graph_nodes), "split it");
  const std::string name = path.empty() ? "tree_root" : path;
  const Resource* resource = project_.resource(written);
  if (resource == nullptr) return nothing(name, written.place());
  Use use{*resource, name, path.empty() ? "" : path + '/', MapWriter(resource->place)};
  use.out.text("name", name);
  const std::string& type = resource->type;
  const Driven* driven = std::ranges::find(driven_nodes, type, &Driven::resource);
  Value made;
  ++depth_;
  if (driven != std::end(driven_nodes)) {
    use.out.text("type", driven->type)
        .text(driven->key, parameter(use.prefix + driven->parameter, "float", resource->place, driven->otherwise));
    if (driven->has_filter) library_.write_filter(*resource, name, use.out);
    write_ports(use, board, driven->ports);
  } else if (type == "AnimationNodeTimeSeek") {
    use.out.text("type", "godot.time_seek").text("request", request(use.prefix + "seek_request", {}, resource->place));
    if (const Variant* time = saved(use.prefix + "seek_request")) use.out.number("saved_request", time->number());
    use.copy_flag("explicit_elapse", "explicit_elapse");
    write_ports(use, board, 1);
  } else if (type == "AnimationNodeOneShot") {
    write_one_shot(use);
    write_ports(use, board, 2);
  } else if (type == "AnimationNodeTransition") {
    write_ports(use, board, write_transition(use));
  } else if (type == "AnimationNodeBlendSpace1D" || type == "AnimationNodeBlendSpace2D") {
    write_space(use, type.ends_with("1D"));
  } else if (type == "AnimationNodeStateMachine") {
    write_machine(use, loan);
  } else if (type == "AnimationNodeBlendTree") {
    made = blend_tree(use);
  } else if (type == "AnimationNodeAnimation") {
    made = animation(use);
  } else {
    warn({"plays-nothing", resource->place,
          fmt::format("\"{}\" is an {}, which only a script or an extension can run, so it plays nothing", name, type),
          "build it from Godot's own nodes"});
    made = nothing(name, resource->place);
  }
  --depth_;
  return made.is_null() ? use.out.value() : made;
}

// A BlendTree only holds its nodes, so it is written as the one that feeds its output.
Value TreeWriter::blend_tree(const Use& use) {
  Board board{use.prefix};
  for (const auto& [name, value] : inner_nodes(use.resource, "nodes/")) board.nodes[name] = value;
  if (const Variant* connections = use.properties().find("node_connections")) {
    const std::span<const Variant> items = connections->items();
    if (items.size() % 3 != 0) connections->fail("connections come in threes: a node, its port, and the source");
    std::set<std::string> taken;
    for (size_t i = 0; i < items.size(); i += 3) {
      // Godot refuses a second connection from one node.
      const std::string& source = items[i + 2].text();
      if (board.nodes.contains(source) && taken.insert(source).second)
        board.sources[{use.prefix + items[i].text(), items[i + 1].integer(0, limits::graph_nodes)}] = source;
    }
  }
  Value output = port(&board, use.prefix + "output", 0, use.resource.place);
  // The others never run, but have parameters that a game may set.
  const bool was_connected = std::exchange(is_connected_, false);
  for (const auto& [name, value] : board.nodes) {
    if (!board.written.contains(name)) node(*value, use.prefix + name);
  }
  is_connected_ = was_connected;
  return output;
}

Value TreeWriter::port(Board* board, const std::string& path, int index, const Place& place) {
  if (board != nullptr) {
    const auto source = board->sources.find({path, index});
    if (source != board->sources.end() && board->written.insert(source->second).second)
      return node(*board->nodes.at(source->second), board->prefix + source->second, board);
  }
  warn({"plays-nothing", place,
        fmt::format("nothing is connected to port {} of \"{}\": {}", index, path, frozen_in_godot),
        "connect a node to it"});
  return nothing(fmt::format("{}/{}", path, index), place);
}

void TreeWriter::write_ports(Use& use, Board* board, int count) {
  std::vector<Value> sources;
  sources.reserve(count);
  for (int index = 0; index < count; ++index) sources.push_back(port(board, use.name, index, use.resource.place));
  use.out.list("inputs", std::move(sources));
  use.copy_flag("sync", "sync");
}

Value TreeWriter::animation(Use& use) {
  const Variant* written = use.properties().find("animation");
  const std::string wanted = written != nullptr ? written->text() : "";
  const Place& place = written != nullptr ? written->place() : use.resource.place;
  const std::optional<std::string> clip = is_connected_ ? library_.use_clip(wanted) : std::nullopt;
  if (!clip) {
    warn({"missing-clip", place,
          wanted.empty()
              ? fmt::format("\"{}\" names no clip: {}", use.name, frozen_in_godot)
              : fmt::format("no library has \"{}\", the clip of \"{}\": {}", wanted, use.name, frozen_in_godot),
          wanted.empty() ? "choose its animation" : library_.hint_for(wanted)});
    return nothing(use.name, place);
  }
  use.out.text("type", "godot.animation").add("clip", Value::scalar(*clip, place));
  use.copy_flag("backward", "play_mode");
  use.copy_flag("advance_on_start", "advance_on_start");
  use.copy_flag("stretch", "stretch_time_scale");
  use.copy_number("offset", "start_offset");
  if (use.properties().boolean("use_custom_timeline", false)) {
    use.out.number("length", use.properties().number("timeline_length", 1))
        .number("loop", use.properties().integer("loop_mode", 0, 2, 0));
  }
  return use.out.value();
}

void TreeWriter::write_one_shot(Use& use) {
  const Properties& own = use.properties();
  use.out.text("type", "godot.one_shot")
      .text("request", request(use.prefix + "request", {"fire", "abort", "fade_out"}, use.resource.place))
      .add("fade_in_curve", curve(use.resource, "fadein_curve"))
      .add("fade_out_curve", curve(use.resource, "fadeout_curve"));
  if (const Variant* pending = saved(use.prefix + "request"))
    use.out.number("saved_request", pending->integer(0, 3) - 1);
  for (const char* key : {"active", "internal_active"}) {
    if (const Variant* value = saved(use.prefix + key)) use.out.flag(key, value->boolean());
  }
  use.copy_flag("adds", "mix_mode");
  use.copy_flag("break_loop", "break_loop_at_end");
  use.copy_number("fade_in", "fadein_time");
  use.copy_number("fade_out", "fadeout_time");
  library_.write_filter(use.resource, use.name, use.out);
  if (!own.boolean("autorestart", false)) return;
  use.out.number("restart_delay", own.number("autorestart_delay", 1));
  if (const Variant* random = own.find("autorestart_random_delay"); random != nullptr && random->number() != 0) {
    warn({"not-honoured", random->place(),
          fmt::format("the random part of the delay of \"{}\" is taken as 0", use.name),
          "to time its shots, make them requests in the timeline"});
  }
}

int TreeWriter::write_transition(Use& use) {
  const Properties& own = use.properties();
  const int stated = own.integer("input_count", 0, limits::blend_samples, 0);
  std::vector<std::string> names;
  std::vector<Value> ports;
  for (int index = 0;; ++index) {
    const auto key = [&](const char* property) { return fmt::format("input_{}/{}", index, property); };
    const Variant *name = own.find(key("name")), *advances = own.find(key("auto_advance"));
    if (name == nullptr && index >= stated) break;
    names.push_back(name != nullptr ? name->text() : fmt::format("state_{}", index));
    ports.push_back(MapWriter(advances != nullptr ? advances->place() : use.resource.place)
                        .text("name", names.back())
                        .flag("reset", own.boolean(key("reset"), true))
                        .flag("auto_advance", advances != nullptr && advances->boolean())
                        .flag("break_loop", own.boolean(key("break_loop_at_end"), false))
                        .value());
  }
  const auto count = static_cast<int>(names.size());
  use.out.text("type", "godot.transition")
      .text("request", request(use.prefix + "transition_request", names, use.resource.place))
      .list("ports", std::move(ports))
      .add("curve", curve(use.resource, "xfade_curve"));
  const Variant *current = saved(use.prefix + "current_index"), *pending = saved(use.prefix + "transition_request");
  if (current != nullptr && current->number() >= 0 && current->number() < count)
    use.out.number("current", current->number());
  const auto asked = pending != nullptr ? std::ranges::find(names, pending->text()) : names.end();
  if (asked != names.end()) use.out.number("saved_request", static_cast<double>(asked - names.begin()));
  use.copy_number("fade", "xfade_time");
  use.copy_flag("to_self", "allow_transition_to_self");
  return count;
}

void TreeWriter::write_space(Use& use, bool is_flat) {
  const Properties& own = use.properties();
  const Place& place = use.resource.place;
  const std::string position = parameter(use.prefix + "blend_position", is_flat ? "float" : "vector2", place);
  use.out.text("type", "godot.blend_space").text("x", is_flat ? position : position + ".x");
  if (!is_flat) use.out.text("y", position + ".y");
  std::vector<Value> points, poses;
  while (const Variant* point = own.find(fmt::format("blend_point_{}/node", poses.size()))) {
    if (poses.size() == limits::blend_samples)
      point->fail(fmt::format("a blend space has more than the limit of {} points", limits::blend_samples));
    std::vector<double> at(3);
    const Variant* written = own.find(fmt::format("blend_point_{}/pos", poses.size()));
    if (written != nullptr && is_flat) at[0] = written->number();
    if (written != nullptr && !is_flat) std::ranges::copy(written->numbers(2), at.begin());
    points.push_back(numbers_value(at, point->place()));
    poses.push_back(node(*point, fmt::format("{}{}", use.prefix, poses.size())));
  }
  use.out.list("points", std::move(points)).list("inputs", std::move(poses));
  use.copy_number("mode", "blend_mode");
  use.copy_flag("sync", "sync");
  if (is_flat || own.boolean("auto_triangles", true)) return;
  std::vector<Value> triangles;
  if (const Variant* written = own.find("triangles")) {
    const std::span<const double> corners = written->numbers();
    for (size_t i = 0; i + 2 < corners.size(); i += 3)
      triangles.push_back(numbers_value({corners[i], corners[i + 1], corners[i + 2]}, written->place()));
  }
  use.out.list("triangles", std::move(triangles));
}

Value TreeWriter::curve(const Resource& owner, const char* property) {
  const Variant* written = owner.properties.find(property);
  const Resource* resource = written != nullptr ? project_.resource(*written) : nullptr;
  if (resource == nullptr) return Value::null(owner.place);
  std::vector<Value> points;
  if (const Variant* data = resource->properties.find("_data")) {
    const std::span<const Variant> items = data->items();
    if (items.size() % 5 != 0) data->fail("a Curve's points come in fives: a position, two slopes and two modes");
    for (size_t i = 0; i < items.size(); i += 5) {
      const std::span<const double> at = items[i].numbers(2);
      points.push_back(numbers_value({at[0], at[1], items[i + 1].number(), items[i + 2].number()}, data->place()));
    }
  }
  return Value::list(std::move(points), resource->place);
}

const Variant* TreeWriter::saved(const std::string& name) const {
  const Variant* value = tree_.properties.find("parameters/" + name);
  return value != nullptr && !value->is_nil() ? value : nullptr;
}

std::string TreeWriter::parameter(const std::string& name, const char* type, const Place& place, double otherwise) {
  if (!declared_.insert(name).second) return quoted_name(name);
  const Variant* value = saved(name);
  MapWriter input(value != nullptr ? value->place() : place);
  input.text("type", type);
  if (type == std::string_view("float")) {
    input.number("default", value != nullptr ? value->number() : otherwise);
  } else if (value != nullptr && type == std::string_view("bool")) {
    input.flag("default", value->boolean());
  } else if (value != nullptr) {
    input.add("default", numbers_value({value->numbers(2)[0], value->numbers(2)[1]}, value->place()));
  }
  inputs.define(quoted_name(name), input.value());
  return quoted_name(name);
}

std::string TreeWriter::request(const std::string& name, const std::vector<std::string>& options, const Place& place) {
  std::vector<Value> items;
  items.reserve(options.size());
  for (const std::string& option : options) items.push_back(Value::scalar(option, place));
  inputs.define(quoted_name(name), MapWriter(place).text("type", "request").list("options", std::move(items)).value());
  return quoted_name(name);
}

// A member starts with the value that the scene gives it, if it is an exported one.
void TreeWriter::declare_members() {
  const PlacedNode* base = tree_.find(tree_.properties.text("advance_expression_base_node", "."));
  for (const auto& [name, member] : expressions_.members) {
    MapWriter input(member.place);
    input.text("type", member.is_number ? "float" : "bool");
    const Variant* value = base != nullptr ? base->properties.find(name) : nullptr;
    if (value != nullptr && (value->kind() == Variant::Kind::number || value->kind() == Variant::Kind::boolean))
      member.is_number ? input.number("default", value->number()) : input.flag("default", value->boolean());
    inputs.define(quoted_name(name), input.value());
  }
}

}  // namespace posebake::godot
