#include "commands/explore/stage.h"

#include <fmt/core.h>

#include <cmath>

#include "base/limits.h"

namespace posebake::exploring {
namespace {

constexpr double default_longest_seconds = 600;

}  // namespace

Stage::Stage(const Scenario& scenario)
    : ScriptBasis{scenario.loaded->graph->program.inputs(), scenario.schedule.frame_rate, scenario.schedule.tick_rate},
      graph(*scenario.loaded->graph) {
  Values values = graph.program.initial_values();
  TimelinePlayer(scenario.timeline).write(0, values);
  start = values.slots;
  held.resize(start.size());
  for (const Curve& curve : scenario.timeline.curves) held[curve.slot] = true;
  for (const Input& input : inputs) {
    if (!input.fires() || start[input.slot] == input.fallback.x) continue;
    throw Error(Place::of_file("--set"),
                fmt::format("a timeline cannot hold the {} \"{}\" at {}", input.kind_name(), input.name,
                            input.format({start[input.slot]})),
                input.kind == Input::Kind::trigger ? "leave it out, or set it to false" : "leave it out");
  }
  last_tick = ticks_in(scenario.timeline.duration.value_or(default_longest_seconds));
}

int64_t Stage::ticks_in(double seconds) const {
  const double ticks = std::ceil((seconds - time_tolerance) * tick_rate.per_second());
  return static_cast<int64_t>(std::clamp(ticks, 0.0, static_cast<double>(limits::frames)));
}

Player Stage::new_player(const Timeline* timeline) const {
  Player player(graph, tick_rate, timeline, {.reports = true, .idle_nodes = false});
  const Values at_start{start};
  for (const Input& input : inputs) player.set(input, at_start.get(input.slot, input.type()));
  return player;
}

}  // namespace posebake::exploring
