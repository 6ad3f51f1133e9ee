#include "commands/explore/faults.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "commands/check/check.h"
#include "commands/check/checks.h"

namespace posebake::exploring {
namespace {

// The time from which no input changes.
double steady_from(const Timeline& timeline) {
  double time = 0;
  for (const Curve& curve : timeline.curves) time = std::max(time, curve.times.back());
  for (const Trigger& trigger : timeline.triggers) time = std::max(time, trigger.firings.back().time);
  return time;
}

// Machines that change state all through the run's last second, though the inputs stand still.
std::vector<FoundFault> thrash_in(const Stage& stage, const Timeline& timeline) {
  const int64_t end = stage.ticks_in(*timeline.duration), second = stage.ticks_in(1);
  if (end - second <= stage.ticks_in(steady_from(timeline))) return {};
  std::map<int, std::vector<std::string>> entered;
  replay(stage, timeline, [&](const Player& player) {
    for (const Event& event : player.events()) {
      if (event.type == EventType::transition && player.tick() > end - second)
        entered[event.node->id].emplace_back(event.name);
    }
    return false;
  });
  std::vector<FoundFault> found;
  for (const auto& [id, states] : entered) {
    const std::set<std::string> distinct(states.begin(), states.end());
    const auto count = static_cast<int64_t>(states.size());
    if (count < std::clamp<int64_t>(second, 2, 7) || states.size() == distinct.size()) continue;
    const Node& machine = *stage.graph.nodes[id];
    const std::vector<std::string>& everywhere = stage.graph.silenced;
    if (std::count(everywhere.begin(), everywhere.end(), "thrash") > 0 ||
        Collector(stage.graph).silences(machine, "thrash"))
      continue;
    const std::string names = listed({distinct.begin(), distinct.end()});
    found.push_back({{"thrash", machine.place,
                      fmt::format("\"{}\" goes round {} with {} transitions a second while no input changes",
                                  machine.name, names, count),
                      "leave a gap between the rule in and the rule out, or add a least `state_time`"},
                     machine.name,
                     machine.name + ' ' + names,
                     end});
  }
  return found;
}

std::vector<FoundFault> pops_in(const Stage& stage, const Timeline& timeline, const Kernels& kernels) {
  Run run{stage.graph, timeline, schedule_of(timeline)};
  run.kernels = &kernels;
  run.parallel = false;
  run.reports_idle_nodes = false;
  FindingsSink sink(run, {watch_pops});
  bake(run, sink);
  std::vector<FoundFault> found;
  for (const Finding& finding : sink.findings()) {
    if (!finding.frames) continue;
    // A pop is told from fast motion by the frames around it.
    const int64_t after = stage.ticks_in(run.schedule.frame_rate.time_of(finding.frames->first + 3));
    found.push_back(
        {finding, finding.node, finding.node + ' ' + finding.place.to_string(), std::min(after, stage.last_tick)});
  }
  return found;
}

}  // namespace

std::vector<FoundFault> faults_in(FaultKind kind, const Stage& stage, const Timeline& timeline,
                                  const Kernels& kernels) {
  int64_t next_tick = 0;
  try {
    if (kind == FaultKind::thrash) return thrash_in(stage, timeline);
    if (kind == FaultKind::pop) return pops_in(stage, timeline, kernels);
    replay(stage, timeline, [&](const Player& player) {
      player.control().actor();
      ++next_tick;
      return false;
    });
  } catch (const Error& error) {
    const auto& [code, place, message, remedy] = error.diagnostic();
    if (kind == FaultKind::nan) return {{{"nan", place, message, remedy}, {}, place.to_string(), next_tick}};
  }
  return {};
}

}  // namespace posebake::exploring
