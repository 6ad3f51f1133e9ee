#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "bake/recorder.h"
#include "base/limits.h"
#include "base/path_text.h"
#include "pipeline/batch.h"
#include "pipeline/batch_cache.h"
#include "project/input_survey.h"

namespace posebake {
namespace {

// One job's part of the file.
struct PlannedTake {
  const Job* job;
  std::string reason = {};  // to bake it
  std::optional<JobFiles> written = {};
  Recording recording = {};
  std::vector<NamedCurve> curves = {};
  std::string joints = {};  // a digest
  Paths inputs = {};
  Stamp stamp = {};
};

std::string digest_of_joints(const Skeleton& skeleton) {
  Hasher hasher;
  for (const auto& [name, parent, rest] : skeleton.joints) {
    const auto& [t, q, s] = rest;
    hasher.add(fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}\n", name, parent, t.x, t.y, t.z, q.x, q.y, q.z, q.w,
                           s.x, s.y, s.z));
  }
  return hasher.wide_hex();
}

uint64_t bytes_of_keys(const Recording& recording) {
  uint64_t floats = 0;
  for (const JointSamples& joint : recording.joints)
    floats += joint.translation.values.size() + joint.rotation.values.size() + joint.scale.values.size();
  for (const Samples& curve : recording.curves) floats += curve.values.size();
  return floats * sizeof(float);
}

class OneFileBatch {
 public:
  OneFileBatch(const Manifest& manifest, const BatchOptions& batch, Format format, const RunnerOptions& options,
               RunFiles& files)
      : manifest_(manifest),
        batch_(batch),
        format_(format),
        options_(options),
        files_(files),
        output_{batch.out, "--into", format_names[static_cast<size_t>(format)]},
        surveying_(options.search_paths, options.importing),
        cache_(manifest, options, surveying_, files, batch.dry_run, {{"the list of takes", plan_takes()}}) {}

  Results run(std::optional<ExportReport>& report) {
    survey_manifest(files_, manifest_, surveying_);
    add_outputs();
    files_.check_outputs();
    if (!batch_.force) refuse_foreign_scene(output_);
    // Nothing is said of a job until it is known what became of the file.
    RunnerOptions quiet = options_;
    quiet.on_diagnostic = {};
    quiet.on_job = [&](const JobResult& /*job*/, size_t finished, size_t of) {
      if (options_.on_job) options_.on_job({Outcome::unchanged}, finished, of);
    };
    const bool stale = batch_.force || find_reasons(quiet);
    quiet.on_diagnostic = options_.on_diagnostic;
    Results results = run_jobs(manifest_, quiet,
                               [&](RunningJob& job) { return stale ? bake_take(job) : JobResult{Outcome::unchanged}; });
    results.command = "batch";
    if (stale && !batch_.dry_run) {
      fail_other_skeletons(results);
      if (std::ranges::none_of(results.jobs, &JobResult::failed)) report = write();
    }
    for (JobResult& job : results.jobs) {
      if (job.outcome == Outcome::baked && !report) {
        job = {Outcome::stale, {"another job failed"}, job.name, job.index};
      } else if (options_.on_job) {
        options_.on_job(job, results.jobs.size(), results.jobs.size());
      }
    }
    return results;
  }

 private:
  // Returns a digest of their jobs' names.
  std::string plan_takes() {
    const Plan plan = plan_jobs(manifest_, options_.only, {}, options_.search_paths);
    if (plan.jobs.empty())
      throw Error(Place::of_file(manifest_.path().string()), "there is no job", "list one in `jobs`");
    takes_.reserve(plan.jobs.size());
    for (const size_t job : plan.jobs) {
      take_of_job_[manifest_.jobs()[job].name] = takes_.size();
      takes_.push_back({&manifest_.jobs()[job]});
    }
    return plan.digest;
  }

  JobFiles files_of(const std::string& job, const Fields& keys) const {
    JobFiles written(keys, format_, output_, batch_.out.parent_path(), path_text(batch_.out.filename() / job));
    if (written.settings.take.empty()) written.settings.take = job;
    return written;
  }

  static void refuse_other_options(const Fields& keys, const std::string& job, const Fields& first_keys,
                                   const std::string& first) {
    for (const OutputOption& option : output_options()) {
      const char* key = option.key.name;
      if (option.shapes != OutputOption::Shapes::file || key == std::string_view("format")) continue;
      if (canonical_text(keys[key]) == canonical_text(first_keys[key])) continue;
      keys[key].fail(fmt::format(R"(jobs "{}" and "{}" go into one file, and differ in `{}`)", first, job, key),
                     "give it once, in `defaults` or on the command line");
    }
  }

  void add_outputs() {
    files_.add_output(output_);
    for (const Output& companion : companions_of(format_, output_)) files_.add_output(companion);
    std::optional<Fields> first_keys;
    std::string first;
    std::map<std::string, std::string> job_of_take;
    for (const PlannedTake& take : takes_) {
      const std::string& job = take.job->name;
      std::optional<Fields> keys;
      std::optional<JobFiles> written;
      try {
        written = files_of(job, keys.emplace(manifest_.keys_of(*take.job)));
      } catch (const Error&) {
        continue;  // the job fails when its turn comes
      }
      if (const auto [other, is_new] = job_of_take.emplace(written->settings.take, job); !is_new) {
        (*keys)["take"].fail(
            fmt::format(R"(jobs "{}" and "{}" would both be the take "{}")", other->second, job, other->first),
            "put what differs between them in `take`, as in \"{name}\"");
      }
      if (written->curves) files_.add_output(*written->curves);
      if (first_keys) {
        refuse_other_options(*keys, job, *first_keys, first);
        continue;
      }
      if (written->depfile) files_.add_output(*written->depfile);
      first_keys = keys;
      first = job;
    }
  }

  // Whether any job has one. A job that fails here does so again when it is baked.
  bool find_reasons(const RunnerOptions& quiet) {
    const Results looked = run_jobs(manifest_, quiet, [&](RunningJob& job) {
      std::string& reason = takes_[take_of_job_.at(job.name)].reason;
      reason = cache_.reason_to_bake(job, files_of(job.name, job.keys));
      return JobResult{reason.empty() ? Outcome::unchanged : Outcome::stale};
    });
    return std::ranges::any_of(looked.jobs, [](const JobResult& job) { return job.outcome != Outcome::unchanged; });
  }

  JobResult bake_take(RunningJob& job) {
    PlannedTake& take = takes_[take_of_job_.at(job.name)];
    const JobFiles& written = take.written.emplace(files_of(job.name, job.keys));
    if (!batch_.force) cache_.refuse_golden(job, output_);
    const std::string reason = batch_.force ? "--force" : take.reason.empty() ? "another job changed" : take.reason;
    const Skeleton& skeleton = job.run().graph.rig.skeleton;
    if (batch_.dry_run) return {Outcome::stale, {reason}};
    files_.check(written.stamp);
    take.stamp = cache_.stamp_of(job, written);
    take.inputs = inputs_of(job, written.settings);
    take.curves = skeleton.curves;
    take.joints = digest_of_joints(skeleton);
    if (&take == takes_.data()) {
      skeleton_.joints = skeleton.joints;
      writing_ = written.settings.writing_for(job.scenario());
      writing_.kernels = job.run().kernels->exports;
      if (written.settings.with_mesh) model_ = job.model().model;
    }
    bake_with_curves(job, written, files_, [&](const Run& run, std::vector<Sink*> sinks) {
      Recorder recorder(run);
      sinks.push_back(&recorder);
      bake(run, sinks);
      if ((bytes_ += bytes_of_keys(recorder.recording())) > limits::recording_bytes) {
        throw Error(Place::of_file(batch_.out.string()),
                    fmt::format("the takes are past the limit of {} GB for one file", limits::recording_bytes >> 30),
                    "choose fewer with --only, or write a file for each with -o");
      }
      take.recording = std::move(recorder.recording());
    });
    return {Outcome::baked, {reason}};
  }

  void fail_other_skeletons(Results& results) const {
    if (results.jobs[0].failed()) return;
    for (size_t i = 1; i < takes_.size(); ++i) {
      JobResult& job = results.jobs[i];
      if (job.failed() || takes_[i].joints == takes_[0].joints) continue;
      const Diagnostic error{bad_input_code, manifest_.keys_of(*takes_[i].job).place(),
                             fmt::format("this job has another skeleton than \"{}\"", results.jobs[0].name),
                             "one file holds one character; choose its jobs with --only"};
      const JobResult failed = failed_job(error, Fault::input);
      job = {failed.outcome, failed.lines, job.name, job.index, failed.remedy, failed.causes};
      if (options_.on_diagnostic) options_.on_diagnostic(error, "error");
    }
  }

  // The file has the curves of all the jobs' graphs. In a take whose graph lacks one, it rests.
  std::vector<Recording> recordings_on_all_curves() {
    std::map<std::string, double> rests;
    for (const PlannedTake& take : takes_) {
      for (const NamedCurve& curve : take.curves) rests.emplace(curve.name, curve.rest);
    }
    std::vector<Samples> resting;
    for (const auto& [name, rest] : rests) {
      skeleton_.curves.push_back({name, rest});
      resting.push_back({1, {static_cast<float>(rest)}});
    }
    std::vector<Recording> recordings;
    recordings.reserve(takes_.size());
    for (PlannedTake& take : takes_) {
      std::vector<Samples> own = std::exchange(take.recording.curves, resting);
      for (size_t i = 0; i < own.size(); ++i)
        take.recording.curves[skeleton_.find_curve(take.curves[i].name)] = std::move(own[i]);
      recordings.push_back(std::move(take.recording));
    }
    return recordings;
  }

  ExportReport write() {
    const JobFiles& first = takes_[0].written.value();
    const std::vector<Recording> recordings = recordings_on_all_curves();
    DigestedFile file(files_, output_);
    ExportReport report =
        write_takes(file.stream(), format_, skeleton_, recordings, model_ ? &*model_ : nullptr, writing_);
    file.finish();
    write_companions(files_, first.of_format, report);
    Paths inputs;
    for (const PlannedTake& take : takes_) inputs.insert(inputs.end(), take.inputs.begin(), take.inputs.end());
    write_depfile(first, std::move(inputs), manifest_, files_);
    file.commit();
    for (PlannedTake& take : takes_) cache_.record(std::move(take.stamp), take.written.value(), file);
    return report;
  }

  const Manifest& manifest_;
  const BatchOptions& batch_;
  const Format format_;
  const RunnerOptions& options_;
  RunFiles& files_;
  const Output output_;
  std::vector<PlannedTake> takes_;  // in the manifest's order
  std::map<std::string, size_t> take_of_job_;
  const Importing surveying_;
  BatchCache cache_;
  Skeleton skeleton_;
  std::optional<Model> model_;
  ExportOptions writing_;
  std::atomic<uint64_t> bytes_ = 0;
};

}  // namespace

Results run_batch_into(const Manifest& manifest, const BatchOptions& batch, Format format, const RunnerOptions& options,
                       RunFiles& files, std::optional<ExportReport>& report) {
  const Location location = Location::of_output(batch.out);
  if (location.descriptor >= 0 || location.kind == Location::Kind::pipe || location.kind == Location::Kind::device)
    throw Error({}, "--into takes a file, beside which it keeps its records", "name one, as in --into moves.glb");
  if (options.shard.of > 1) {
    throw Error({}, "--into and --shard cannot be used together",
                "one file needs all its jobs; choose some with --only, or write a file for each with -o");
  }
  return OneFileBatch(manifest, batch, format, options, files).run(report);
}

}  // namespace posebake
