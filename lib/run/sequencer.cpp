#include "run/sequencer.h"

#include "recipe/blending.h"

namespace posebake {

Sequencer::Sequencer(const Run& run, bool makes_poses, bool makes_reports)
    : run_(run),
      player_(run.graph, run.schedule.clock_rate(), &run.timeline,
              {makes_poses, makes_reports, run.kernels, run.reports_idle_nodes}),
      makes_poses_(makes_poses),
      makes_reports_(makes_reports),
      needs_actor_(makes_reports || run.carry == Carry::actor_and_root_motion),
      same_rates_(run.schedule.frame_rate == run.schedule.tick_rate) {}

// The next tick becomes `ahead_`. Only one that a frame shows needs a recipe and a report.
void Sequencer::run_ahead(bool wanted) {
  player_.step(wanted && makes_poses_ ? &ahead_.recipe : nullptr);
  ahead_.index = control_.tick();
  ahead_.events = control_.events();
  ahead_.root = control_.root();
  if (needs_actor_) ahead_.actor = control_.actor();
  if (!makes_reports_) return;
  if (wanted) player_.report(ahead_.report);
  for (const Input& input : run_.graph.program.inputs()) {
    const double value = control_.values.slots[input.slot];
    if (input.fires() && value != input.fallback.x) triggers_ahead_.emplace_back(input.slot, value);
  }
}

void Sequencer::pass_tick(Frame& frame) {
  std::swap(behind_, ahead_);
  frame.events.insert(frame.events.end(), behind_.events.begin(), behind_.events.end());
  triggers_since_frame_.insert(triggers_since_frame_.end(), triggers_ahead_.begin(), triggers_ahead_.end());
  triggers_ahead_.clear();
}

// Returns the actor's placement.
Placement Sequencer::blend_ticks(Frame& frame, bool wants_recipe) {
  const FrameRate& rate = run_.schedule.tick_rate;
  const auto tick = static_cast<int64_t>((frame.time + time_tolerance) * rate.per_second());
  const double past = frame.time - rate.time_of(tick);
  const double part = past <= time_tolerance ? 0 : past * rate.per_second();
  frame.events.clear();
  triggers_since_frame_.clear();
  while (behind_.index < tick) {
    if (ahead_.index <= behind_.index) run_ahead(behind_.index + 1 == tick);
    pass_tick(frame);
  }
  if (part > 0 && ahead_.index <= behind_.index) run_ahead(true);

  if (wants_recipe) {
    frame.recipe = behind_.recipe;
    if (part > 0) {
      const PoseRef both[] = {frame.recipe.result.weighted(1 - part),
                              frame.recipe.append(ahead_.recipe).weighted(part)};
      frame.recipe.result = mix_poses(frame.recipe, both);
    }
  }
  if (makes_reports_) {
    *frame.report = behind_.report;
    // A trigger shows on the first frame at or after its tick, as its events do.
    for (const Trigger& trigger : run_.timeline.triggers) frame.report->values[trigger.slot] = trigger.between;
    for (const auto& [slot, value] : triggers_since_frame_) frame.report->values[slot] = value;
  }
  const Tick& next = part > 0 ? ahead_ : behind_;
  frame.root = {lerp(behind_.root.offset, next.root.offset, part),
                behind_.root.yaw + (next.root.yaw - behind_.root.yaw) * part};
  const Travel moved{frame.root.offset - last_root_.offset, frame.root.yaw - last_root_.yaw};
  frame.root_step = {rotate(yaw_rotation(-last_root_.yaw), moved.offset), moved.yaw};
  last_root_ = frame.root;
  if (part == 0 || !needs_actor_) return behind_.actor;
  return {lerp(behind_.actor.position, next.actor.position, part),
          slerp(behind_.actor.rotation, next.actor.rotation, part)};
}

void Sequencer::next(Frame& frame, bool wants_recipe) {
  frame.index = frame_++;
  frame.time = run_.schedule.frame_rate.time_of(frame.index);
  wants_recipe = wants_recipe && makes_poses_;
  if (makes_reports_ && !frame.report) frame.report = std::make_unique<TickReport>();
  Placement actor;
  if (same_rates_) {
    player_.step(wants_recipe ? &frame.recipe : nullptr);
    if (!frame.events.empty() || !control_.events().empty()) frame.events = control_.events();
    if (!needs_actor_ && !run_.graph.has_root_motion) return;
    frame.root = control_.root();
    frame.root_step = control_.root_step();
    if (makes_reports_) player_.report(*frame.report);
    if (needs_actor_) actor = control_.actor();
  } else {
    actor = blend_ticks(frame, wants_recipe);
  }
  if (makes_reports_) {
    frame.to_world = run_.carry == Carry::nothing       ? actor * frame.root.placement()
                     : run_.carry == Carry::root_motion ? actor
                                                        : Placement{};
  }
  if (wants_recipe) carry_pose(run_.carry, actor, frame.root, frame.recipe, run_.root_joint);
}

}  // namespace posebake
