#include "platform/folder_listing.h"

#include <dirent.h>

#include <filesystem>
#include <memory>
#include <string_view>

#include "platform/posix/errors.h"

namespace posebake {

FolderListing list_folder_if_readable(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  const auto close_folder = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()), close_folder);
  FolderListing listing{.problem = errno_if(!folder)};
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    std::error_code broken;
    const bool is_told = entry->d_type == DT_REG || entry->d_type == DT_DIR;
    if (is_told ? entry->d_type == DT_REG : !fs::is_directory(path / name, broken)) {
      listing.files.emplace_back(name);
    } else {
      const bool is_link = !is_told && fs::is_symlink(path / name, broken);
      (is_link ? listing.linked_folders : listing.folders).emplace_back(name);
    }
  }
  return listing;
}

}  // namespace posebake
