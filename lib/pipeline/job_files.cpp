#include "pipeline/job_files.h"

#include "formats/csv/writer.h"

namespace posebake {
namespace {

std::optional<Output> companion_of(const Value& written, const std::filesystem::path& folder, const char* role,
                                   const char* format) {
  if (written.is_null()) return std::nullopt;
  const std::filesystem::path path = written.text();
  return Output{is_from_command_line(written) ? path : folder / path, role, format, true};
}

}  // namespace

JobFiles::JobFiles(const Fields& keys, Format format, Output its_output, const std::filesystem::path& folder,
                   const std::string& stamp_name)
    : settings(keys, format),
      output(std::move(its_output)),
      of_format(companions_of(format, output)),
      stamp{.path = folder / stamps_folder / (stamp_name + ".stamp"),
            .role = "a job's record",
            .format = "stamp",
            .of_job = true,
            .durable = false},
      curves(companion_of(keys["curves"], folder, "a job's curves", "csv")),
      depfile(companion_of(keys["depfile"], folder, "a job's depfile", "d")) {}

std::vector<Output> JobFiles::companions() const {
  std::vector<Output> all = of_format;
  if (curves) all.push_back(*curves);
  if (depfile) all.push_back(*depfile);
  return all;
}

Paths inputs_of(RunningJob& job, const OutputSettings& settings) {
  Paths files = job.scenario().files;
  if (settings.with_mesh) files.insert(files.end(), job.model().files.begin(), job.model().files.end());
  return files;
}

void bake_with_curves(RunningJob& job, const JobFiles& written, RunFiles& files,
                      const std::function<void(const Run&, std::vector<Sink*>)>& bake_with) {
  const Run run = written.settings.applied_to(job.run());
  if (!written.curves) return bake_with(run, {});
  OutputFile out(files, *written.curves);
  CurveCsvSink rows(run.graph.rig, out);
  bake_with(run, {&rows});
  out.commit();
}

void write_depfile(const JobFiles& written, Paths inputs, const Manifest& manifest, RunFiles& files) {
  if (!written.depfile) return;
  inputs.push_back(manifest.path());
  for (const std::filesystem::path& folder : files.folders_of_globs()) inputs.push_back(folder);
  write_file(files, *written.depfile,
             depfile_text(written.output.path, without_repeats(std::move(inputs)), files.missing_inputs(),
                          written.settings.depfile_style));
}

DigestedFile::DigestedFile(RunFiles& files, const Output& output)
    : file_(files, output), stream_(output.path, [this](std::string_view bytes) {
        hasher_.add(bytes);
        file_.write(bytes);
      }) {}

}  // namespace posebake
