#pragma once

#include <filesystem>
#include <vector>

#include "base/document.h"

namespace posebake {

using Paths = std::vector<std::filesystem::path>;

// A path written in a file, with / or \ between its parts, taken from that file's folder.
std::filesystem::path path_beside(const Value& written);

// The same, or else the first search path that has it. Throws an Error at the value if it is nowhere.
std::filesystem::path find_file(const Value& written, const Paths& search_paths);

// Each where it first comes.
Paths without_repeats(Paths paths);

// Adds the path unless it is there.
void add_path(Paths& paths, const std::filesystem::path& path);

}  // namespace posebake
