#include "folders.h"

#include "base/text.h"

namespace posebake::cli {

std::filesystem::path folder_of(const Arguments& arguments) {
  std::string folder = arguments.text("--out");
  std::error_code unknown;
  if (folder.empty() || folder == "-" ||
      (std::filesystem::exists(folder, unknown) && !std::filesystem::is_directory(folder, unknown))) {
    throw Error({}, "\"" + folder + "\" is not a folder", "give -o a folder; it is made if it is missing");
  }
  return folder;
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  // `..` leads out of the folder that a link points to, so links to folders are followed; one to the file is kept.
  const std::filesystem::path whole = std::filesystem::absolute(file);
  std::error_code problem;
  const std::filesystem::path way =
      std::filesystem::relative(whole.parent_path(), std::filesystem::absolute(folder), problem);
  return (problem || way.empty() ? whole : (way / whole.filename()).lexically_normal()).generic_string();
}

std::string shell_word(const std::filesystem::path& path) {
  std::string text = printable((path.string().starts_with('-') ? "." / path : path).generic_string());
  if (lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_./-") == std::string::npos) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace posebake::cli
