#include "graph/nodes/clip.h"

#include <utility>

#include "base/text.h"
#include "graph/control.h"
#include "graph/load/builder.h"
#include "graph/playback/clock_number.h"

namespace posebake {
namespace {

const Keys clip_player_keys{
    "a clip node",
    {{"clip", "!text", "the clip to play"},
     {"loop", "bool|'ping_pong'", "whether it loops, or plays there and back (as the clip says)"},
     {"rate", "expression", "times the clip's own rate (1)"},
     {"start", "expression", "the time that it starts from (0)"},
     {"restart", "expression", "starts it again when this turns true"},
     {"time", "expression", "sets the time directly"},
     {"sync_group", "text", "syncs it with the other players that name this group"}},
    {&common_node_keys}};

bool is_ping_pong(const Value* loop) {
  if (loop == nullptr || !loop->is_scalar() || parse_bool(loop->text())) return false;
  return loop->choice({"true", "false", "ping_pong"}, "ways to loop") == 2;
}

}  // namespace

extern const NodeType clip_node{"clip", &clip_player_keys, load_node<ClipPlayer>};

ClipPlayer::ClipPlayer(NodeLoader& from)
    : clip(from.clip(from.fields["clip"])),
      ping_pong(is_ping_pong(from.fields.find("loop"))),
      loop(ping_pong || from.fields.flag("loop", clip.loop)),
      rate(from.number("rate", 1)),
      start(from.number("start", 0)),
      length_(ping_pong ? 2 * clip.duration : clip.duration),
      track_(clip, loop) {
  if (from.fields.find("restart") != nullptr) restart = from.condition(from.fields, "restart", false);
  if (from.fields.find("time") != nullptr) time = from.number("time", 0);
  if (const Value* group_name = from.fields.find("sync_group")) {
    from.fields.exclusive("sync_group", "time");
    from.fields.exclusive("sync_group", "restart");
    if (!loop || ping_pong)
      group_name->fail("a clip that does not loop cannot join a sync group", "give it `loop: true`");
    is_synced_ = true;
    from.builder.join_sync_group(*group_name, *this);
  }
}

double ClipPlayer::first_coordinate(Control& control) const {
  if (control.start_share > 0) {
    const bool reverses = clock_number(rate, control.values) < 0;
    return track_.coordinate_at((reverses ? 1 - control.start_share : control.start_share) * track_.loop_seconds());
  }
  return clip.rate == 0 ? 0 : track_.coordinate_at(clock_number(start, control.values) / clip.rate);
}

double ClipPlayer::lead(Control& control, double coordinate, double dt) const {
  return track_.played_on(coordinate, dt * clock_number(rate, control.values));
}

Stride ClipPlayer::stride_of(Control& control, const Visit& visit, State& state, double speed) const {
  if (group >= 0) {
    const auto [from, to] = control.sync(*this, visit);
    Stride stride = track_.stride(from, to);
    stride.starts = visit.restart;
    return stride;
  }
  if (visit.restart) state.restart_was_true = false;
  const bool asked = restart && restart->turns_true(control.values, state.restart_was_true);
  if (asked) control.waiting_triggers.consume(*restart);
  const bool starts = asked || visit.restart;
  if (!starts && !time) return play_on(state.time, visit.dt * speed, length_, loop);
  const double share = visit.restart && !time ? control.start_share : 0;
  const double wanted =
      share > 0 ? (speed < 0 ? 1 - share : share) * length_ : clock_number(time ? *time : start, control.values);
  const Stride set = play_on(0, wanted, length_, loop);
  double loop_count = set.loop_count - std::exchange(state.loop_count, set.loop_count);
  // A time that the expression has wrapped by itself is a wrap, not a rewind.
  if (loop && loop_count == 0 && state.time - set.to > length_ / 2) loop_count = 1;
  return starts || visit.dt == 0 ? Stride{set.to, set.to, 0, starts} : Stride{state.time, set.to, loop_count};
}

Advance ClipPlayer::advance(Control& control, const Visit& visit) const {
  State& state = control.state<State>(*this);
  const double speed = clip.rate * clock_number(rate, control.values);
  const Stride stride = stride_of(control, visit, state, speed);
  state.time = stride.to;
  // Backwards, a loop that starts at 0 has its whole length ahead of it.
  const bool at_top = loop && stride.starts && speed < 0 && stride.to == 0;
  const double remaining = seconds_left(at_top ? Stride{0, length_} : stride, length_, speed);
  if (ping_pong) {
    if (visit.heard) listen_to_ping_pong(control, *this, clip, stride);
    // The way back undoes the way there, so only the two ends count.
    return {travel_over(clip, {time_in_clip(stride.from), time_in_clip(stride.to)}), false, 1, remaining, this};
  }
  if (visit.heard) control.listen(*this, 0, clip, stride, loop);
  return {travel_over(clip, stride), false, 1, remaining, this};
}

Phase ClipPlayer::phase(Control& control) const {
  const bool backwards = clip.rate * clock_number(rate, control.values) < 0;
  return {share_played(control.state<State>(*this).time, length_, backwards, loop), loop && length_ > 0};
}

PoseRef ClipPlayer::emit(Control& control, Recipe& /*recipe*/) const {
  return PoseRef::of(*clip.keys, time_in_clip(control.state<State>(*this).time));
}

void ClipPlayer::report(Control& control, NodeReport& report) const {
  report.add_clip(0, time_in_clip(control.state<State>(*this).time), 1);
}

void ClipPlayer::describe(NodeDescription& out) const {
  out.clips[0].loops = loop && !ping_pong;
  out.clips[0].runs = !time && !stands_still(rate);
  out.keeps_still_channels = true;
  out.is_self_contained = rate.is_constant() && start.is_constant() && !restart && !time && !is_synced_ && !cached;
}

}  // namespace posebake
