#include "graph/nodes/slot/tick.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/limits.h"
#include "graph/playback/time_scale.h"

namespace posebake {

void Slot::Tick::run_clocks() {
  if (lane_.plays.empty()) return;
  fades_.advance(visit_.dt);
  drop_finished(false);
  for (Play& play : lane_.plays) move(play, visit_.dt, false);
}

Advance Slot::Tick::blended(const Advance& under) const {
  if (lane_.plays.empty()) return under;
  Advance sum;
  sum.add(under, fades_.weight_of(0));
  for (const Play& play : lane_.plays) {
    Advance own = play.advance;
    const Montage::Root root = slot_.montages[play.montage].root;
    if (root == Montage::Root::keep) std::tie(own.step, own.takes_root) = std::pair(under.step, under.takes_root);
    if (root == Montage::Root::override) own.takes_root = play.id == fades_.current();
    sum.add(own, fades_.weight_of(play.id));
  }
  return sum;
}

void Slot::Tick::start(int index) {
  const Montage& montage = slot_.montages[index];
  // A pose has only one clock, so it cannot fade in over an earlier play of itself, and takes that play over.
  const auto earlier = std::find_if(lane_.plays.begin(), lane_.plays.end(),
                                    [&](const Play& play) { return montage.pose != nullptr && play.montage == index; });
  if (earlier != lane_.plays.end()) control_.fire({EventType::montage_end, &slot_, montage.name});
  control_.fire({EventType::montage_start, &slot_, montage.name, {}, index});
  control_.waiting_triggers.consume(montage.play);
  if (earlier == lane_.plays.end()) return begin_play(index, 0, montage.blend_in);
  earlier->inertia.start(control_, montage.blend_in, earlier->advance.step);
  fade_in(*earlier, 0, montage.blend_in);
}

// Jumps, stopping and running out concern only the newest play; older ones just fade.
void Slot::Tick::decide() {
  if (fades_.current() == 0) return;
  if (const Section::Jump* jump = jump_at_once(lane_.current())) {
    lane_.current().announces_end = false;
    begin_play(lane_.current().montage, jump->to, jump->fade);
  }
  const Play& play = lane_.current();
  const Montage& montage = slot_.montages[play.montage];
  if (!montage.stop.is_constant()) record({montage.name, "stops when", &montage.stop});
  if (montage.stop.holds(control_.values) || reached(montage.blend_out.duration, seconds_to_end(play))) {
    fades_.fade_to(0, montage.blend_out);
    drop_finished(true);
  }
}

double Slot::Tick::speed_of(const Montage& montage) const { return montage.speed(control_.values); }

void Slot::Tick::record(const ConditionReport& condition) {
  if (control_.records_rules) memory_.conditions.push_back(condition);
}

void Slot::Tick::begin_play(int montage, int section, const FadeStyle& fade) {
  fade_in(lane_.plays.emplace_back(Play{++memory_.plays, montage}), section, fade);
}

void Slot::Tick::fade_in(Play& play, int section, const FadeStyle& fade) {
  enter(play, section);
  move(play, 0, true);
  fades_.fade_to(play.id, fade);
  drop_finished(true);
}

void Slot::Tick::enter(Play& play, int index) {
  const Montage& montage = slot_.montages[play.montage];
  const Section& section = montage.sections[index];
  play.section = index;
  play.queued = -1;
  play.time = section.start;
  play.section_time = 0;
  if (section.name.empty()) return;
  control_.fire(
      {EventType::section_start, &slot_, section.name, montage.name, slot_.first_section_part_[play.montage] + index});
}

void Slot::Tick::play_through(Play& play, const Stride& stride) {
  const GraphClip& clip = *slot_.montages[play.montage].clip;
  play.advance.step = play.advance.step.then(travel_over(clip, stride));
  if (visit_.heard) control_.listen(slot_, play.id, clip, stride, false);
  play.time = stride.to;
}

void Slot::Tick::move(Play& play, double dt, bool starts) {
  const Montage& montage = slot_.montages[play.montage];
  play.first_cue = control_.notifier().mark();
  play.section_time += dt;
  if (montage.pose != nullptr) {
    play.inertia.advance(dt);
    const TimeScale scale(control_, speed_of(montage));
    const double weight = fades_.weight_of(play.id);
    const Visit visit = starts ? visit_.entering(weight, true) : visit_.fading(weight);
    play.advance = scale.outside(advance_from(0, control_, *montage.pose, scale.inside(visit)));
    play.advance.step = play.inertia.blended(play.advance.step);
  } else {
    move_through_sections(play, dt, starts);
  }
  play.advance.remaining = seconds_to_end(play);
  play.end_cue = control_.notifier().mark();
}

void Slot::Tick::move_through_sections(Play& play, double dt, bool starts) {
  const Montage& montage = slot_.montages[play.montage];
  play.advance = {.lead_weight = 1, .leader = &slot_};
  double seconds = dt * speed_of(montage);
  for (int passed = 0;; ++passed) {
    const Section& section = montage.sections[play.section];
    const int next = play.queued >= 0 ? play.queued : section.next;
    const double to = play.time + seconds;
    if (next < 0 || seconds <= 0 || !reached(to, section.end) || section.end == section.start) {
      play_through(play, {play.time, std::clamp(to, section.start, section.end), 0, starts});
      break;
    }
    if (passed == limits::events_per_frame) {
      throw Error(montage.place,
                  fmt::format("\"{}\" passes more than the limit of {} sections on frame {}", montage.name, passed,
                              control_.tick()),
                  "lower its rate");
    }
    // A notify where two sections meet belongs to the later one, unless the clip ends there.
    const bool at_clips_end = reached(section.end, montage.clip->duration);
    play_through(play, {play.time, section.end, 0, starts, !at_clips_end});
    seconds = to - section.end > time_tolerance ? to - section.end : 0;
    enter(play, next);
    play.section_time = seconds / speed_of(montage);
    starts = true;
  }
}

double Slot::Tick::seconds_to_end(const Play& play) const {
  const Montage& montage = slot_.montages[play.montage];
  const Section& section = montage.sections[play.section];
  if (montage.pose != nullptr) return section.next < 0 ? play.advance.remaining : never;
  const Section* queued = play.queued < 0 ? nullptr : &montage.sections[play.queued];
  const double after = queued != nullptr ? queued->end - queued->start + queued->after : section.after;
  return seconds_left({0, play.time - section.start}, section.end - section.start + after, speed_of(montage));
}

// A jump that waits is remembered until the section ends, so that a trigger can choose it.
const Section::Jump* Slot::Tick::jump_at_once(Play& play) {
  const Montage& montage = slot_.montages[play.montage];
  const Section& section = montage.sections[play.section];
  if (section.jumps.empty()) return nullptr;
  const RuleClock clock = slot_.clock_of(play, control_.values);
  clock.write_to(control_.values.slots);
  const bool just_started = play.id > first_play_of_tick_;
  for (const Section::Jump& jump : section.jumps) {
    const bool is_spent = just_started && !jump.when.triggers.empty();
    record({jump.name, jump.waits ? "at its end, when" : "when", &jump.when, clock,
            is_spent ? "the trigger that starts a montage does not also continue it" : nullptr});
    if (is_spent || !jump.when.holds(control_.values)) continue;
    if (!jump.waits || play.queued < 0) control_.waiting_triggers.consume(jump.when);
    if (!jump.waits) return &jump;
    if (play.queued < 0) play.queued = jump.to;
  }
  return nullptr;
}

void Slot::Tick::drop_finished(bool by_cut) {
  std::erase_if(lane_.plays, [&](const Play& play) {
    if (fades_.find(play.id) != nullptr) return false;
    if (by_cut) control_.notifier().mute(play.first_cue, play.end_cue);
    if (const Node* pose = slot_.montages[play.montage].pose) control_.stop(*pose);
    if (play.announces_end) control_.fire({EventType::montage_end, &slot_, slot_.montages[play.montage].name});
    return true;
  });
  if (lane_.plays.empty()) fades_.cut_to(0);
}

}  // namespace posebake
