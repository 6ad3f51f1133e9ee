#include "platform/file.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/path_text.h"

namespace posebake {

std::string FileStatus::identity() const {
  if (kind == Location::Kind::nothing) return {};
  return fmt::format("{}-{}-{}.{}-{}.{}", number, size, written.first, written.second, changed.first, changed.second);
}

void FileStatus::describe(Location& location) const {
  location.kind = kind;
  location.size = size;
  if (number != 0 && (kind == Location::Kind::file || kind == Location::Kind::pipe))
    location.inode = fmt::format("{}:{}", volume, number);
}

FileStatus status_of(const std::filesystem::path& path) {
  std::error_code missing;
  return status_of(path, missing);
}

void fail_to(std::string_view action, const std::filesystem::path& path, std::error_code problem, std::string remedy) {
  std::string cause = problem.message();
  if (problem == held_by_another_program) {
    cause = "another program has it open";
    remedy = "close it there, and run this again; the file is as it was";
  } else if (has_windows_paths && problem == marked_read_only) {
    cause = "it is read-only";
    remedy = "check it out of version control, or clear the mark with attrib -r";
  }
  throw Error(Place::of_file(path_text(path)), fmt::format("cannot {}: {}", action, cause), std::move(remedy),
              Fault::system);
}

}  // namespace posebake
