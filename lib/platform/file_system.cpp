#include "platform/file_system.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/path_text.h"
#include "platform/file.h"
#include "platform/windows_names.h"

namespace posebake {

bool path_exists(const std::filesystem::path& path) { return status_of(path).kind != Location::Kind::nothing; }
bool is_folder(const std::filesystem::path& path) { return status_of(path).kind == Location::Kind::folder; }
bool is_regular(const std::filesystem::path& path) { return status_of(path).kind == Location::Kind::file; }

std::filesystem::path real_path(const std::filesystem::path& path) { return Location::of(path).real; }

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const auto same_part = [](const std::filesystem::path& a, const std::filesystem::path& b) {
    return comparable_name(path_text(a)) == comparable_name(path_text(b));
  };
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end(), same_part).first == folder.end();
}

void refuse_unfit_name(const std::filesystem::path& path, const char* role) {
  if (!has_windows_paths) return;
  const std::string name = path_text(path), fault = windows_name_fault(name);
  if (fault.empty()) return;
  throw Error(Place::of_file(name), fmt::format("{} cannot have this name on Windows: {}", role, fault),
              "choose another name for it, or for the job or take that it is named after");
}

}  // namespace posebake
