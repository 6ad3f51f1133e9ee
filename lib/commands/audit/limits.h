#pragma once

#include "analysis/findings.h"
#include "base/fields.h"

namespace posebake::audit {

extern const Keys limit_keys;

// The findings that `audit` raises.
std::span<const FindingKind> kinds();

// What a studio accepts. A length that is not given is in proportion to the character.
struct Limits {
  Limits() = default;

  // From a map of `limit_keys`.
  explicit Limits(const Value& written);

  std::optional<double> fps;
  std::optional<double> seam_metres, seam_degrees;
  std::optional<double> slide;  // metres a second
  std::optional<double> floor_metres;
  std::optional<double> pop_metres, pop_degrees;
  double scale_change = 0.01;
  std::vector<Value> loops, one_shots;  // globs
  std::vector<std::string> silenced;
  bool strict = false;

  // Throws an Error if there is no such code.
  void silence(const Value& code);

  // Adds a finding with its code's severity, unless that code is silenced. One that `may_be_meant` is a note.
  void raise(Findings& findings, Diagnostic diagnostic, std::optional<FrameRange> frames = {},
             bool may_be_meant = false) const;
};

}  // namespace posebake::audit
