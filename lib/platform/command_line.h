#pragma once

#include <string>
#include <vector>

namespace posebake {

// The words after the program's name, in UTF-8. It also makes the standard streams pass bytes unchanged.
std::vector<std::string> start_command_line(int argc, char** argv);

// Names of files and folders, with `*` and `?` expanded where the system's shells leave that to the program. A word
// that matches nothing stays.
std::vector<std::string> with_wildcards_expanded(std::vector<std::string> words);

// Quoted, if need be, to be one word to the system's shells.
std::string quoted_for_shell(const std::string& word);

}  // namespace posebake
