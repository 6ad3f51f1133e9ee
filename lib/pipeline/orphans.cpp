#include "pipeline/orphans.h"

#include <fmt/core.h>

#include "base/path_text.h"
#include "pipeline/golden.h"
#include "pipeline/other_manifests.h"
#include "platform/folders.h"
#include "project/input_survey.h"
#include "text/wording.h"

namespace posebake {
namespace {

Paths unused_goldens(const Manifest& manifest, const RunFiles& files) {
  Paths found;
  for (size_t i = 0; i < golden_kinds.size(); ++i) {
    for (const std::string& name : glob_files(manifest.goldens(), "**/*." + golden_kinds[i])) {
      const std::filesystem::path path = manifest.goldens() / name;
      if (!name.ends_with(".failed.glb") && files.is_unused(path) && is_golden(static_cast<GoldenKind>(i), path))
        found.push_back(path);
    }
  }
  return found;
}

class OrphanSearch {
 public:
  OrphanSearch(const Manifest& manifest, const RunnerOptions& options, const RunFiles& files)
      : orphans(unused_goldens(manifest, files)), options_(options) {
    if (orphans.empty()) return;
    if (manifest.jobs().empty()) doubt = "the manifest has no jobs";
    for (const std::filesystem::path& path : other_manifests(manifest, orphans)) hear(path);
  }

  Paths orphans;
  std::string doubt;  // why they may not be orphans after all
  Warnings claims;

 private:
  bool has_orphan_in(const std::filesystem::path& folder) const {
    const std::string real = Location::of(folder).real + '/';
    return std::ranges::any_of(orphans, [&](const auto& path) { return Location::of(path).real.starts_with(real); });
  }

  void hear(const std::filesystem::path& path) {
    const std::string unknown =
        fmt::format("{} may share the folder, and not all its jobs can be told", path_text(path));
    RunFiles theirs;
    try {
      const Manifest other(path, options_.search_paths);
      if (!other.names_all_jobs() && has_orphan_in(other.goldens())) doubt = unknown;
      survey_manifest(theirs, other, Importing(options_.search_paths, options_.importing));
      for (const Job& job : other.jobs()) theirs.add_inputs(goldens_of(other, job));
    } catch (const Error&) {
      if (has_orphan_in(goldens_folder_in_text(path))) doubt = unknown;
    }
    const auto count = std::erase_if(orphans, [&](const auto& orphan) { return !theirs.is_unused(orphan); });
    if (count == 0) return;
    claims.push_back({"not-pruned", Place::of_file(path.string()),
                      fmt::format("--prune keeps {} that this other manifest has", counted(count, "golden")),
                      "give each manifest a `goldens` folder of its own"});
  }

  const RunnerOptions& options_;
};

}  // namespace

void settle_orphans(const Manifest& manifest, bool prune, const RunnerOptions& options, RunFiles& files,
                    Results& results) {
  OrphanSearch search(manifest, options, files);
  const bool in_doubt = !search.doubt.empty() && !search.orphans.empty();
  if (in_doubt) {
    search.claims.push_back({"not-pruned", Place::of_file(manifest.goldens().string()),
                             "--prune removes nothing: " + search.doubt,
                             "fix that, or delete the goldens that you no longer want"});
  }
  if (prune && options.on_diagnostic) {
    for (const Diagnostic& warning : search.claims) options.on_diagnostic(warning, "warning");
  }
  for (const std::filesystem::path& orphan : search.orphans) {
    if (!prune || in_doubt) {
      results.orphans.push_back(path_text(orphan));
    } else if (files.remove(orphan)) {
      results.pruned.push_back(path_text(orphan));
    }
  }
}

}  // namespace posebake
