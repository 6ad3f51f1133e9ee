#include "commands/explore/walk.h"

#include "graph/playback/playback.h"

namespace posebake::exploring {

Walk::Walk(const Stage& stage)
    : player(stage.new_player()),
      places(stage.graph.nodes.size(), -1),
      ahead(player.values_ahead()),
      clocks(stage.graph.nodes.size(), {0, never}),
      stage_(&stage) {}

Setting Walk::without_triggers(Setting setting) const {
  for (const Input& input : stage_->inputs) {
    if (input.fires()) setting[input.slot] = input.fallback.x;
  }
  return setting;
}

void Walk::tick(const Setting& setting, TickReport& report) {
  script.end = player.tick() + 1;
  const Values wanted{setting};
  for (int index = 0; index < static_cast<int>(stage_->inputs.size()); ++index) {
    const Input& input = stage_->inputs[index];
    const Vec3 before = input.fires() ? input.fallback : ahead.get(input.slot, input.type());
    const Vec3 value = wanted.get(input.slot, input.type());
    if (value == before) continue;
    script.keys.push_back({script.end, index, value});
    player.set(input, value);
  }
  player.step();
  player.report(report);
  look_ahead(report);
}

void Walk::look_ahead(const TickReport& report) {
  const double dt = player.control().tick_seconds();
  ahead = player.values_ahead();
  std::fill(places.begin(), places.end(), -1);
  std::fill(clocks.begin(), clocks.end(), RuleClock{0, never});
  for (const NodeReport& node : report.nodes()) {
    if (node.state_index < 0) continue;
    places[node.node->id] =
        node.section_index < 0 ? node.state_index : section_place(node.state_index, node.section_index);
    clocks[node.node->id] = {node.clock.state_time + dt, std::max(node.clock.time_remaining - dt, 0.0)};
  }
}

}  // namespace posebake::exploring
