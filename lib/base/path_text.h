#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Paths as text, alike on every system. None of these looks at the disk. Use them in place of std::filesystem's own,
// which on Windows write backslashes and, in MinGW, take //server/share for /server/share.
namespace posebake {

constexpr bool has_windows_paths = std::filesystem::path::preferred_separator == '\\';

// How a path is printed and stored: in UTF-8, with / between its parts.
std::string path_text(const std::filesystem::path& path);

// The same for a path that is text already. A backslash stays where it can be part of a name.
std::string with_forward_slashes(std::string path);

// A path that is written in a file, with / or \ between its parts.
std::filesystem::path written_path(std::string_view text);

bool is_absolute_path(const std::filesystem::path& path);

// `folder / path`, for a path that may be absolute.
std::filesystem::path joined_path(const std::filesystem::path& folder, const std::filesystem::path& path);

// Without `.` parts, and without the `..` parts that undo a name.
std::filesystem::path normal_path(const std::filesystem::path& path);

}  // namespace posebake
