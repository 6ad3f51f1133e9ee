#pragma once

#include "graph/graph.h"
#include "project/importing.h"

namespace posebake {

struct LoadedGraph {
  std::unique_ptr<const Graph> graph;
  std::shared_ptr<const Scene> skeleton;
  Paths files;        // what the result depends on
  Paths named_files;  // those, and all else that the graph names, played or not: no output may replace one
  Warnings warnings;
  Warnings missing;         // an engine's skeleton or clips that were not found; empty unless `logic_will_do`
  Corrections corrections;  // by which the skeleton and the played clips differ from what 1.0 made of them
  Paths search_paths;       // which hold for its timelines too
  Paths absent;             // an engine's files that were looked for in vain
};

// What a caller changes in a graph file. Paths in these values start from the file that each was written in.
struct GraphChanges {
  Value keys;       // a map that is laid over the graph as an including file would be
  Value output;     // a pose to run alone
  Value constants;  // a map of new values for some of the graph's; see `constants_among`

  // An engine's graph loads even if its skeleton or its clips are missing, though its poses then mean nothing.
  bool logic_will_do = false;
};

// Of what --set or a job's `set` holds, the entries that name constants of this graph, as a map; null if there is none.
// The others are for a Scenario, and make no other graph. With the `keys` that it will be loaded with, it is read once.
Value constants_among(std::span<const Value::Entry> set, const std::filesystem::path& graph, Importing& importing,
                      const Value& keys = {});

LoadedGraph load_graph(const std::filesystem::path& path, Importing& importing, const GraphChanges& changes = {});

// The same for a document that is not in a file of its own.
LoadedGraph load_graph(const Value& document, Importing& importing, const GraphChanges& changes = {});

}  // namespace posebake
