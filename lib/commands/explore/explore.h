#pragma once

#include <set>

#include "analysis/coverage.h"
#include "project/scenario.h"

namespace posebake {

struct ExploreOptions {
  uint64_t seed = 1;
  int effort = 1;
  const Kernels* kernels = &available_kernels().front();
  std::set<std::string> taken_names;  // that no timeline may get
};

struct FoundTimeline {
  std::string name;  // for its file and its job
  std::string yaml;
  std::string purpose;              // what it reaches, or its fault's code
  std::optional<Diagnostic> fault;  // that it causes
  bool bakes = true;
};

// Short timelines that reach the parts of a graph, and ones that make it thrash, pop or stop.
struct Exploration {
  // The first line of each file that it writes.
  static constexpr std::string_view mark =
      "# Written by `posebake explore`, which replaces files that start with this line.\n";

  // The scenario gives the rates, the inputs to hold and, with a duration, the longest timeline.
  Exploration(const Scenario& scenario, const ExploreOptions& options);

  // `graph` is its path from the manifest's folder; `output` may be empty. `kept` names further timelines beside it.
  std::string manifest(const std::string& graph, const std::string& skeleton, const std::string& output,
                       std::vector<std::string> kept = {}, const Constants& overridden = {}) const;

  std::vector<FoundTimeline> timelines;
  Coverage coverage;   // of the timelines that bake, read back from their text
  Warnings unreached;  // with the reason for each
};

}  // namespace posebake
