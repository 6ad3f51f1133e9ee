#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace posebake::test {

struct Finished {
  int status;
  std::string out;
  std::string err;
};

// Runs a program in a folder, with no shell between and nothing on its standard input.
Finished run_command(const std::filesystem::path& folder, const std::vector<std::string>& words);

// The same for the posebake that was built beside the tests.
Finished run_posebake(const std::filesystem::path& folder, std::vector<std::string> arguments);

}  // namespace posebake::test
