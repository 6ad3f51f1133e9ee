#include "base/path_text.h"

#include <algorithm>

#include "base/text.h"

namespace posebake {
namespace {

bool names_a_share(const std::filesystem::path& path) { return has_windows_paths && path_text(path).starts_with("//"); }

}  // namespace

std::string path_text(const std::filesystem::path& path) {
  // `string` would be in the local code page with Microsoft's library.
  const std::u8string text = path.u8string();
  return with_forward_slashes({text.begin(), text.end()});
}

std::string with_forward_slashes(std::string path) {
  if (!has_windows_paths) return path;
  std::ranges::replace(path, '\\', '/');
  // The prefix that lifts the limit on a path's length is no part of the name.
  if (path.starts_with("//?/UNC/")) return path.erase(2, 6);
  if (path.starts_with("//?/") && path.size() > 5 && path[5] == ':') return path.erase(0, 4);
  return path;
}

std::filesystem::path written_path(std::string_view text) {
  // On Windows a name is Unicode, and other bytes would throw.
  std::string path = has_windows_paths ? with_forward_slashes(valid_utf8(text)) : std::string(text);
  std::ranges::replace(path, '\\', '/');
  return std::u8string(path.begin(), path.end());
}

bool is_absolute_path(const std::filesystem::path& path) { return path.is_absolute() || names_a_share(path); }

std::filesystem::path joined_path(const std::filesystem::path& folder, const std::filesystem::path& path) {
  return is_absolute_path(path) ? path : folder / path;
}

std::filesystem::path normal_path(const std::filesystem::path& path) {
  if (!has_windows_paths) return path.lexically_normal();
  std::string text = path_text(written_path(path_text(path)).lexically_normal());
  if (names_a_share(path) && !text.starts_with("//")) text.insert(0, 1, '/');
  return written_path(text);
}

}  // namespace posebake
