#pragma once

#include "bake/bake.h"

// The faults that `check` reports, in a graph and in a run of it.
namespace posebake {

enum class Severity { note, warning, error };

const char* name_of(Severity severity);

// Both ends are included.
struct FrameRange {
  int64_t first = 0;
  int64_t last = 0;
};

struct Finding {
  std::string code;
  Severity severity = Severity::warning;
  Place place;
  std::string node;     // empty if it is about none
  std::string message;  // with the evidence
  std::string remedy;
  std::optional<FrameRange> frames;  // of a run: where to look first

  // The code follows the message in brackets.
  Diagnostic diagnostic() const;
};

using Findings = std::vector<Finding>;

struct FindingKind {
  const char* code;
  Severity severity;
  bool needs_run;
  const char* meaning;
};

std::span<const FindingKind> finding_kinds();

// With its code's severity.
Finding make_finding(std::string_view code, const Diagnostic& diagnostic);

// Whether one is a warning or worse.
bool has_fault(const Findings& findings);

// What the graph shows without running. Throws an Error if a `silence` key names an unknown code.
Findings graph_findings(const Graph& graph);

// The warnings from loading as notes, but for those that `graph_findings` reports under a code of their own.
Findings warning_findings(const Graph& graph, const Warnings& warnings);

// One list in order of place. Where both have the same fault, the run's evidence is added to the graph's finding.
Findings merged(Findings of_graph, const Findings& of_run);

class Watcher;

// Gathers what only a run shows. The run must outlive it, and must not be in model space.
class FindingsSink : public Sink {
 public:
  using Watch = std::unique_ptr<Watcher> (*)(const Run&);

  explicit FindingsSink(const Run& run);
  FindingsSink(const Run& run, std::initializer_list<Watch> only);
  ~FindingsSink() override;

  Needs needs() const override { return {.poses = true, .reports = true}; }
  void encode(std::span<const Frame> frames, std::string& out) const override;
  void consume(std::span<const Frame> frames, std::string_view encoded) override;

  // After the bake.
  Findings findings() const;

 private:
  const Graph& graph_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
};

}  // namespace posebake
