#include "analysis/findings.h"

#include <fmt/core.h>

#include <algorithm>

namespace posebake {

namespace {

constexpr FindingKind every_kind[] = {
    {"unreachable-state", Severity::warning, false, "No path of transitions leads to a state."},
    {"constant-rule", Severity::warning, false, "A rule is always true or always false."},
    {"shadowed-transition", Severity::warning, false, "An earlier transition holds whenever this one does."},
    {"thrash", Severity::warning, false, "States hand over to each other without end."},
    {"states-for-a-continuum", Severity::warning, false, "Three or more states split one float's range."},
    {"unused-node", Severity::warning, false, "A node does not lead to the output."},
    {"double-smoothing", Severity::warning, false, "One value is smoothed twice."},
    {"clamped-early", Severity::warning, false, "A clamp is narrower than the axis that it feeds."},
    {"additive-mismatch", Severity::warning, false, "An additive's reference does not match its poses."},
    {"aim-range-too-wide", Severity::warning, false, "Aim samples turn a joint further than a body can."},
    {"aim-moves-legs", Severity::warning, false, "An aim offset turns the joints that carry the feet."},
    {"unbound-channel", Severity::warning, false, "A clip animates a joint that the skeleton lacks."},
    {"loop-seam", Severity::warning, false, "A clip that is played as a loop jumps at its seam."},
    {"opposed-samples", Severity::warning, false, "A blend space mixes clips that move in opposite directions."},
    {"waits-for-a-loop", Severity::warning, false, "A transition waits for the end of a clip that loops."},
    {"filter-names-no-bone", Severity::warning, false, "A filter names a bone that no track has, or nothing."},
    {"missing-clip", Severity::warning, false, "A node names a clip that is not there."},
    {"damaged-import", Severity::warning, false, "An engine's import settings are broken, empty or cut short."},
    {"loop-pause", Severity::note, false, "A loop holds still before its first key.", true},
    {"order-dependent-blend", Severity::note, false,
     "Samples turn a joint so far apart that their order decides the blend.", true},
    {"any-state-to-self", Severity::warning, false, "Any State restarts a state on every update."},
    {"trigger-stays-set", Severity::note, false, "A trigger can be left set, and fire later.", true},
    {"exit-time-misses", Severity::note, false, "A condition is tried only at an exit time.", true},
    {"mixed-write-defaults", Severity::warning, false, "Only some of a controller's states have Write Defaults."},
    {"unused-parameter", Severity::note, false, "Nothing in a controller reads a parameter.", true},
    {"missing-parameter", Severity::warning, false, "A controller reads a parameter that it lacks."},
    {"ignored-transition", Severity::warning, false, "A transition has no condition and no exit time, or no target."},
    {"input-never-changes", Severity::warning, true, "A value that feeds an aim offset stays at its default."},
    {"input-out-of-range", Severity::warning, true, "An axis is fed values beyond its range."},
    {"input-snaps", Severity::warning, true, "A sparse or stepped value reaches an aim axis unsmoothed."},
    {"aim-overridden", Severity::warning, true, "A montage or a layer cancels an aim offset that has weight."},
    {"aim-during-root-motion", Severity::warning, true, "An aim offset has weight over a root-motion montage."},
    {"aim-error", Severity::warning, true, "A socket points away from the aim direction."},
    {"never-taken", Severity::note, true, "A transition did not fire."},
    {"pop", Severity::warning, true, "A joint jumps more than its clips explain."},
    {"foot-slide", Severity::warning, true, "A planted foot moves over the ground."},
    {"load-warning", Severity::note, false, "Loading a file gave a warning.", true},
    {"assertion-failed", Severity::error, true, "An assertion of a timeline or a job does not hold."},
    {"bad-input", Severity::error, false, "A file does not load, or the run stops."}};

}  // namespace

std::string describe(const FrameRange& frames) {
  return frames.first == frames.last ? fmt::format("frame {}", frames.first)
                                     : fmt::format("frames {} to {}", frames.first, frames.last);
}

const char* name_of(Severity severity) {
  return severity == Severity::note ? "note" : severity == Severity::warning ? "warning" : "error";
}

std::span<const FindingKind> finding_kinds() { return every_kind; }

Finding make_finding(Diagnostic diagnostic, std::span<const FindingKind> kinds) {
  Finding finding{std::move(diagnostic)};
  for (const FindingKind& kind : kinds) {
    if (finding.code != kind.code) continue;
    finding.severity = kind.severity;
    finding.warns_if_strict = kind.warns_if_strict;
  }
  return finding;
}

void make_strict(Findings& findings) {
  for (Finding& finding : findings) {
    if (finding.warns_if_strict) finding.severity = Severity::warning;
  }
}

bool has_fault(const Findings& findings) {
  return std::any_of(findings.begin(), findings.end(), [](const Finding& f) { return f.severity != Severity::note; });
}

}  // namespace posebake
