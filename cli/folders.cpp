#include "folders.h"

#include "base/path_text.h"
#include "base/text.h"
#include "platform/command_line.h"
#include "platform/file_system.h"

namespace posebake::cli {

std::filesystem::path folder_of(const Arguments& arguments) {
  std::string folder = arguments.text("--out");
  if (folder.empty() || folder == "-" || (path_exists(folder) && !is_folder(folder))) {
    throw Error({}, "\"" + folder + "\" is not a folder", "give -o a folder; it is made if it is missing");
  }
  return folder;
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  // `..` leads out of the folder that a link points to, so links to folders are followed; one to the file is kept.
  const std::filesystem::path whole = absolute_path(file);
  const std::filesystem::path way = real_path(whole.parent_path()).lexically_relative(real_path(folder));
  return path_text(way.empty() ? whole : normal_path(way / whole.filename()));
}

std::string shell_word(const std::filesystem::path& path) {
  return quoted_for_shell(printable(path_text(path_text(path).starts_with('-') ? "." / path : path)));
}

}  // namespace posebake::cli
