#include "graph/load/builder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "graph/load/joints.h"
#include "graph/load/mirror_pairs.h"

namespace posebake {
namespace {

std::string cycle_through(const std::vector<std::string>& path, const std::string& name) {
  std::string cycle;
  for (auto at = std::find(path.begin(), path.end(), name); at != path.end(); ++at) cycle += *at + " -> ";
  return cycle + name;
}

const NodeType& type_of(const Value& node) {
  const Value* type = node.find("type");
  std::vector<const NodeType*> offered;
  std::vector<std::string> names;
  for (const NodeType* each : node_types()) {
    if (type != nullptr && type->text() == each->name) return *each;
    if (each->is_internal()) continue;
    offered.push_back(each);
    names.emplace_back(each->name);
  }
  if (type != nullptr) return *offered[type->choice(names, "node types")];
  node.fail("a node needs `type` or `like`", "the types are: " + listed(names));
}

Value node_of_type(const char* type, const Value& source) {
  const auto scalar = [&](const char* text) { return Value::scalar(text, source.place()); };
  std::vector<Value::Entry> entries{{scalar("type"), scalar(type)}};
  if (type == std::string_view("clip")) entries.push_back({scalar("clip"), source});
  return Value::map(std::move(entries), source.place());
}

void collect_likes(const Value& value, std::set<std::string>& names) {
  for (size_t i = 0; value.is_list() && i < value.items().size(); ++i) collect_likes(value.items()[i], names);
  if (!value.is_map()) return;
  if (const Value* like = value.find("like"); like != nullptr && like->is_scalar()) names.insert(like->text());
  for (const Value::Entry& entry : value.entries()) collect_likes(entry.value, names);
}

[[noreturn]] void refuse_depth(const Place& place) {
  throw Error(place, fmt::format("nodes are nested deeper than the limit of {}", limits::nesting), "flatten the graph");
}

}  // namespace

Builder::Builder(Graph& graph, const Fields& document, ClipSet& clips, Warnings& warnings)
    : graph_(graph), document_(document), clips_(clips), warnings_(warnings) {
  for (const Value::Entry& entry : document["nodes"].entries()) {
    if (entry.name() == "rest")
      entry.key.fail("\"rest\" is the name of the rest pose", "call this node something else");
    if (clips.declares(entry.name())) {
      entry.key.fail(fmt::format("\"{}\" is both a clip and a node", entry.name()),
                     "they share one namespace; rename one of them");
    }
    definitions_[entry.name()] = &entry;
    names_.insert(entry.name());
  }
  for (const auto& [name, mask] : document["masks"].entries())
    masks_[name.text()] = read_mask(mask, graph.rig.skeleton);
}

const Node& Builder::pose(const Value& source, const std::string& path) {
  if (source.is_map()) return build(source, unused_name(path), source.place());
  if (!source.is_scalar()) source.fail("expected a pose", "write a node's or a clip's name, `rest`, or {type: ...}");
  const std::string& name = source.text();
  if (definitions_.contains(name)) return named_node(source);
  if (name == "rest" || clips_.has(name)) {
    return build(node_of_type(name == "rest" ? "rest" : "clip", source), unused_name(path), source.place());
  }
  std::vector<std::string> known = clips_.names();
  for (const auto& entry : definitions_) known.push_back(entry.first);
  known.emplace_back("rest");
  source.fail(fmt::format("no node or clip \"{}\"", shortened(name)), suggestion(name, known, "poses"));
}

const Node& Builder::named_node(const Value& name) {
  if (const auto found = built_.find(name.text()); found != built_.end()) return *found->second;
  if (std::count(building_.begin(), building_.end(), name.text()) > 0) {
    name.fail("nodes use each other in a cycle: " + cycle_through(building_, name.text()),
              "a pose cannot be made from itself; break the cycle");
  }
  Node& node = build(definition(name), name.text(), definitions_.at(name.text())->key.place());
  node.named = true;
  return *(built_[name.text()] = &node);
}

const Value& Builder::definition(const Value& name) const {
  const auto found = definitions_.find(name.text());
  if (found == definitions_.end()) {
    std::vector<std::string> known;
    known.reserve(definitions_.size());
    for (const auto& entry : definitions_) known.push_back(entry.first);
    name.fail(fmt::format("no node \"{}\"", shortened(name.text())), suggestion(name.text(), known, "nodes"));
  }
  const Value& node = found->second->value;
  if (!node.is_map()) node.fail("a node is a map of keys", "to play a clip, write {type: clip, clip: NAME}");
  return node;
}

Value Builder::with_likes(const Value& source, std::vector<std::string> seen) const {
  const Value* like = source.find("like");
  if (like == nullptr) return source;
  if (std::count(seen.begin(), seen.end(), like->text()) > 0) {
    like->fail("nodes are like each other in a cycle: " + cycle_through(seen, like->text()), "give one its own keys");
  }
  if (seen.size() > limits::nesting) refuse_depth(like->place());
  seen.push_back(like->text());
  return with_likes(definition(*like), std::move(seen)).overridden_by(source);
}

std::string Builder::unused_name(const std::string& path) {
  std::string name = path;
  for (int repeat = 2; !names_.insert(name).second; ++repeat) name = fmt::format("{}~{}", path, repeat);
  return name;
}

Node& Builder::build(const Value& source, const std::string& name, const Place& place) {
  if (building_.size() >= limits::nesting) refuse_depth(place);
  if (graph_.nodes.size() >= limits::graph_nodes) {
    throw Error(place, fmt::format("the graph has more than the limit of {} nodes", limits::graph_nodes), "split it");
  }
  const Value whole = with_likes(source, {name});
  const NodeType& type = type_of(whole);
  const Fields fields(whole, *type.keys);
  NodeLoader loader(*this, fields, name);
  building_.push_back(name);
  std::unique_ptr<Node> node = type.load(loader);
  building_.pop_back();

  node->name = name;
  node->type = type.name;
  node->place = place;
  node->id = static_cast<int>(graph_.nodes.size());
  node->cached = fields.flag("cached", false);
  for (const Value& code : fields["silence"].one_or_more()) node->silenced.push_back(code.text());
  node->children = std::move(loader.children_);
  node->clips = std::move(loader.clips_);
  node->expressions = std::move(loader.expressions_);
  child_places_.push_back(std::move(loader.child_places_));
  const PoseSource plain{.place = place};
  node->about.children.assign(node->children.size(), plain);
  node->about.clips.assign(node->clips.size(), plain);
  node->describe(node->about);
  int height = 1;
  for (const Node* child : node->children) height = std::max(height, heights_[child->id] + 1);
  if (height > limits::nesting) refuse_depth(place);
  heights_.push_back(height);
  return *graph_.nodes.emplace_back(std::move(node));
}

void Builder::build_the_rest() {
  for (const Value::Entry& entry : document_["nodes"].entries()) named_node(entry.key);
  // A node that another is `like` has a use, even if it never runs.
  std::set<std::string> patterns;
  for (const char* key : {"nodes", "output"}) collect_likes(document_[key], patterns);
  for (const std::unique_ptr<Node>& node : graph_.nodes) {
    if (node->named && patterns.contains(node->name)) node->silenced.emplace_back("unused-node");
  }
}

void Builder::connect(bool alone) {
  std::vector<const Node*> first_user(graph_.nodes.size());
  graph_.nodes[graph_.output->id]->used = true;
  std::vector<bool> runs(graph_.nodes.size());
  for (size_t id = graph_.nodes.size(); id-- > 0;) {
    const Node& node = *graph_.nodes[id];
    runs[id] = node.used || first_user[id] != nullptr || (node.cached && node.named && !alone);
    for (size_t i = 0; runs[id] && i < node.children.size(); ++i) {
      Node& child = *graph_.nodes[node.children[i]->id];
      const Node* other = &child == graph_.output ? &child : first_user[child.id];
      if (!child.cached && other != nullptr) {
        throw Error(
            child_places_[id][i],
            fmt::format("\"{}\" is used twice, by \"{}\" and by \"{}\"", child.name, node.name,
                        other == &child ? "output" : other->name),
            fmt::format("give it `cached: true` to share one clock, or write {{like: {}}} for another", child.name));
      }
      first_user[child.id] = &node;
      child.used |= node.used;
    }
  }
  for (const std::unique_ptr<Node>& node : graph_.nodes) {
    if (!runs[node->id]) continue;
    for (const GraphClip* clip : node->clips) graph_.has_root_motion |= clip->root_motion.has_value();
    if (!node->cached) continue;
    node->cache = static_cast<int>(graph_.caches.size());
    graph_.caches.push_back(node.get());
  }
  std::vector<SyncGroup>& groups = graph_.sync_groups;
  for (const auto& [name, member] : sync_members_) {
    const std::string& text = name.text();
    member->group =
        std::find_if(groups.begin(), groups.end(), [&](const SyncGroup& g) { return g.name == text; }) - groups.begin();
    if (member->group == static_cast<int>(groups.size())) groups.push_back({text, name.place()});
    groups[member->group].members.push_back(member);
  }
  for (SyncGroup& group : groups) group.link();
}

const GraphClip& Builder::clip(const Value& name) {
  if (name.is_scalar() && definitions_.contains(name.text()) && !clips_.has(name.text())) {
    name.fail(fmt::format("\"{}\" is a node, where a clip is needed", name.text()), "name an entry of `clips`");
  }
  return clips_.use(name, graph_.rig, [&]() -> const Mirror& { return *mirror(name.place()); });
}

std::shared_ptr<const Mirror> Builder::mirror(const Place& place) {
  if (!mirror_) {
    mirror_ = std::make_shared<Mirror>(make_mirror(graph_.rig, graph_.facing, document_["mirror_pairs"],
                                                   clips_.skeleton_hints(), place, warnings_, graph_.corrections));
  }
  return mirror_;
}

std::vector<double> Builder::mask(const Value& source) const {
  if (!source.is_scalar()) return read_mask(source, graph_.rig.skeleton);
  if (has_mask(source.text())) return masks_.at(source.text());
  std::vector<std::string> known;
  known.reserve(masks_.size());
  for (const auto& entry : masks_) known.push_back(entry.first);
  source.fail(
      fmt::format("no mask \"{}\"", shortened(source.text())),
      known.empty() ? "declare it under `masks`, or write it inline" : suggestion(source.text(), known, "masks"));
}

void Builder::join_sync_group(const Value& name, SyncMember& member) { sync_members_.emplace_back(name, &member); }

const Node* NodeLoader::pose(const Value& source, std::string_view label) {
  return pose_called(source, fmt::format("{}/{}", name, label));
}

const Node* NodeLoader::pose_called(const Value& source, const std::string& path) {
  children_.push_back(&builder.pose(source, path));
  child_places_.push_back(source.place());
  return children_.back();
}

std::vector<const Node*> NodeLoader::poses() {
  std::vector<const Node*> all;
  for (const Value& item : fields["poses"].items()) all.push_back(pose(item, std::to_string(all.size())));
  if (all.empty()) fields["poses"].fail("`poses` is empty", "list at least one pose");
  return all;
}

const GraphClip& NodeLoader::clip(const Value& source) { return *clips_.emplace_back(&builder.clip(source)); }

Expression NodeLoader::expression(const Value& source, const char* key, Type type, Program::Use use) {
  expressions_.push_back({key, builder.graph().program.compile(source, type, use)});
  return expressions_.back().expression;
}

Expression NodeLoader::number(const Fields& from, const char* key, double otherwise) {
  const Value* source = from.find(key);
  return source ? expression(*source, key, Type::number) : Expression::constant(otherwise, Type::number, from.place());
}

Expression NodeLoader::condition(const Fields& from, const char* key, bool otherwise, Program::Use use) {
  if (const Value* source = from.find(key)) return expression(*source, key, Type::boolean, use);

  return Expression::constant(otherwise ? 1 : 0, Type::boolean, from.place());
}

}  // namespace posebake
