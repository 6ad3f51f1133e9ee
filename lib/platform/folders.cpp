#include "platform/folders.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace posebake {
namespace {

namespace fs = std::filesystem;

void add_fitting(const fs::path& folder, const std::string& prefix, std::span<const std::string_view> parts,
                 std::vector<std::string>& found) {
  const std::string_view part = parts[0];
  const bool last = parts.size() == 1, any_folders = part == "**";
  std::error_code problem;
  if (!is_glob(part)) {
    const std::string path = prefix + std::string(part);
    if (!last) return add_fitting(folder, path + '/', parts.subspan(1), found);
    if (fs::is_regular_file(folder / path, problem)) found.push_back(path);
    return;
  }
  if (any_folders && !last) add_fitting(folder, prefix, parts.subspan(1), found);
  const fs::path listed_folder = folder / (prefix.empty() ? "." : prefix);
  for (fs::directory_iterator entry(listed_folder, problem), end; !problem && entry != end; entry.increment(problem)) {
    const std::string name = entry->path().filename().string();
    if ((name.starts_with('.') && !part.starts_with('.')) || !matches_glob(part, name)) continue;
    std::error_code broken_link;
    if (!entry->is_directory(broken_link)) {
      if (last) found.push_back(prefix + name);
    } else if (any_folders) {
      // A link could lead back up, without end.
      if (!entry->is_symlink(broken_link)) add_fitting(folder, prefix + name + '/', parts, found);
    } else if (!last) {
      add_fitting(folder, prefix + name + '/', parts.subspan(1), found);
    }
  }
  if (problem && problem != std::errc::no_such_file_or_directory && problem != std::errc::not_a_directory) {
    throw Error(Place::of_file(listed_folder.string()), "cannot list: " + problem.message(),
                "check the folder's permissions", Fault::system);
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
  std::string with_slashes = pattern.text();
  std::replace(with_slashes.begin(), with_slashes.end(), '\\', '/');
  search_paths.insert(search_paths.begin(), document.parent_path());
  for (const fs::path& folder : search_paths) {
    std::vector<Value> files;
    for (std::string& file : glob_files(folder, with_slashes)) {
      if (!same_file(folder / file, document)) files.push_back(Value::scalar(std::move(file), pattern.place()));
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
  std::error_code missing;
  const uint64_t size = fs::file_size(path, missing);
  return missing ? 0 : size;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

fs::path portable_path(const fs::path& folder, const fs::path& file) {
  const fs::path whole = fs::absolute(file);
  const fs::path way = whole.lexically_normal().lexically_relative(fs::absolute(folder / ".").lexically_normal());
  return same_file(folder / way, file) ? way : whole;
}

bool written_since(const fs::path& path, fs::file_time_type moment) {
  std::error_code missing;
  const fs::file_time_type written = fs::last_write_time(path, missing);
  return !missing && written >= moment && written <= fs::file_time_type::clock::now();
}

}  // namespace posebake
