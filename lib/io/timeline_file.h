#pragma once

#include <filesystem>

#include "timeline/timeline.h"

namespace posebake {

// CSV if its name ends in .csv, .tsv or .txt, and else YAML.
Timeline read_timeline(const std::filesystem::path& path, std::span<const Input> inputs, Warnings& warnings);

Timeline parse_csv_timeline(const std::shared_ptr<const SourceFile>& file, std::span<const Input> inputs,
                            Warnings& warnings);

}  // namespace posebake
