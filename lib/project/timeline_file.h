#pragma once

#include "platform/paths.h"
#include "timeline/timeline.h"

namespace posebake {

// Whether its name ends in .csv, .tsv or .txt. Any other timeline is YAML.
bool is_csv_timeline(const std::filesystem::path& path);

// `text` is that of a YAML file, if the caller has read it.
Timeline read_timeline(const std::filesystem::path& path, std::span<const Input> inputs, Warnings& warnings,
                       const Paths& search_paths = {}, const std::shared_ptr<const SourceFile>& text = {});

// Its length and rate alone. Every shard needs those of every job, and must not import their graphs for it.
Timeline read_timeline_outline(const std::filesystem::path& path, const Paths& search_paths);

// `duration` and `fps`, where a timeline or a job has them.
void read_timing(const Value& keys, Timeline& timeline);

}  // namespace posebake
