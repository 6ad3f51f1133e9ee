#pragma once

#include "engines/godot/files/project.h"

namespace posebake::godot {

// The files that this one links to, and those that they do, there or not. A damaged file has the links that can still
// be made out.
Paths linked_files(Project& project, const std::filesystem::path& file);

}  // namespace posebake::godot
