#pragma once

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace posebake {

// Names without their folder, in no order.
struct FolderListing {
  std::vector<std::string> files;  // and all else that is no folder
  std::vector<std::string> folders;
  std::vector<std::string> linked_folders;  // these may lead back up, without end
  std::error_code problem;
};

// For trees of many files: it asks nothing about a file that the folder's own entries do not tell. Empty if there is no
// such folder. Throws an Error if it cannot be read.
FolderListing list_folder(const std::filesystem::path& path);

// The same, but it only sets `problem`.
FolderListing list_folder_if_readable(const std::filesystem::path& path);

}  // namespace posebake
