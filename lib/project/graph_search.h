#pragma once

#include "project/importing.h"

namespace posebake {

// By its extension alone.
bool may_be_graph(const std::filesystem::path& path);

// An engine's graph, or a YAML file with a graph's keys. One that is only there to be included does not count.
bool is_graph_file(const std::filesystem::path& path);

// The same, which gives the file's text if it had to read it.
bool is_graph_file(const std::filesystem::path& path, std::shared_ptr<const SourceFile>& text);

// The graphs in a folder and those inside it, sorted. Hidden folders, and Unity's caches, are not entered.
Paths graphs_under(const std::filesystem::path& folder, const Importing& importing);

}  // namespace posebake
