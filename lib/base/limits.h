#pragma once

#include <cstdint>

// Bounds far above real use, so that a broken file is refused quickly instead of exhausting the machine.
// docs/limits.md lists them for users.
namespace posebake::limits {

constexpr uint64_t scene_file_bytes = uint64_t{2} << 30;
constexpr uint64_t decompressed_bytes = uint64_t{1} << 30;  // of one scene file, in all
constexpr uint64_t recording_bytes = uint64_t{4} << 30;     // of a bake that is not streamed
constexpr uint64_t text_file_bytes = uint64_t{256} << 20;
constexpr int nesting = 200;                // of YAML, FBX records, expressions, includes and nodes
constexpr int64_t yaml_values = 5'000'000;  // after aliases are expanded
constexpr int joints = 20'000;
constexpr int64_t keys = 50'000'000;     // of one take
constexpr int64_t frames = 100'000'000;  // or ticks, of one run
constexpr int graph_nodes = 100'000;
constexpr int blend_samples = 1'000;  // of one blend space
constexpr int events_per_frame = 100'000;

}  // namespace posebake::limits
