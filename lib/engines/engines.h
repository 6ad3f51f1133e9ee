#pragma once

#include "engines/common/engine_graph.h"
#include "graph/node.h"

namespace posebake {

struct Engine {
  const char* name;
  std::vector<std::string> extensions;  // in lower case, with the dot
  EngineGraph (*read)(const EngineRequest& request);
  std::vector<const NodeType*> node_types;

  // See `files_behind`. It also takes a character in the engine's own form, with one of these extensions.
  Paths (*files_behind)(const EngineRequest& request);
  std::vector<std::string> character_extensions;

  // The `part` of each graph in a file, for a search through a folder. Without it, a file is one graph.
  std::vector<std::string> (*graphs_in)(const EngineRequest& request) = nullptr;
};

// The engine whose graphs have this file's extension, or nullptr. The first call adds the engines' node types.
const Engine* engine_of(const std::filesystem::path& file);

// All that a graph or a character of an engine leads to, going by the references in its files alone. So it is quick,
// reports no fault, and sees past one. It has more than a bake reads, and files that are named and are not there.
// Empty for any other file.
Paths files_behind(const EngineRequest& request);

// A graph's path, and for an engine's file what follows its `#`, as in scene.tscn#Player/Tree.
struct GraphAddress {
  explicit GraphAddress(std::string_view written);

  std::string file;
  std::string part;

  // The same part of a file that is spelt another way.
  std::string in(const std::filesystem::path& path) const;
};

}  // namespace posebake
