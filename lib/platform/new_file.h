#pragma once

#include <filesystem>
#include <string_view>

namespace posebake {

// Writes a file whole, under a name that nothing has, not even a dangling link. Throws an Error if something does.
void write_new_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace posebake
