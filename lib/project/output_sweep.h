#pragma once

#include <optional>

#include "project/importing.h"

namespace posebake {

// The poses that a job's `sweep: {output: ...}` stands for. A glob gives the graph's clips that fit, sorted, and
// LIBRARY#GLOB those of some libraries. Nothing if the graph has an input or a constant of that name to sweep instead.
// `graphs` are the job's, and `keys` are laid over them.
std::optional<std::vector<Value>> swept_outputs(const Value& written, std::span<const Value> graphs, const Value& keys,
                                                Importing& importing);

}  // namespace posebake
