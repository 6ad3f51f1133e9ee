#pragma once

#include <filesystem>

#include "command.h"

// For commands that write a folder of files which name other files.
namespace posebake::cli {

// -o, which must be a folder or not be there yet.
std::filesystem::path folder_of(const Arguments& arguments);

// The file's path as a YAML file in the folder should write it.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);

// As one word of a command that the user may copy.
std::string shell_word(const std::filesystem::path& path);

}  // namespace posebake::cli
