#include "platform/folder_listing.h"

#include <memory>

#include "platform/windows/calls.h"

namespace posebake {

FolderListing list_folder_if_readable(const std::filesystem::path& path) {
  std::wstring pattern = native_path(path);
  if (!pattern.empty()) pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  WIN32_FIND_DATAW entry{};
  HANDLE first = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr, 0);
  FolderListing listing{.problem = last_error_if(first == INVALID_HANDLE_VALUE)};
  if (listing.problem) return listing;
  const std::unique_ptr<void, decltype(&FindClose)> search(first, FindClose);
  do {
    std::string name = from_wide(entry.cFileName);
    if (name == "." || name == "..") continue;
    // A folder that a cloud drive keeps is a reparse point too, but stands for no other name. Wine gives no tag.
    const bool is_link = (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                         (entry.dwReserved0 == 0 || IsReparseTagNameSurrogate(entry.dwReserved0));
    const bool holds_files = (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    (!holds_files ? listing.files : is_link ? listing.linked_folders : listing.folders).push_back(std::move(name));
  } while (FindNextFileW(search.get(), &entry));
  listing.problem = last_error_if(GetLastError() != ERROR_NO_MORE_FILES);
  return listing;
}

}  // namespace posebake
