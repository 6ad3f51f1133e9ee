#include "platform/depfile.h"

#include "base/path_text.h"
#include "platform/file_system.h"

namespace posebake {
namespace {

constexpr const char* unspellable = "\n\r\t;|\\";

std::string depfile_word(const std::filesystem::path& path, DepfileStyle style, bool is_target) {
  const std::string name = path_text(path);
  if (name.find_first_of(unspellable) != std::string::npos) {
    throw Error(Place::of_file(name), "Make cannot spell this name in a depfile",
                "rename it without ; | \\ tabs or line breaks");
  }
  // To Make, % is a pattern only in a target, and * ? [ are a glob everywhere.
  const std::string_view escaped = style == DepfileStyle::ninja ? " #" : is_target ? " #:*?[%" : " #:*?[";
  // Make on Windows knows a drive's colon from a rule's.
  std::string word = path_text(path.root_name());
  for (const char c : name.substr(word.size())) {
    if (c == '$') word += '$';
    if (escaped.find(c) != std::string_view::npos) word += '\\';
    // A plain = would make the line an assignment. Make expands this only after it has seen that the line is a rule.
    word += c == '=' && style == DepfileStyle::make ? "$(if ,,=)" : std::string(1, c);
  }
  return word;
}

// Its time changes when the file, or a folder on the way to it, appears.
std::filesystem::path nearest_folder(std::filesystem::path path) {
  do {
    path = path.parent_path();
  } while (path.has_relative_path() && !is_folder(path));
  return path.empty() ? "." : path;
}

}  // namespace

std::string depfile_text(const std::filesystem::path& target, const Paths& read, const Paths& missing,
                         DepfileStyle style) {
  std::string rule = depfile_word(target, style, true) + ':', phony, awaited;
  // To list a missing file plainly would bake on every build.
  Paths inputs = read;
  for (const std::filesystem::path& path : missing) {
    const std::string name = path_text(path);
    if (style == DepfileStyle::make && name.find_first_of(unspellable + std::string("()#:")) == std::string::npos) {
      awaited += depfile_word(path, style, false) + ' ';
    } else {
      add_path(inputs, nearest_folder(path));
    }
  }
  for (const std::filesystem::path& input : inputs) {
    const std::string word = depfile_word(input, style, false);
    rule += " \\\n  " + word;
    // Ninja, should it be given this file, refuses an empty rule that spells a name otherwise than the first rule does.
    if (style == DepfileStyle::make && word == depfile_word(input, style, true)) phony += '\n' + word + ":\n";
  }
  if (!awaited.empty()) {
    // A rule that is never met, since a file that is moved into place may be older than the target.
    rule += " \\\n  $(if $(wildcard " + awaited + "), posebake-input-appeared )";
    phony += "\nposebake-input-appeared:\n";
  }
  return rule + '\n' + phony;
}

}  // namespace posebake
