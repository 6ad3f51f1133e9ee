#pragma once

#include <span>

#include "io/export/writers.h"

namespace posebake {

// Writes one glb with an animation for each recording, under the recording's name.
ExportReport write_glb_takes(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                             const ExportOptions& options, OutputFile& out);

}  // namespace posebake
