#include "commands/explain/explain.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "commands/explain/moment.h"
#include "run/player.h"
#include "text/wording.h"

namespace posebake {
namespace explaining {
namespace {

class PoseCatcher : public Sink {
 public:
  explicit PoseCatcher(Moment& moment) : moment_(moment) {}

  Needs needs() const override { return {.poses = true, .reports = true}; }

  void consume(std::span<const Frame> frames, std::string_view /*encoded*/) override {
    moment_.recipe = frames.back().recipe;
    moment_.pose = moment_.graph.rig.layout.transforms(frames.back().pose);
    moment_.measurements = frames.back().measurements;
  }

 private:
  Moment& moment_;
};

std::string value_table(const Moment& moment) {
  const Values values = moment.values_of(moment.tick);
  std::vector<std::vector<std::string>> rows;
  for (const Input& input : moment.graph.program.inputs()) {
    rows.push_back({input.name, input.format(values.get(input.slot, input.type()))});
    if (input.wait == 0 || values.slots[input.slot] == 0) continue;
    rows.back().emplace_back(moment.waiting.contains(input.slot) ? "and waits: nothing has acted on it"
                                                                 : "and is used up");
  }
  for (const Variable& variable : moment.graph.program.variables()) {
    const Type type = variable.expression.type();
    rows.push_back(
        {variable.name, format_value(values.get(variable.slot, type), type), "= " + variable.expression.text});
  }
  return aligned(rows, "  ");
}

std::string event_table(const Moment& moment) {
  std::vector<std::vector<std::string>> rows;
  for (const Event& event : moment.events) {
    const std::string what = event.type == EventType::transition ? fmt::format("{} -> {}", event.source, event.name)
                                                                 : std::string(event.name);
    rows.push_back({name_of(event.type), fmt::format("{}: {}", event.node->name, what)});
  }
  return aligned(rows, "  ");
}

}  // namespace

Moment::Moment(const Run& run, int64_t frame) : graph(run.graph) {
  const FrameRate& rate = run.schedule.frame_rate;
  Player player(graph, run.schedule.tick_rate, &run.timeline, {.reports = true});
  while (player.is_due_by(rate.time_of(frame - 1))) player.step();
  while (player.is_due_by(rate.time_of(frame))) {
    player.step();
    const std::vector<Event>& fired = player.events();
    events.insert(events.end(), fired.begin(), fired.end());
    const bool took_route = std::any_of(fired.begin(), fired.end(), [](const Event& e) { return e.route != nullptr; });
    if (took_route && player.is_due_by(rate.time_of(frame))) player.report(earlier.emplace_back());
  }
  player.report(tick);
  const Control& control = player.control();
  for (const Input& input : graph.program.inputs()) {
    if (control.waiting_triggers.is_waiting(input.slot, control.values)) waiting.insert(input.slot);
  }

  Run one = run;
  one.schedule.first_frame = one.schedule.last_frame = frame;
  PoseCatcher catcher(*this);
  bake(one, catcher);
}

void Outline::add(int depth, std::string_view line) {
  text.append(2 * static_cast<size_t>(depth), ' ');
  text += printable(line) + '\n';
}

std::string percent(double weight) {
  return weight > 0 && weight < 1e-4 ? "<0.01%" : fmt::format("{:.4g}%", std::round(1e4 * weight) / 100 + 0.0);
}

std::string brief(double number) { return fmt::format("{:.4g}", number + 0.0); }

}  // namespace explaining

std::string explain_frame(const Run& run, int64_t frame, std::optional<int> joint) {
  using namespace explaining;
  const Moment moment(run, frame);
  const Schedule& schedule = run.schedule;
  const double time = schedule.frame_rate.time_of(frame), tick_time = schedule.tick_rate.time_of(moment.tick.tick);
  std::string text = fmt::format("Frame {} of {}, at {:.6g} s\n", frame, schedule.last_frame, time);
  if (!reached(tick_time, time)) {
    text += fmt::format("This is tick {}, at {:.6g} s. The frame blends its pose with {} of the next tick's.\n",
                        moment.tick.tick, tick_time, percent((time - tick_time) * schedule.tick_rate.per_second()));
  }
  const auto add = [&](const std::string& title, const std::string& body) {
    if (!body.empty()) text += fmt::format("\n{}\n{}", printable(title), body);
  };
  add("Values", value_table(moment));
  add("Nodes, with their weights in the output", node_tree(moment));
  add("Rules, in the order they are tried", rule_verdicts(moment));
  add("Events", event_table(moment));
  if (joint) add("Joint " + run.graph.rig.skeleton.joints[*joint].name, joint_sources(moment, *joint));
  return text;
}

}  // namespace posebake
