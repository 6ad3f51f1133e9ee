#include "pipeline/batch.h"

#include "pipeline/batch_cache.h"
#include "project/input_survey.h"

namespace posebake {
namespace {

JobFiles files_in_folder(const std::string& job, const Fields& keys, const std::filesystem::path& folder) {
  const size_t format = keys.find("format") != nullptr ? keys["format"].choice(format_names, "formats") : 0;
  const std::string name = job + '.' + format_names[format];
  return {
      keys, static_cast<Format>(format), {folder / name, "a job's output", format_names[format], true}, folder, name};
}

void add_outputs_of_jobs(const Manifest& manifest, const std::filesystem::path& folder, RunFiles& files) {
  for (const Job& job : manifest.jobs()) {
    try {
      const JobFiles written = files_in_folder(job.name, manifest.keys_of(job), folder);
      files.add_output(written.output);
      for (const Output& companion : written.companions()) files.add_output(companion);
    } catch (const Error&) {
      continue;  // the job fails when its turn comes, and writes nothing
    }
  }
}

JobResult run_job_into_folder(RunningJob& job, const Manifest& manifest, const BatchOptions& batch, BatchCache& cache,
                              RunFiles& files) {
  const JobFiles written = files_in_folder(job.name, job.keys, batch.out);
  files.check(written.output);
  files.check(written.stamp);
  for (const Output& companion : written.companions()) files.check(companion);
  const std::string reason = batch.force ? "--force" : cache.reason_to_bake(job, written);
  if (reason.empty()) return {Outcome::unchanged};
  if (batch.dry_run) {
    job.run();  // so that bad input shows
    return {Outcome::stale, {reason}};
  }
  const OutputSettings& settings = written.settings;
  Stamp stamp = cache.stamp_of(job, written);
  DigestedFile file(files, written.output);
  bake_with_curves(job, written, files, [&](const Run& run, std::vector<Sink*> sinks) {
    const Model* model = settings.with_mesh ? &job.model().model : nullptr;
    const ExportReport report =
        bake_into(file.stream(), settings.format, run, model, settings.writing_for(job.scenario()), std::move(sinks));
    job.warnings.insert(job.warnings.end(), report.warnings.begin(), report.warnings.end());
    file.finish();
    write_companions(files, written.of_format, report);
  });
  write_depfile(written, inputs_of(job, settings), manifest, files);
  file.commit();
  cache.record(std::move(stamp), written, file);
  return {Outcome::baked, {reason}};
}

}  // namespace

Results run_batch(const Manifest& manifest, const BatchOptions& batch, const RunnerOptions& options, RunFiles& files) {
  const Importing surveying(options.search_paths, options.importing);
  survey_manifest(files, manifest, surveying);
  add_outputs_of_jobs(manifest, batch.out, files);
  files.check_outputs();
  if (!batch.dry_run) {
    tidy_folder(manifest, batch.out, files);
    tidy_folder(manifest, batch.out / stamps_folder, files);
  }
  BatchCache cache(manifest, options, surveying, files, batch.dry_run);
  Results results = run_jobs(manifest, options,
                             [&](RunningJob& job) { return run_job_into_folder(job, manifest, batch, cache, files); });
  results.command = "batch";
  return results;
}

}  // namespace posebake
