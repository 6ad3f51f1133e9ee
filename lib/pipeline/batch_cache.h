#pragma once

#include "pipeline/job_files.h"
#include "pipeline/stamp.h"

namespace posebake {

// Tells by the stamps of earlier bakes which jobs need none. Safe to use from several threads.
class BatchCache {
 public:
  // `surveying` is what the manifest was surveyed with. `shared_settings` count for every job. With `read_only`, no
  // stamp is brought up to date.
  BatchCache(const Manifest& manifest, const RunnerOptions& options, const Importing& surveying, RunFiles& files,
             bool read_only, Stamp::Digests shared_settings = {})
      : manifest_(manifest),
        options_(options),
        surveying_(surveying),
        files_(files),
        read_only_(read_only),
        shared_settings_(std::move(shared_settings)) {}

  // Empty if there is none. Throws an Error if a file that no batch wrote is in the way.
  std::string reason_to_bake(RunningJob& job, const JobFiles& written);

  void refuse_golden(const RunningJob& job, const Output& output) const;

  // Of what the job is about to be baked from.
  Stamp stamp_of(RunningJob& job, const JobFiles& written);

  // To be called last. If the run is killed before, the old stamp does not fit the new output.
  void record(Stamp stamp, const JobFiles& written, const DigestedFile& output);

 private:
  Stamp::Digests settings_of(const RunningJob& job, const JobFiles& written) const;
  std::string name_of(const std::filesystem::path& file) const;
  bool is_there(const std::string& name) const;
  std::string input_digest(const std::string& name);
  std::string written_digest(const std::filesystem::path& path);
  Stamp::Digests input_digests_of(RunningJob& job, const JobFiles& written);
  std::string digest_of_sources(const Value& keys);
  std::string named_files_digest(const RunningJob& job);
  std::vector<std::string> changed_inputs(RunningJob& job, const JobFiles& written, const Stamp& stamp,
                                          bool& others_changed);

  const Manifest& manifest_;
  const RunnerOptions& options_;
  const Importing& surveying_;
  RunFiles& files_;
  const bool read_only_;
  const Stamp::Digests shared_settings_;
  const std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  OnceCache<std::string> input_digests_;
  OnceCache<std::string> source_digests_;
  OnceCache<std::string> written_digests_;
};

}  // namespace posebake
