#include "pipeline/batch.h"

#include <fmt/core.h>

#include "base/path_text.h"
#include "folders.h"
#include "jobs.h"
#include "text/wording.h"

namespace posebake::cli {
namespace {

Format format_of_one_file(const Arguments& arguments) {
  const size_t format = arguments.has("--format")
                            ? arguments.value("--format").choice(format_names, "formats")
                            : format_by_extension(arguments.text("--into"), format_names, "add --format with");
  if (holds_takes(static_cast<Format>(format))) return static_cast<Format>(format);
  throw Error({}, fmt::format("a {} file holds only one take", format_names[format]),
              "write glb, gltf, fbx or exr, or a file for each job with -o");
}

Results run_into_one_file(const Manifest& manifest, const BatchOptions& batch, const RunnerOptions& options,
                          const Arguments& arguments) {
  std::optional<ExportReport> report;
  Results results = run_batch_into(manifest, batch, format_of_one_file(arguments), options, run_files(), report);
  if (report) {
    print_export_report(*report);
    print_status(fmt::format("wrote {} to {}", counted(static_cast<int64_t>(results.jobs.size()), "take"),
                             path_text(batch.out)));
  } else if (results.exit_status() != 0) {
    print_diagnostic({bad_input_code, Place::of_file(batch.out.string()), "it is not written, since a job failed",
                      "fix that job, or leave it out with --only"},
                     "error");
  }
  return results;
}

int run_batch_command(const Arguments& arguments) {
  const bool into = arguments.has("--into");
  if (into == arguments.has("--out")) {
    throw Error({}, into ? "-o and --into cannot be used together" : "batch needs -o or --into",
                "-o DIR writes a file for each job, and --into FILE one file with a take for each");
  }
  return run_manifest("batch", arguments, [&](const Manifest& manifest, const RunnerOptions& options) {
    const BatchOptions batch{into ? std::filesystem::path(arguments.text("--into")) : folder_of(arguments),
                             arguments.has("--force"), arguments.has("--dry-run")};
    const Fields keys = output_keys_of(arguments);
    const size_t format = keys.find("format") != nullptr ? keys["format"].choice(format_names, "formats") : 0;
    Results results = into ? run_into_one_file(manifest, batch, options, arguments)
                           : run_batch(manifest, batch, options, run_files());
    results.plan += " --format " + format_names[format];
    for (const auto& [key, value] : keys.map().entries()) {
      if (key.text() != "format") results.plan += fmt::format(" {} {}", value.place().file_name(), value.text());
    }
    if (batch.dry_run) results.plan += " --dry-run";
    return results;
  });
}

}  // namespace

Command batch_command() {
  return {"batch",
          "Bake every job of a manifest that has changed",
          {"posebake batch bakes.yaml -o baked", "posebake batch bakes.yaml --into hero_moves.fbx --units cm",
           "posebake batch bakes.yaml -o baked --shard 1/4 --results 1.json"},
          Options{{"-o,--out", "DIR", "the folder, which gets a file for each job"},
                  {"--into", "FILE", "in place of -o, one file with the mesh once and a take for each job"},
                  {"--force", nullptr, "bake unchanged jobs too, and replace goldens and other programs' scenes"},
                  {"--dry-run", nullptr, "say what would be baked and why, and bake nothing"}} +
              file_options() + part_options() + manifest_options(),
          on_asked_threads<run_batch_command>};
}

}  // namespace posebake::cli
