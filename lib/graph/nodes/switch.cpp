#include "graph/nodes/switch.h"

#include <algorithm>

#include "graph/load/builder.h"

namespace posebake {
namespace {

const Keys switch_keys{"a switch",
                       {{"poses", "![pose]", "the poses to choose from"},
                        {"index", "!expression", "which one, from 0; false is 0 and true is 1"},
                        {"restart", "expression", "whether a pose that is chosen at weight 0 starts again (false)"},
                        {"pause", "bool", "whether a pose stands still while it has no weight (false)"}},
                       {&FadeStyle::keys, &common_node_keys}};

}  // namespace

extern const NodeType switch_node{"switch", &switch_keys, load_node<Switch>};

Switch::Switch(NodeLoader& from)
    : poses(from.poses()),
      index(from.expression(from.fields["index"], "index", Type::number, Program::Use::index)),
      fade(FadeStyle::read(from.fields, from.builder)),
      restarts(from.condition(from.fields, "restart", false)),
      pauses(from.fields.flag("pause", false)),
      interruptible(from.fields.flag("interruptible", true)),
      busy_(IdleChildren::busy_among(poses)) {
  for (size_t i = 0; i < poses.size(); ++i) labels.push_back(std::to_string(i));
  readings = {"index"};
}

Advance Switch::advance(Control& control, const Visit& visit) const {
  auto& [crossfade, inertia, idle, locked_for, holds_back] = control.state<State>(*this);
  const auto count = static_cast<int64_t>(poses.size());
  // The small addition keeps 0.3 / 0.1 from choosing pose 2.
  auto chosen =
      static_cast<int64_t>(std::clamp(index.number(control.values) + 1e-9, 0.0, static_cast<double>(count - 1)));
  if (visit.restart) {
    crossfade.cut_to(chosen);
    inertia = {};
    locked_for = 0;
  }
  crossfade.advance(visit.dt);
  inertia.advance(visit.dt);

  locked_for -= visit.dt;
  holds_back = chosen != crossfade.current() && !reached(0, locked_for);
  if (holds_back) chosen = crossfade.current();
  const bool changes = chosen != crossfade.current();
  const bool restarted = changes && restarts.holds(control.values) && crossfade.weight_of(chosen) == 0;
  const Crossfade before = changes ? crossfade : Crossfade();
  if (changes) crossfade.fade_to(chosen, fade);
  if (changes && !interruptible) locked_for = fade.duration;

  idle.start_tick(control, visit, busy_, pauses);
  for (const Crossfade::Share& share : crossfade.shares()) idle.need(share.source);
  for (const Crossfade::Share& share : before.shares()) idle.need(share.source);
  Advance result, old;
  for (const int i : idle.needed()) {
    const double weight = crossfade.weight_of(i);
    // One that a cut leaves still makes this tick's step.
    const Visit inner = i == chosen && restarted ? visit.entering(weight, true)
                                                 : visit.share(weight, pauses && before.weight_of(i) == 0);
    const Advance played = idle.advance(control, *poses[i], i, inner);
    result.add(played, weight);
    if (changes) old.add(played, before.weight_of(i));
  }
  // A pose that starts on this tick has made no step yet, so after a cut the step is still the old pose's.
  if (restarted || (changes && fade.inertial)) result.step = old.step;
  if (!result.takes_root) result.step = inertia.blended(result.step);
  if (changes && fade.inertial) inertia.start(control, fade, result.step);
  return result;
}

PoseRef Switch::emit(Control& control, Recipe& recipe) const {
  State& state = control.state<State>(*this);
  const auto pose_of = [&](int64_t i) { return control.emit(*poses[i], recipe); };
  return state.inertia.emit(control, recipe, state.crossfade.emit(control, recipe, pose_of));
}

void Switch::report(Control& control, NodeReport& report) const {
  State& state = control.state<State>(*this);
  const Crossfade& crossfade = state.crossfade;
  report.numbers.push_back({"index", static_cast<double>(crossfade.current())});
  if (state.holds_back) report.remark = "`index` asks for another pose, but the fade cannot be interrupted";
  state.idle.report(control, report, [&](int i) { return crossfade.weight_of(i); });
  for (const Crossfade::Share& share : crossfade.shares())
    report.weights.push_back({labels[share.source], share.weight});
  state.inertia.report(report, labels[crossfade.current()]);
  crossfade.report(report, [this](int64_t i) { return std::string_view(labels[i]); });
}

void Switch::describe(NodeDescription& out) const {
  out.choose_by_index(index, 0, 0.99);
  out.fades = true;
  out.keeps_still_channels = true;
}

}  // namespace posebake
