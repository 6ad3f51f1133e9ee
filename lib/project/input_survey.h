#pragma once

#include "formats/scene/scene.h"
#include "platform/run_files.h"
#include "project/importing.h"
#include "project/manifest.h"

// These tell a run's files of all the inputs that documents name, whether or not this run reads them. They build no
// graph and report no fault, so they are quick, and the sources of a job that is broken are safe too.
namespace posebake {

// Graphs, timelines or manifests, and all that they lead to.
void survey_documents(RunFiles& files, const Paths& documents, const Paths& search_paths, const ImportOptions& options);

// The same for all jobs, whichever shard they fall to.
void survey_manifest(RunFiles& files, const Manifest& manifest, const Importing& importing);

// The scene files that a job's keys name, through its graph too.
Paths sources_named_by(const Value& keys, const Paths& search_paths);

// All that those lead to which are an engine's. `importing` remembers them, so a project is searched once.
Paths files_behind(const Paths& sources, const Importing& importing);

// The buffers and textures of scenes. They are imported for that only if a file is at risk.
void survey_scenes(RunFiles& files, Paths scenes, const ImportOptions& options);

}  // namespace posebake
