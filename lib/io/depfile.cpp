#include "io/depfile.h"

namespace posebake {
namespace {

std::string make_word(const std::filesystem::path& path) {
  const std::string name = path.generic_string();
  if (name.find_first_of("\n\r\t;=|\\") != std::string::npos) {
    throw Error(Place::of_file(name), "Make cannot spell this name in a depfile",
                "rename it without ; = | \\ tabs or line breaks");
  }
  std::string word;
  for (const char c : name) {
    if (c == '$') word += '$';
    if (c == ' ' || c == '#' || c == ':') word += '\\';
    word += c;
  }
  return word;
}

}  // namespace

std::string depfile_text(const std::filesystem::path& target, const Paths& inputs) {
  std::string rule = make_word(target) + ':', phony;
  for (const std::filesystem::path& input : inputs) {
    rule += " \\\n  " + make_word(input);
    phony += '\n' + make_word(input) + ":\n";
  }
  return rule + '\n' + phony;
}

}  // namespace posebake
