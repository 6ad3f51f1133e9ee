#pragma once

#include <map>

#include "pipeline/plan.h"

namespace posebake {

// Those from `missing` on are failures.
enum class Outcome { baked, stale, unchanged, passed, updated, missing, mismatch, bad_input, system_fault };

// In the order of Outcome.
inline const std::vector<std::string> outcome_names{"baked",   "stale",    "unchanged", "passed",      "updated",
                                                    "missing", "mismatch", "bad input", "system fault"};

inline const std::string& name_of(Outcome outcome) { return outcome_names[static_cast<size_t>(outcome)]; }

struct JobResult {
  Outcome outcome = Outcome::passed;
  std::vector<std::string> lines;  // why; the first sums it up
  std::string name;
  size_t index = 0;                      // among the manifest's jobs
  std::vector<std::string> remedy;       // for bad input or a system fault
  std::vector<std::string> causes = {};  // of a failure: each could be the one, and other jobs may share it
  bool blames_option = false;            // it failed for what the command line says; not kept in a file

  bool failed() const { return outcome >= Outcome::missing; }
};

JobResult failed_job(const Diagnostic& error, Fault fault);

// A state, a transition, a blend sample or the like.
struct CoveredPart {
  std::string kind;
  std::string name;
  bool reached;
};

// What one run of `batch` or `verify`, or all its shards together, came to.
struct Results {
  std::string command;  // "batch", "verify" or "verify --update"
  std::string plan;     // Plan::digest, and the options that all shards must share
  Shard shard;
  std::vector<JobResult> jobs;                               // in the manifest's order
  std::vector<std::string> orphans;                          // goldens that no job has
  std::vector<std::string> pruned;                           // orphans that were removed
  std::map<std::string, std::vector<CoveredPart>> coverage;  // for each graph file

  void add_coverage(const std::string& graph, const std::vector<CoveredPart>& parts);
  int exit_status() const;
};

// For a run that ended before its jobs did, as when the manifest does not load: one failed job, called `name`.
Results results_of_error(std::string command, std::string name, const Error& error);

std::string results_json(const Results& results);

// Reads what `results_json` wrote for each shard. Throws an Error if a shard is missing, repeated or of another run.
Results merge_results(const Paths& files);

}  // namespace posebake
