#include "platform/folder_listing.h"

#include <dirent.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string_view>

#include "base/error.h"
#include "platform/descriptor.h"

namespace posebake {

FolderListing list_folder(const std::string& path) {
  namespace fs = std::filesystem;
  const auto close_folder = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()), close_folder);
  if (!folder && errno != ENOENT && errno != ENOTDIR && errno != ELOOP) {
    const std::string why = errno_text(errno);
    throw Error(Place::of_file(path), "cannot list: " + why, "check the folder's permissions", Fault::system);
  }
  FolderListing listing;
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    std::error_code broken;
    const bool is_told = entry->d_type == DT_REG || entry->d_type == DT_DIR;
    if (is_told ? entry->d_type == DT_REG : !fs::is_directory(fs::path(path) / name, broken)) {
      listing.files.emplace_back(name);
    } else {
      const bool is_link = !is_told && fs::is_symlink(fs::path(path) / name, broken);
      (is_link ? listing.linked_folders : listing.folders).emplace_back(name);
    }
  }
  return listing;
}

}  // namespace posebake
