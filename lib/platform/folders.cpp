#include "platform/folders.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/path_text.h"
#include "base/text.h"
#include "platform/file.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"

namespace posebake {
namespace {

namespace fs = std::filesystem;

void add_fitting(const fs::path& folder, const std::string& prefix, std::span<const std::string_view> parts,
                 std::vector<std::string>& found) {
  const std::string_view part = parts[0];
  const bool last = parts.size() == 1, any_folders = part == "**";
  if (!is_glob(part)) {
    const std::string path = prefix + std::string(part);
    if (!last) return add_fitting(folder, path + '/', parts.subspan(1), found);
    if (is_regular(joined_path(folder, path))) found.push_back(path);
    return;
  }
  if (any_folders && !last) add_fitting(folder, prefix, parts.subspan(1), found);
  const FolderListing listing = list_folder(joined_path(folder, prefix.empty() ? "." : prefix));
  const auto fits = [&](const std::string& name) {
    return (!name.starts_with('.') || part.starts_with('.')) && matches_glob(part, name);
  };
  const auto enter = [&](const std::vector<std::string>& names, std::span<const std::string_view> rest) {
    for (const std::string& name : names) {
      if (fits(name)) add_fitting(folder, fmt::format("{}{}/", prefix, name), rest, found);
    }
  };
  for (const std::string& name : listing.files) {
    if (last && fits(name)) found.push_back(prefix + name);
  }
  if (any_folders) {
    enter(listing.folders, parts);
  } else if (!last) {
    enter(listing.folders, parts.subspan(1));
    enter(listing.linked_folders, parts.subspan(1));
  }
}

bool parts_fit(std::span<const std::string_view> pattern, std::span<const std::string_view> path) {
  if (pattern.empty() || path.empty()) return pattern.empty() && path.empty();
  const bool fits = (!path[0].starts_with('.') || pattern[0].starts_with('.')) && matches_glob(pattern[0], path[0]);
  if (pattern[0] != "**") return fits && parts_fit(pattern.subspan(1), path.subspan(1));
  if (pattern.size() == 1 && path.size() == 1) return fits;
  return parts_fit(pattern.subspan(1), path) || (fits && parts_fit(pattern, path.subspan(1)));
}

}  // namespace

std::vector<std::string> glob_files(const fs::path& folder, std::string_view pattern) {
  std::vector<std::string> found;
  add_fitting(folder, {}, split(pattern, '/'), found);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<Value> files_fitting(const Value& pattern, Paths search_paths) {
  const fs::path document = pattern.place().file_name();
  const std::string with_slashes = path_text(written_path(pattern.text()));
  search_paths.insert(search_paths.begin(), document.parent_path());
  for (const fs::path& folder : search_paths) {
    std::vector<Value> files;
    for (std::string& file : glob_files(folder, with_slashes)) {
      if (!same_file(joined_path(folder, file), document))
        files.push_back(Value::scalar(std::move(file), pattern.place()));
    }
    if (!files.empty()) return files;
  }
  pattern.fail(fmt::format("no file matches \"{}\"", shortened(pattern.text())),
               "a glob starts from the folder of the file that it is written in");
}

bool fits_glob(std::string_view pattern, std::string_view path) {
  return parts_fit(split(pattern, '/'), split(path, '/'));
}

uint64_t size_of_file(const fs::path& path) {
  const FileStatus status = status_of(path);
  return status.kind == Location::Kind::file ? status.size : 0;
}

bool same_file(const fs::path& a, const fs::path& b) {
  const FileStatus first = status_of(a), second = status_of(b);
  if (first.kind == Location::Kind::nothing || first.kind != second.kind) return false;
  if (first.number != 0) return first.number == second.number && first.volume == second.volume;
  return comparable_name(Location::of(a).real) == comparable_name(Location::of(b).real);
}

fs::path portable_path(const fs::path& folder, const fs::path& file) {
  const fs::path whole = absolute_path(file);
  const fs::path way = normal_path(whole).lexically_relative(normal_path(absolute_path(folder / ".")));
  return same_file(folder / way, file) ? way : whole;
}

bool written_since(const fs::path& path, std::chrono::system_clock::time_point moment) {
  const auto in_parts = [](std::chrono::system_clock::time_point time) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    return FileStatus::Moment(whole.time_since_epoch().count(), std::chrono::nanoseconds(time - whole).count());
  };
  const FileStatus::Moment written = status_of(path).written;
  return written >= in_parts(moment) && written <= in_parts(std::chrono::system_clock::now());
}

}  // namespace posebake
