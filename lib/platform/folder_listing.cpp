#include "platform/folder_listing.h"

#include "platform/file.h"

namespace posebake {

FolderListing list_folder(const std::filesystem::path& path) {
  FolderListing listing = list_folder_if_readable(path);
  const std::error_code& problem = listing.problem;
  if (problem && problem != std::errc::no_such_file_or_directory && problem != std::errc::not_a_directory &&
      problem != std::errc::too_many_symbolic_link_levels)
    fail_to("list", path, problem, "check the folder's permissions");
  return listing;
}

}  // namespace posebake
