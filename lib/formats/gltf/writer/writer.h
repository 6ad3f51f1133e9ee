#pragma once

#include <span>

#include "formats/scene/export.h"

namespace posebake {

// A gltf is one file too: its buffer is embedded, so that a failed run cannot leave a mismatched pair.
ExportReport write_glb(const Export& what, OutputFile& out);
ExportReport write_gltf(const Export& what, OutputFile& out);

// With an animation for each recording, under the recording's name. There may be none.
ExportReport write_glb_takes(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                             const ExportOptions& options, OutputFile& out);
ExportReport write_gltf_takes(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                              const ExportOptions& options, OutputFile& out);

}  // namespace posebake
