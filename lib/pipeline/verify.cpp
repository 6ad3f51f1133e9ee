#include "pipeline/verify.h"

#include <fmt/core.h>

#include "analysis/assertions.h"
#include "base/limits.h"
#include "base/path_text.h"
#include "commands/report/comparison_page.h"
#include "commands/report/run_page.h"
#include "formats/bake_file.h"
#include "pipeline/golden.h"
#include "pipeline/orphans.h"
#include "pipeline/other_manifests.h"
#include "platform/file_kinds.h"
#include "project/input_survey.h"

namespace posebake {
namespace {

// Nearly every golden has the very bytes that would be written, and that is much quicker to see than to import it.
bool has_same_bytes(GoldenBake& baked, const std::filesystem::path& golden) {
  const std::string bytes = read_file(golden, limits::scene_file_bytes);
  std::string_view rest = bytes;
  bool same = true;
  OutputFile comparer(golden, [&](std::string_view part) {
    same = same && rest.starts_with(part);
    if (same) rest.remove_prefix(part.size());
  });
  baked.write(comparer);
  return same && rest.empty();
}

Output golden_output(const std::filesystem::path& path) {
  return {path, "a golden", path.extension().string().substr(1), true};
}

// Stops a bake as soon as it is clear that its golden could not be written. It comes after the golden's own sink.
class GoldenSizeSink : public Sink {
 public:
  explicit GoldenSizeSink(GoldenBake& baked) : baked_(baked) {}

  Needs needs() const override { return {}; }
  void consume(std::span<const Frame> /*frames*/, std::string_view /*encoded*/) override { baked_.check_size(); }

 private:
  GoldenBake& baked_;
};

class Verifier {
 public:
  Verifier(const Manifest& manifest, const VerifyOptions& verify, RunFiles& files)
      : manifest_(manifest), verify_(verify), files_(files), has_kept_before_(!file_identity(verify.keep).empty()) {}

  JobResult run(RunningJob& job) const {
    const GoldenKind kind = golden_kind_of(job.keys);
    const Tolerance tolerance = read_tolerance(job.keys["tolerance"]);
    const Run run = job.run();
    tolerance.limits_for(run.graph.rig.skeleton);  // a misspelt joint is refused even while all is the same
    const std::unique_ptr<GoldenBake> baked = make_golden_bake(kind, run, job.scenario().loaded->corrections);
    AssertionsSink assertions(run, std::array{run.timeline.assertions, job.keys["assertions"]});
    std::vector<Sink*> sinks{&baked->sink(), &assertions};
    const std::filesystem::path golden = golden_path(manifest_, job.name, kind);
    const bool missing = file_identity(golden).empty();
    GoldenSizeSink size_watch(*baked);
    if (missing && verify_.update) sinks.push_back(&size_watch);
    std::optional<Coverage> coverage;
    std::optional<CoverageSink> covering;
    if (verify_.coverage) sinks.push_back(&covering.emplace(coverage.emplace(job.coverage_so_far()), run));
    bake(run, sinks);
    if (coverage) job.add_coverage(*coverage);

    GoldenDifference difference;
    if (missing) {
      difference.lines = {verify_.update ? "new"
                                         : fmt::format("there is no {}; --update writes it", path_text(golden))};
      difference.causes = {"no golden; --update writes it"};
    } else {
      difference = compare_with_golden(*baked, kind, golden, tolerance);
    }
    if (difference.poses && !verify_.update) name_clips(run, *difference.poses, difference);
    JobResult result{.lines = difference.lines,
                     .causes = verify_.update ? std::vector<std::string>() : difference.causes};
    if (!result.lines.empty())
      result.outcome = verify_.update ? Outcome::updated : missing ? Outcome::missing : Outcome::mismatch;
    if (result.outcome == Outcome::updated) {
      baked->check_size();
      files_.add_inputs(job.scenario().files);
      files_.check(golden_output(golden));
      refuse_other_than_golden(kind, golden);
      OutputFile out(files_, golden_output(golden));
      baked->write(out);
      out.commit();
      result.lines.resize(1);
    }
    add_failures(assertions.failures(), result);
    keep_if_failed(job, std::move(difference.comparison), result);
    return result;
  }

 private:
  GoldenDifference compare_with_golden(GoldenBake& baked, GoldenKind kind, const std::filesystem::path& golden,
                                       const Tolerance& tolerance) const {
    const ReadingOutput reading(golden);
    try {
      return has_same_bytes(baked, golden) ? GoldenDifference{} : baked.compare_with(golden, tolerance);
    } catch (const Error& error) {
      refuse_newer_golden(kind, golden);
      if (!verify_.update || error.fault() == Fault::system) throw;
      return {{"the golden was broken: " + error.diagnostic().message}};
    }
  }

  static void name_clips(const Run& run, const PoseDifference& poses, GoldenDifference& difference) {
    Blame blame = blame_clips(run, poses);
    if (!blame.line.empty()) difference.lines.push_back(std::move(blame.line));
    if (difference.causes.empty()) difference.causes = std::move(blame.causes);
    if (difference.causes.empty()) difference.causes = {"other poses"};
  }

  static void add_failures(const Findings& failures, JobResult& result) {
    if (failures.empty()) return;
    if (result.outcome == Outcome::updated) result.lines[0].insert(0, "an assertion fails; the golden was updated: ");
    result.outcome = Outcome::mismatch;
    if (result.causes.empty()) result.causes = {"the assertion at " + failures[0].place.to_string()};
    for (const Finding& failure : failures)
      result.lines.push_back(fmt::format("{}: {}", failure.place.to_string(), failure.headline()));
  }

  // That it cannot be kept, as in a read-only checkout, must not hide the mismatch.
  void keep_if_failed(RunningJob& job, std::optional<Comparison> comparison, JobResult& result) const {
    const bool keeps = result.outcome == Outcome::mismatch && !verify_.keep.empty();
    if (!keeps && !has_kept_before_) return;
    const auto output = [&](const char* format) {
      return Output{verify_.keep / (job.name + ".failed." + format), "a bake that failed", format, true, false};
    };
    const Output kept = output("glb"), page = output("html");
    try {
      for (const Output* old : {&page, &kept}) {
        if (looks_like_output(old->format, start_of_file(old->path))) files_.remove(old->path);
      }
      if (!keeps) return;
      for (const Output* file : {&kept, &page}) refuse_taken(*file);
      OutputFile out(files_, kept);
      bake_into(out, Format::glb, job.run(), meshes_if_sound(job), {});
      out.commit();
      result.lines.push_back("the bake is kept in " + path_text(kept.path));
      write_failure_page(job, std::move(comparison), page);
      result.lines.push_back("see it in " + path_text(page.path));
    } catch (const Error& error) {
      job.warnings.push_back(error.diagnostic());
    }
  }

  // Nobody asked for this name, so a file that posebake did not leave there stays.
  void refuse_taken(const Output& output) const {
    files_.check(output);
    if (start_of_file(output.path).empty()) return;
    throw Error(Place::of_file(output.path.string()), "the bake that failed is not kept: another file has this name",
                "move it, or name another folder with --keep");
  }

  // With no poses to overlay, as for a hash golden or a failed assertion, the page shows the run.
  void write_failure_page(RunningJob& job, std::optional<Comparison> comparison, const Output& page) const {
    OutputFile out(files_, page);
    const Model* model = meshes_if_sound(job);
    if (comparison) {
      write_comparison_page(std::move(*comparison), {"the golden of " + job.name, "the bake"}, out, job.warnings,
                            model);
    } else {
      write_run_page(job.run(), {job.name, "", model, job.keys["assertions"]}, out, job.warnings);
    }
    out.commit();
  }

  static const Model* meshes_if_sound(RunningJob& job) {
    try {
      return &job.model().model;
    } catch (const Error&) {
      return nullptr;  // the joints alone still show what moved
    }
  }

  const Manifest& manifest_;
  const VerifyOptions& verify_;
  RunFiles& files_;
  const bool has_kept_before_;
};

}  // namespace

Results run_verify(const Manifest& manifest, const VerifyOptions& verify, const RunnerOptions& options,
                   RunFiles& files) {
  survey_manifest(files, manifest, Importing(options.search_paths, options.importing));
  for (const Job& job : manifest.jobs()) {
    for (const std::filesystem::path& golden : goldens_of(manifest, job)) files.add_output(golden_output(golden));
  }
  files.check_outputs();
  if (verify.update) tidy_folder(manifest, manifest.goldens(), files);
  const Verifier verifier(manifest, verify, files);
  Results results = run_jobs(manifest, options, [&](RunningJob& job) { return verifier.run(job); });
  results.command = verify.update ? "verify --update" : "verify";
  if (!verify.coverage) results.plan += " --no-coverage";
  if (verify.update) leave_owner_note(manifest, files);
  // One shard looks, so that merged results name each orphan once.
  if (options.shard.number == 1 && options.only.empty() && manifest.names_all_jobs())
    settle_orphans(manifest, verify.prune, options, files, results);
  return results;
}

}  // namespace posebake
