#pragma once

#include <filesystem>

#include "base/document.h"

namespace posebake {

// Aliases and merge keys are resolved, and a repeated key is refused. An empty file is null.
Value parse_yaml(const std::shared_ptr<const SourceFile>& file);
Value read_yaml(const std::filesystem::path& path);

// A value from the command line: YAML if it starts with [ or {, and else just its text.
Value parse_argument(const std::string& flag, const std::string& text);

}  // namespace posebake
