#include "run/player.h"

namespace posebake {

Player::Workspace& Player::Workspace::operator=(const Workspace& other) {
  if (this == &other) return *this;
  snapshots.reset();
  poser.reset();
  return *this;
}

Player::Player(const Graph& graph, FrameRate tick_rate, const Timeline* timeline, const PlayerNeeds& needs)
    : control_(graph, tick_rate), needs_(needs) {
  control_.records_rules = needs.reports;
  control_.reports_idle_nodes = needs.idle_nodes;
  if (timeline != nullptr) timeline_.emplace(*timeline);
}

void Player::set(const Input& input, const Vec3& value) {
  for (int part = 0; part < input.part_count(); ++part) set_part(input, part, value[part]);
}

void Player::set_part(const Input& input, int part, double value) {
  changes_.push_back({input.slot + part, value, input.fires() ? std::optional(input.fallback.x) : std::nullopt});
}

void Player::apply_changes() {
  for (const Change& back : fired_) control_.values.slots[back.slot] = back.value;
  fired_.clear();
  for (const Change& change : changes_) {
    control_.values.slots[change.slot] = change.value;
    if (change.after) fired_.push_back({change.slot, *change.after});
  }
  changes_.clear();
}

void Player::take_snapshots() {
  if (!workspace_.snapshots) workspace_.snapshots.emplace(control_.graph().rig, *needs_.kernels);
  for (const SnapshotRequest& request : control_.snapshot_requests())
    workspace_.snapshots->evaluate(request.recipe, request.recipe.result, request.pose->data());
}

void Player::pose(Carry carry, float* out) {
  if (!workspace_.poser) workspace_.poser.emplace(control_.graph(), *needs_.kernels, false);
  Frame& frame = workspace_.frame;
  frame.index = tick();
  frame.recipe = recipe_;
  frame.pose = out;
  carry_pose(carry, carry == Carry::actor_and_root_motion ? control_.actor() : Placement{}, control_.root(),
             frame.recipe);
  workspace_.poser->pose(frame, {.poses = true});
}

Values Player::values_ahead() {
  Values ahead = control_.values;
  for (const Change& back : fired_) ahead.slots[back.slot] = back.value;
  for (const Change& change : changes_) ahead.slots[change.slot] = change.value;
  if (tick() < 0) return ahead;
  ahead.slots[Values::time_slot] = control_.next_time();
  ahead.slots[Values::dt_slot] = control_.tick_seconds();
  control_.answer_queries(ahead);
  return ahead;
}

}  // namespace posebake
