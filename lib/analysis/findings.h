#pragma once

#include <optional>
#include <span>

#include "base/error.h"

// The faults that `check` reports, in a graph and in a run of it.
namespace posebake {

enum class Severity { note, warning, error };

const char* name_of(Severity severity);

// Both ends are included.
struct FrameRange {
  int64_t first = 0;
  int64_t last = 0;
};

// "frame 12", or "frames 12 to 40".
std::string describe(const FrameRange& frames);

// Its message has the evidence.
struct Finding : Diagnostic {
  Severity severity = Severity::warning;
  std::string node = {};                  // empty if it is about none
  std::optional<FrameRange> frames = {};  // of a run: where to look first
  bool warns_if_strict = false;           // a note for now, though its code may be a warning
};

using Findings = std::vector<Finding>;

struct FindingKind {
  const char* code;
  Severity severity;
  bool needs_run;
  const char* meaning;
  bool warns_if_strict = false;  // a note, so that it fails no pipeline that did not ask for it
};

std::span<const FindingKind> finding_kinds();

// With its code's severity.
Finding make_finding(Diagnostic diagnostic, std::span<const FindingKind> kinds = finding_kinds());

// Makes warnings of the notes that are faults.
void make_strict(Findings& findings);

// Whether one is a warning or worse.
bool has_fault(const Findings& findings);

}  // namespace posebake
