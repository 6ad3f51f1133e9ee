#include "platform/command_line.h"

#include <algorithm>

#include "base/text.h"

namespace posebake {

std::vector<std::string> start_command_line(int argc, char** argv) { return {argv + std::min(argc, 1), argv + argc}; }

std::vector<std::string> with_wildcards_expanded(std::vector<std::string> words) { return words; }

std::string quoted_for_shell(const std::string& word) {
  if (lower_case(word).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_./-") == std::string::npos) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace posebake
