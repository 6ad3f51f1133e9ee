#pragma once

#include "formats/bake_file.h"
#include "pipeline/runner.h"

namespace posebake {

struct BatchOptions {
  std::filesystem::path out;  // the folder, or the one file
  bool force = false;         // bakes unchanged jobs too
  bool dry_run = false;       // only says which jobs are stale, and why
};

// Bakes FOLDER/NAME.EXTENSION for each job whose inputs, settings or output have changed.
Results run_batch(const Manifest& manifest, const BatchOptions& batch, const RunnerOptions& options, RunFiles& files);

// Writes one file with a take for each job, if any has changed and none fails. `report` is set if it is written.
Results run_batch_into(const Manifest& manifest, const BatchOptions& batch, Format format, const RunnerOptions& options,
                       RunFiles& files, std::optional<ExportReport>& report);

}  // namespace posebake
