#include "platform/file_system.h"

#include <fcntl.h>

#include <tuple>

#include "platform/file.h"

namespace posebake {

std::filesystem::path working_folder() { return std::filesystem::current_path(); }

std::filesystem::path absolute_path(const std::filesystem::path& path) {
  return path.is_absolute() ? path : working_folder() / path;
}

std::string comparable_name(std::string name) { return name; }

std::error_code make_folders(const std::filesystem::path& folder) {
  std::error_code problem;
  std::filesystem::create_directories(folder, problem);
  return problem;
}

bool remove_file(const std::filesystem::path& path, std::error_code& problem) {
  return std::filesystem::remove(path, problem);
}

void sync_folder(const std::filesystem::path& folder) {
  const File opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems cannot. The files are whole either way.
  if (opened.is_open()) std::ignore = opened.flush(true);
}

}  // namespace posebake
