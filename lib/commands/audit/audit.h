#pragma once

#include "commands/audit/limits.h"
#include "commands/audit/results.h"
#include "formats/scene/scene.h"
#include "platform/paths.h"

// Measures clips with no graph.
namespace posebake::audit {

struct Request {
  Paths files;
  std::vector<std::string> takes;  // globs; with none, all
  ImportOptions import;
  std::shared_ptr<const Scene> skeleton;  // may be null
  Limits limits;
  bool with_page_data = false;
};

// Works on several files at once, and hands them to `take` one at a time, in order. A file that does not load is a
// finding. Nothing is kept of a file but its clips' names and fingerprints. Globs that fit no take come last, as the
// findings of the option or file that has them.
void audit_files(const Request& request, const std::function<void(const FileAudit&)>& take);

}  // namespace posebake::audit
