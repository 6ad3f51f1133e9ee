#include "platform/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/path_text.h"
#include "base/text.h"
#include "platform/file.h"
#include "platform/folder_listing.h"
#include "platform/folders.h"

namespace posebake {
namespace {

std::filesystem::path as_path(const Value& written) {
  const std::string& text = written.text();
  if (text.empty() || text.find('\0') != std::string::npos) written.fail("this is not a path", "name a file");
  if (text.find("://") != std::string::npos)
    written.fail("posebake does not read URLs", "download the file, and give its path");
  return written_path(text);
}

bool is_there(const std::filesystem::path& path) {
  std::error_code problem;
  // A folder that cannot be entered is for the reader to report, as the system's fault.
  return status_of(path, problem).kind != Location::Kind::nothing || problem == std::errc::permission_denied;
}

// Without its `..` parts, if that is the same file; through a link it may not be.
std::filesystem::path tidied(const std::filesystem::path& path) {
  std::filesystem::path shorter = normal_path(path);
  return shorter == path || same_file(shorter, path) ? shorter : path;
}

std::string remedy_for_missing(const std::filesystem::path& path) {
  FolderListing listing = list_folder_if_readable(path.has_parent_path() ? path.parent_path() : ".");
  std::vector<std::string>& neighbours = listing.files;
  neighbours.insert(neighbours.end(), listing.folders.begin(), listing.folders.end());
  std::sort(neighbours.begin(), neighbours.end());
  std::string hint = suggestion(path.filename().string(), neighbours, "files");
  if (hint.starts_with("did you mean")) return hint;
  return fmt::format("looked for {}\na path starts from the file that it is written in, or from a --search-path",
                     path_text(path));
}

}  // namespace

std::filesystem::path path_beside(const Value& written) {
  return joined_path(std::filesystem::path(written.place().file_name()).parent_path(), as_path(written));
}

std::filesystem::path find_file(const Value& written, const Paths& search_paths) {
  const std::filesystem::path beside = path_beside(written);
  if (is_there(beside)) return tidied(beside);
  for (const std::filesystem::path& folder : search_paths) {
    if (const std::filesystem::path path = joined_path(folder, as_path(written)); is_there(path)) return tidied(path);
  }
  written.fail(fmt::format("no file \"{}\"", shortened(written.text())), remedy_for_missing(beside));
}

Paths without_repeats(Paths paths) {
  std::set<std::string> seen;
  std::erase_if(paths, [&](const std::filesystem::path& path) { return !seen.insert(path_text(path)).second; });
  return paths;
}

void add_path(Paths& paths, const std::filesystem::path& path) {
  if (std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
}

}  // namespace posebake
