#pragma once

#include <span>

#include "formats/scene/export.h"

// Crowd textures, as docs/crowds.md lays them out.
namespace posebake {

// The table and the mesh that go with a texture.
std::vector<Output> crowd_companions(const Output& texture);

// Throws an Error at `place` unless there is a mesh and that many frames of it fit a texture. For a refusal before the
// bake: `write_crowd` does the same.
void check_crowd_fits(const Skeleton& skeleton, const Model* model, CrowdTexture kind, int64_t frames,
                      const Place& place);

ExportReport write_crowd(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                         const ExportOptions& options, OutputFile& out);

}  // namespace posebake
