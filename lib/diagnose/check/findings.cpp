#include "diagnose/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "diagnose/check/checks.h"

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
    {"input-never-changes", Severity::warning, true, "A value that feeds an aim offset stays at its default."},
    {"input-out-of-range", Severity::warning, true, "An axis is fed values beyond its range."},
    {"input-snaps", Severity::warning, true, "A sparse or stepped value reaches an aim axis unsmoothed."},
    {"aim-overridden", Severity::warning, true, "A montage or a layer cancels an aim offset that has weight."},
    {"aim-during-root-motion", Severity::warning, true, "An aim offset has weight over a root-motion montage."},
    {"aim-error", Severity::warning, true, "A socket points away from the aim direction."},
    {"never-taken", Severity::note, true, "A transition did not fire."},
    {"pop", Severity::warning, true, "A joint jumps more than its clips explain."},
    {"foot-slide", Severity::warning, true, "A planted foot moves over the ground."},
    {"load-warning", Severity::note, false, "Loading a file gave a warning."},
    {"assertion-failed", Severity::error, true, "An assertion of a timeline or a job does not hold."},
    {"bad-input", Severity::error, false, "A file does not load, or the run stops."}};

auto order_of_place(const Place& place) { return std::tuple(place.file_name(), place.line, place.column); }

void sort_by_place(Findings& findings) {
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return order_of_place(a.place) < order_of_place(b.place);
  });
}

}  // namespace

const char* name_of(Severity severity) {
  return severity == Severity::note ? "note" : severity == Severity::warning ? "warning" : "error";
}

Diagnostic Finding::diagnostic() const { return {place, fmt::format("{} [{}]", message, code), remedy}; }

std::span<const FindingKind> finding_kinds() { return every_kind; }

Finding make_finding(std::string_view code, const Diagnostic& diagnostic) {
  Finding finding{std::string(code), Severity::warning, diagnostic.place, {}, diagnostic.message, diagnostic.remedy};
  for (const FindingKind& kind : every_kind) {
    if (code == kind.code) finding.severity = kind.severity;
  }
  return finding;
}

bool has_fault(const Findings& findings) {
  return std::any_of(findings.begin(), findings.end(), [](const Finding& f) { return f.severity != Severity::note; });
}

Findings graph_findings(const Graph& graph) {
  Collector out(graph);
  for (const auto check : {check_rules, check_thrash, check_continua, check_usage, check_signals, check_additives,
                           check_aim_poses, check_motions})
    check(graph, out);
  Findings findings = out.take();
  sort_by_place(findings);
  return findings;
}

Findings warning_findings(const Graph& graph, const Warnings& warnings) {
  Collector out(graph);
  for (const Diagnostic& warning : warnings) {
    const auto has_own_code = [&](const std::unique_ptr<const GraphClip>& clip) {
      return !clip->unbound.empty() && warning.message.starts_with(fmt::format("\"{}\" animates what", clip->name));
    };
    if (std::none_of(graph.clips.begin(), graph.clips.end(), has_own_code)) out.add("load-warning", {}, warning);
  }
  return out.take();
}

Findings merged(Findings of_graph, const Findings& of_run) {
  const auto from_graph = static_cast<std::ptrdiff_t>(of_graph.size());
  for (const Finding& seen : of_run) {
    const auto end = of_graph.begin() + from_graph;
    const auto same = std::find_if(of_graph.begin(), end, [&](const Finding& known) {
      return known.code == seen.code && known.node == seen.node && !known.frames;
    });
    if (same == end || !seen.frames) {
      of_graph.push_back(seen);
    } else {
      same->message += "; in the run, " + seen.message;
      same->frames = seen.frames;
    }
  }
  sort_by_place(of_graph);
  return of_graph;
}

FindingsSink::FindingsSink(const Run& run)
    : FindingsSink(run, {watch_thrash, watch_transitions, watch_axes, watch_aim_weights, watch_sockets, watch_pops,
                         watch_feet}) {}

FindingsSink::FindingsSink(const Run& run, std::initializer_list<Watch> only) : graph_(run.graph) {
  for (const Watch watch : only) watchers_.push_back(watch(run));
}

FindingsSink::~FindingsSink() = default;

// Each watcher's part comes after its size.
void FindingsSink::encode(std::span<const Frame> frames, std::string& out) const {
  for (const std::unique_ptr<Watcher>& watcher : watchers_) {
    const size_t header = out.size();
    out.append(sizeof(size_t), '\0');
    watcher->measure(frames, out);
    const size_t size = out.size() - header - sizeof(size_t);
    std::memcpy(&out[header], &size, sizeof size);
  }
}

void FindingsSink::consume(std::span<const Frame> frames, std::string_view encoded) {
  for (const std::unique_ptr<Watcher>& watcher : watchers_) {
    const auto size = take_measured<size_t>(encoded);
    watcher->watch(frames, encoded.substr(0, size));
    encoded.remove_prefix(size);
  }
}

Findings FindingsSink::findings() const {
  Collector out(graph_);
  for (const std::unique_ptr<Watcher>& watcher : watchers_) watcher->conclude(out);
  Findings findings = out.take();
  sort_by_place(findings);
  return findings;
}

}  // namespace posebake
