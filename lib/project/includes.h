#pragma once

#include <set>

#include "engines/common/engine_graph.h"
#include "project/importing.h"

namespace posebake {

// Maps are merged by name, libraries and silenced codes add up, and any other key is replaced.
Value laid_over(const Value& under, const Value& over);

// As `find_file`, for a graph: the `#` part of an engine's file is kept.
std::filesystem::path find_graph(const Value& written, const Paths& search_paths);

// A graph laid over all that it includes, with a caller's keys over that. An engine's file is handed the `skeleton`
// that is laid over it, and decides what to make of it.
struct WholeGraph {
  WholeGraph(const std::filesystem::path& path, const Value& keys, const Importing& importing);
  WholeGraph(const Value& written, const Value& keys, const Importing& importing);

  Value document;
  std::set<std::string> own_clips;  // that its files declare
  Paths files;                      // itself, and those that it includes
  EngineGraph engine;               // empty unless one of them is an engine's

 private:
  void finish(const Place& place, const Value& keys, const Importing& importing);
};

}  // namespace posebake
