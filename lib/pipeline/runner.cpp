#include "pipeline/runner.h"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <set>

#include "base/hasher.h"
#include "base/path_text.h"
#include "base/text.h"
#include "project/includes.h"
#include "project/timeline_file.h"

namespace posebake {

struct LoadedTimeline {
  Timeline timeline;
  Warnings warnings;
};

// A graph file with one choice of skeleton, clips, importer, constants and output.
struct SharedGraph {
  std::string file;  // as the manifest names it
  size_t jobs_left = 0;
  std::unique_ptr<OnceCache<LoadedGraph>> loaded = std::make_unique<OnceCache<LoadedGraph>>();

  std::mutex mutex;  // of all below
  std::optional<Coverage> coverage;
  std::map<std::filesystem::path, std::shared_ptr<OnceCache<LoadedTimeline>>> timelines;

  // Jobs that share a timeline are mostly neighbours, so a few recent ones are enough to keep.
  std::shared_ptr<const LoadedTimeline> timeline(const std::filesystem::path& path, const LoadedGraph& of) {
    constexpr size_t most_kept = 32;
    std::unique_lock lock(mutex);
    if (timelines.size() == most_kept && !timelines.contains(path)) timelines.clear();
    const auto cache = timelines.try_emplace(path, std::make_shared<OnceCache<LoadedTimeline>>()).first->second;
    lock.unlock();
    return cache->get({}, [&] {
      auto read = std::make_shared<LoadedTimeline>();
      read->timeline = read_timeline(path, of.graph->program.inputs(), read->warnings, of.search_paths);
      return read;
    });
  }
};

namespace {

// Enough finished jobs may wait behind a slow one to keep the threads busy.
constexpr size_t jobs_in_flight_per_thread = 32;

struct FinishedJob {
  size_t position = 0;  // in the plan
  JobResult result;
  Warnings warnings;
  std::optional<Diagnostic> error;
};

GraphChanges changes_of(const Fields& job, Sources& sources, const Paths& search_paths) {
  GraphChanges changes = graph_changes_of(job);
  if (const Value* set = job.find("set"))
    changes.constants = sources.constants_among(set->entries(), find_graph(job["graph"], search_paths));
  return changes;
}

class JobRunner {
 public:
  JobRunner(const Manifest& manifest, const RunnerOptions& options, const std::function<JobResult(RunningJob&)>& work)
      : manifest_(manifest),
        options_(options),
        work_(work),
        plan_(plan_jobs(manifest, options.only, options.shard, options.search_paths)),
        sources_(options.search_paths, options.importing),
        results_{{}, plan_.digest, options.shard} {
    for (const size_t job : plan_.jobs) ++graph_of_job_.emplace_back(&graph_for(manifest.jobs()[job]))->jobs_left;
    results_.jobs.reserve(plan_.jobs.size());
    if (options.importing.importer == Importer::assimp) results_.plan += " --importer assimp";
  }

  Results run() {
    using tbb::filter_mode;
    size_t next = 0;
    const auto take = [&](tbb::flow_control& flow) {
      if (next == plan_.jobs.size()) flow.stop();
      return next++;
    };
    tbb::parallel_pipeline(
        jobs_in_flight_per_thread * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, size_t>(filter_mode::serial_in_order, take) &
            tbb::make_filter<size_t, FinishedJob>(filter_mode::parallel, [this](size_t at) { return run_job(at); }) &
            tbb::make_filter<FinishedJob, void>(filter_mode::serial_in_order,
                                                [this](FinishedJob job) { finish(job); }));
    return std::move(results_);
  }

 private:
  SharedGraph& graph_for(const Job& job) {
    try {
      const Fields keys = manifest_.keys_of(job);
      const std::string file = path_text(normal_path(keys["graph"].text()));
      const GraphChanges changes = changes_of(keys, sources_, options_.search_paths);
      SharedGraph& graph = graphs_[canonical_text(keys["graph"]) + canonical_text(changes.keys) +
                                   canonical_text(changes.output) + canonical_text(changes.constants)];
      graph.file = file;
      return graph;
    } catch (const Error&) {
      return graphs_[{}];  // it is thrown again when the job runs
    }
  }

  FinishedJob run_job(size_t position) {
    const Job& job = manifest_.jobs()[plan_.jobs[position]];
    FinishedJob finished{position};
    const auto fail = [&](const Diagnostic& error, Fault fault) {
      finished.error = error;
      finished.result = failed_job(error, fault);
    };
    try {
      RunningJob running(job, manifest_.keys_of(job), *graph_of_job_[position], sources_, options_, finished.warnings);
      // A thread that waits inside a job, perhaps with a file's lock, must not start another job on top of it.
      finished.result = tbb::this_task_arena::isolate([&] { return work_(running); });
    } catch (const Error& error) {
      fail(error.diagnostic(), error.fault());
    } catch (const std::bad_alloc&) {
      fail({system_fault_code, {}, "out of memory", "use fewer --threads, or bake a long job in parts"}, Fault::system);
    } catch (const std::filesystem::filesystem_error& error) {
      fail({system_fault_code, {}, error.what(), {}}, Fault::system);
    }
    finished.result.name = job.name;
    finished.result.index = plan_.jobs[position];
    return finished;
  }

  void say_once(const Diagnostic& diagnostic, const char* label) {
    Hasher hasher;
    hasher.add(diagnostic.place.to_string() + diagnostic.message);
    if (said_.insert(hasher.value()).second && options_.on_diagnostic) options_.on_diagnostic(diagnostic, label);
  }

  void finish(FinishedJob& job) {
    for (Diagnostic& warning : job.warnings) {
      warning.remedy += fmt::format("{}first seen in job \"{}\"", warning.remedy.empty() ? "" : "\n", job.result.name);
      say_once(warning, "warning");
    }
    if (job.error) say_once(*job.error, "error");
    if (options_.on_job) options_.on_job(job.result, job.position + 1, plan_.jobs.size());
    results_.jobs.push_back(std::move(job.result));
    SharedGraph& graph = *graph_of_job_[job.position];
    if (--graph.jobs_left > 0) return;
    graph.loaded.reset();
    graph.timelines.clear();
    if (!graph.coverage) return;
    std::vector<CoveredPart> parts;
    for (const Coverage::Part& part : graph.coverage->parts())
      parts.push_back(
          {Coverage::name_of(part.kind), part.name, graph.coverage->reach(parts.size()) != Coverage::Reach::none});
    results_.add_coverage(graph.file, parts);
    graph.coverage.reset();
  }

  const Manifest& manifest_;
  const RunnerOptions& options_;
  const std::function<JobResult(RunningJob&)>& work_;
  Plan plan_;
  Sources sources_;
  std::map<std::string, SharedGraph> graphs_;
  std::vector<SharedGraph*> graph_of_job_;
  std::set<uint64_t> said_;
  Results results_;
};

}  // namespace

const Scenario& RunningJob::scenario() {
  if (scenario_) return *scenario_;
  // Outside the cache, which jobs that fail here share with each other.
  const GraphChanges changes = changes_of(keys, sources_, options_.search_paths);
  const std::shared_ptr<const LoadedGraph> loaded =
      graph_.loaded->get({}, [&] { return sources_.graph(find_graph(keys["graph"], options_.search_paths), changes); });
  warnings.insert(warnings.end(), loaded->warnings.begin(), loaded->warnings.end());
  ScenarioRequest request = scenario_request_of(keys, options_.search_paths);
  const auto read = request.timeline.empty() ? nullptr : graph_.timeline(request.timeline, *loaded);
  if (read) {
    request.already_read = &read->timeline;
    warnings.insert(warnings.end(), read->warnings.begin(), read->warnings.end());
  }
  scenario_.emplace(loaded, request);
  warnings.insert(warnings.end(), scenario_->warnings.begin(), scenario_->warnings.end());
  if (keys.find("timeline") == nullptr && keys.find("duration") == nullptr && keys.find("cycles") == nullptr)
    warnings.push_back({"single-frame", keys.place(), "with no timeline and no duration, the job is a single frame",
                        "add `duration` or `cycles`"});
  return *scenario_;
}

Run RunningJob::run() {
  Run run = scenario().run();
  run.kernels = options_.kernels;
  return run;
}

const LoadedModel& RunningJob::model() {
  if (model_) return *model_;
  model_ = sources_.model(*scenario().loaded->skeleton);
  warnings.insert(warnings.end(), model_->warnings.begin(), model_->warnings.end());
  return *model_;
}

Coverage RunningJob::coverage_so_far() {
  const Graph& graph = *scenario().loaded->graph;
  const std::lock_guard lock(graph_.mutex);
  if (!graph_.coverage) graph_.coverage.emplace(graph);
  return *graph_.coverage;
}

void RunningJob::add_coverage(const Coverage& coverage) {
  const std::lock_guard lock(graph_.mutex);
  if (graph_.coverage) graph_.coverage->merge(coverage);
}

Results run_jobs(const Manifest& manifest, const RunnerOptions& options,
                 const std::function<JobResult(RunningJob&)>& work) {
  return JobRunner(manifest, options, work).run();
}

void tidy_folder(const Manifest& manifest, const std::filesystem::path& folder, RunFiles& files) {
  std::set<std::string> below{""};
  for (const Job& job : manifest.jobs()) below.insert(job.name.substr(0, job.name.rfind('/') + 1));
  for (const std::string& path : below) files.tidy(folder / path);
}

}  // namespace posebake
