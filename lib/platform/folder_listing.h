#pragma once

#include <string>
#include <vector>

namespace posebake {

// Names without their folder, in no order.
struct FolderListing {
  std::vector<std::string> files, folders;
  std::vector<std::string> linked_folders;  // these may lead back up, without end
};

// For trees of many files: it asks nothing about a file that the folder's own entries do not tell. Empty if there is no
// such folder.
FolderListing list_folder(const std::string& path);

}  // namespace posebake
