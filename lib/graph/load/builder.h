#pragma once

#include <any>
#include <set>

#include "graph/graph.h"
#include "graph/load/clip_set.h"

namespace posebake {

// Makes the nodes of one graph, and knows what names in it mean.
class Builder {
 public:
  Builder(Graph& graph, const Fields& document, ClipSet& clips, Warnings& warnings);

  // A node's name, a clip's name, `rest` or a node written in place, which is then called `path`.
  const Node& pose(const Value& source, const std::string& path);

  bool has_pose(const std::string& name) const { return definitions_.contains(name) || clips_.has(name); }

  // Builds the named nodes that nothing has asked for, so that their mistakes are found too.
  void build_the_rest();

  // Marks what leads to the output, lists the cached poses that run, and refuses any other node that is used twice.
  // Cached poses that do not lead to the output run too, unless the output is to run `alone`.
  void connect(bool alone);

  Graph& graph() { return graph_; }
  Warnings& warnings() { return warnings_; }
  const GraphClip& clip(const Value& name);
  std::shared_ptr<const Mirror> mirror(const Place& place);

  // The name of an entry of `masks`, or a mask written in place.
  std::vector<double> mask(const Value& source) const;
  bool has_mask(const std::string& name) const { return masks_.contains(name); }

  void join_sync_group(const Value& name, SyncMember& member);

  // What a node that is being loaded shares with those that are written inside it.
  std::any enclosing;

 private:
  const Node& named_node(const Value& name);
  Node& build(const Value& source, const std::string& name, const Place& place);
  Value with_likes(const Value& source, std::vector<std::string> seen) const;
  std::string unused_name(const std::string& path);
  const Value& definition(const Value& name) const;

  Graph& graph_;
  const Fields& document_;
  ClipSet& clips_;
  Warnings& warnings_;
  std::map<std::string, const Value::Entry*> definitions_;
  std::map<std::string, const Node*> built_;
  std::map<std::string, std::vector<double>> masks_;
  std::set<std::string> names_;
  std::vector<std::string> building_;
  std::vector<std::vector<Place>> child_places_;  // by node, for each of its children
  std::vector<int> heights_;
  std::shared_ptr<const Mirror> mirror_;
  std::vector<std::pair<Value, SyncMember*>> sync_members_;
};

// Reads one node's keys, and notes all that they name.
class NodeLoader {
 public:
  NodeLoader(Builder& from, const Fields& keys, std::string path)
      : builder(from), fields(keys), name(std::move(path)), rig(from.graph().rig) {}

  // `label` continues this node's name for a child that has none.
  const Node* pose(const Value& source, std::string_view label);
  const Node* pose(const char* key) { return pose(fields[key], key); }

  // The same, with a whole name of the caller's.
  const Node* pose_called(const Value& source, const std::string& path);

  // The list under `poses`.
  std::vector<const Node*> poses();

  const GraphClip& clip(const Value& source);

  Expression expression(const Value& source, const char* key, Type type, Program::Use use = Program::Use::anywhere);
  Expression number(const Fields& from, const char* key, double otherwise);
  Expression number(const char* key, double otherwise) { return number(fields, key, otherwise); }
  Expression condition(const Fields& from, const char* key, bool otherwise, Program::Use use = Program::Use::anywhere);

  Builder& builder;
  const Fields& fields;
  const std::string name;
  const Rig& rig;

 private:
  friend class Builder;

  std::vector<const Node*> children_;
  std::vector<Place> child_places_;
  std::vector<const GraphClip*> clips_;
  std::vector<Node::KeyedExpression> expressions_;
};

}  // namespace posebake
