#pragma once

#include <chrono>

#include "platform/paths.h"

namespace posebake {

// The files under a folder that fit a pattern, from that folder, with / between their parts, sorted. In a part, `*` and
// `?` are wild; a part that is `**` stands for any run of folders. Hidden files fit only a part that starts with a dot.
std::vector<std::string> glob_files(const std::filesystem::path& folder, std::string_view pattern);

inline bool is_glob(std::string_view text) { return text.find_first_of("*?") != std::string_view::npos; }

// What a glob in a document matches beside it, or else in the first search path that has any: paths as that document
// would write them, and never its own. Throws an Error if there is none.
std::vector<Value> files_fitting(const Value& pattern, Paths search_paths);

// Whether `glob_files` would give this path, were the file there.
bool fits_glob(std::string_view pattern, std::string_view path);

// 0 if it is not there.
uint64_t size_of_file(const std::filesystem::path& path);

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

// The way to a file from a folder, which stays right when the two move together.
std::filesystem::path portable_path(const std::filesystem::path& folder, const std::filesystem::path& file);

// Whether the file was last written between then and now.
bool written_since(const std::filesystem::path& path, std::chrono::system_clock::time_point moment);

}  // namespace posebake
