#pragma once

#include "bake/bake.h"
#include "formats/scene/export.h"
#include "platform/run_files.h"

namespace posebake {

enum class Format { glb, gltf, fbx, bvh, csv, exr };

// In the order of Format.
inline const std::vector<std::string> format_names{"glb", "gltf", "fbx", "bvh", "csv", "exr"};

constexpr bool holds_meshes(Format format) { return format != Format::csv && format != Format::bvh; }
constexpr bool holds_takes(Format format) { return format != Format::csv && format != Format::bvh; }

// Bakes a run into the file, which the caller commits. `model` may be nullptr. The other sinks get the same frames.
ExportReport bake_into(OutputFile& out, Format format, const Run& run, const Model* model, const ExportOptions& options,
                       std::vector<Sink*> other_sinks = {});

// One file with a take for each recording, in a format that `holds_takes`.
ExportReport write_takes(OutputFile& out, Format format, const Skeleton& skeleton, std::span<const Recording> takes,
                         const Model* model, const ExportOptions& options);

// The further files that an output of this format comes with. They are outputs of the run too.
std::vector<Output> companions_of(Format format, const Output& output);

// Writes them from the report, all or none. Call it between the output's `finish` and its `commit`.
void write_companions(RunFiles& files, std::span<const Output> companions, const ExportReport& report);

}  // namespace posebake
