#pragma once

#include "base/hasher.h"
#include "pipeline/runner.h"
#include "project/output_options.h"

namespace posebake {

// Beside a batch's outputs.
constexpr const char* stamps_folder = ".posebake";

// What one job of a batch writes.
struct JobFiles {
  // `stamp_name` is unique among the outputs of that folder, from which a manifest's `curves` and `depfile` start too.
  JobFiles(const Fields& keys, Format format, Output its_output, const std::filesystem::path& folder,
           const std::string& stamp_name);

  // Those that go with the output.
  std::vector<Output> companions() const;

  OutputSettings settings;
  Output output;
  std::vector<Output> of_format;  // those that the output's format comes with
  Output stamp;
  std::optional<Output> curves;
  std::optional<Output> depfile;
};

// The files that the job's output is made from.
Paths inputs_of(RunningJob& job, const OutputSettings& settings);

// Bakes through `bake_with`, which is given the further sinks, and writes the job's curves if it has a file for them.
void bake_with_curves(RunningJob& job, const JobFiles& written, RunFiles& files,
                      const std::function<void(const Run&, std::vector<Sink*>)>& bake_with);

// Writes the depfile, if there is one.
void write_depfile(const JobFiles& written, Paths inputs, const Manifest& manifest, RunFiles& files);

// An output whose bytes are digested on their way.
class DigestedFile {
 public:
  DigestedFile(RunFiles& files, const Output& output);

  OutputFile& stream() { return stream_; }
  void finish() { file_.finish(); }
  void commit() { file_.commit(); }
  std::string digest() const { return hasher_.wide_hex(); }
  const std::string& identity() const { return file_.identity(); }

 private:
  OutputFile file_;
  Hasher hasher_;
  OutputFile stream_;
};

}  // namespace posebake
