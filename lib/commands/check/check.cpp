#include "commands/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "commands/check/checks.h"

namespace posebake {
namespace {

auto order_of_place(const Place& place) { return std::tuple(place.file_name(), place.line, place.column); }

void sort_by_place(Findings& findings) {
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return order_of_place(a.place) < order_of_place(b.place);
  });
}

void check_own_faults(const Graph& graph, Collector& out) {
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    for (const Diagnostic& fault : node->about.faults)
      out.add(fault.code, {{node.get()}}, {fault.place, fault.message, fault.remedy});
  }
}

}  // namespace

Findings graph_findings(const Graph& graph) {
  Collector out(graph);
  for (const auto check : {check_rules, check_thrash, check_continua, check_usage, check_signals, check_additives,
                           check_aim_poses, check_motions, check_blend_order, check_own_faults})
    check(graph, out);
  Findings findings = out.take();
  sort_by_place(findings);
  return findings;
}

Findings warning_findings(const Graph& graph, const Warnings& warnings) {
  Collector out(graph);
  for (const Diagnostic& warning : warnings) {
    // `check_usage` reports these, with their clip's `silence`. An engine binds its clips itself.
    const auto is_its_clip = [&](const std::unique_ptr<const GraphClip>& clip) {
      return !clip->unbound.empty() && clip->place.to_string() == warning.place.to_string();
    };
    const bool is_unbound = warning.code == "unbound-channel";
    if (is_unbound && std::ranges::any_of(graph.clips, is_its_clip)) continue;
    const bool keeps_code = is_unbound || warning.code == "missing-clip" || warning.code == "damaged-import";
    out.add(keeps_code ? warning.code : "load-warning", {}, {warning.place, warning.message, warning.remedy});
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
