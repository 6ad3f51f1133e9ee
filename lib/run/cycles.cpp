#include "run/cycles.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/limits.h"
#include "run/player.h"

namespace posebake {
namespace {

// Fine enough to tell which way a short loop has wrapped.
constexpr FrameRate probe_rate{480, 1};
constexpr int64_t most_probe_ticks = int64_t{480} * 600;  // a longer run is taken to keep its speed
constexpr int64_t most_ticks_to_start = 8;

// A clip that has weight on one tick.
struct WeightedPlay {
  const Node* node;
  PlayReport play;
  double weight;       // in the output
  double base_weight;  // the part of that which is neither layered nor added

  bool loops() const { return node->about.clips[play.index].loops; }
};

using WeightedPlays = std::vector<WeightedPlay>;

WeightedPlays plays_of_last_tick(Player& player) {
  TickReport tick;
  player.report(tick);
  std::map<const Node*, double> base_weights{{player.control().graph().output, 1}};
  const auto in_base = [](const PoseSource& source) { return source.role == PoseSource::Role::blend ? 1 : 0; };
  WeightedPlays plays;
  for (const NodeReport& report : tick.nodes()) {
    const NodeDescription& about = report.node->about;
    const double base = base_weights[report.node];
    for (const ChildReport& child : report.children)
      base_weights[child.node] += base * child.weight * in_base(about.children[child.index]);
    for (const PlayReport& play : report.clips) {
      const double weight = report.weight * play.weight;
      if (weight > 0)
        plays.push_back({report.node, play, weight, base * play.weight * in_base(about.clips[play.index])});
    }
  }
  return plays;
}

WeightedPlays plays_of_next_tick(Player& player) {
  player.step();
  return plays_of_last_tick(player);
}

const WeightedPlay* same_play_in(const WeightedPlays& plays, const WeightedPlay& wanted) {
  const auto found = std::ranges::find_if(plays, [&](const WeightedPlay& each) {
    return each.node == wanted.node && each.play.index == wanted.play.index;
  });
  return found == plays.end() ? nullptr : &*found;
}

// The clip's seconds from there to where it is in `later`, the short way round; 0 if it is not among them.
double seconds_played(const WeightedPlay& from, const WeightedPlays& later) {
  const WeightedPlay* to = same_play_in(later, from);
  const double duration = from.play.clip->duration;
  if (to == nullptr || duration == 0) return 0;
  const double step = to->play.time - from.play.time;
  return from.loops() ? step - duration * math::floor(step / duration + 0.5) : step;
}

// The heaviest clip of the heaviest player, of those that move. What is layered or added counts only over a still base.
std::optional<WeightedPlay> heaviest_moving(WeightedPlays plays, const WeightedPlays& later) {
  std::erase_if(plays, [&](const WeightedPlay& each) { return seconds_played(each, later) == 0; });
  if (plays.empty()) return std::nullopt;
  std::map<const Node*, std::pair<double, double>> players;
  for (const WeightedPlay& each : plays) {
    players[each.node].first += each.base_weight;
    players[each.node].second += each.weight;
  }
  return *std::ranges::max_element(
      plays, {}, [&](const WeightedPlay& each) { return std::tuple(players[each.node], each.weight); });
}

struct CycleLength {
  double seconds = 0;
  bool loops = false;
};

// The longest step against `way` that a clip takes in the next few ticks; 0 if it takes none.
double step_back_soon(Player& player, WeightedPlays now, const WeightedPlay& lead, double way) {
  double back = 0;
  for (int tick = 0; tick < 3; ++tick) {
    const WeightedPlays before = std::exchange(now, plays_of_next_tick(player));
    if (const WeightedPlay* from = same_play_in(before, lead)) back = std::max(back, -way * seconds_played(*from, now));
  }
  return back;
}

// By watching the clip's time, since rates, blends and sync all have a say in it.
CycleLength measure_cycles(const Graph& graph, const Timeline& timeline, int count) {
  Player player(graph, probe_rate, &timeline, {.reports = true, .idle_nodes = false});
  WeightedPlays now = plays_of_next_tick(player);
  std::optional<WeightedPlay> lead;
  while (!lead && player.tick() < most_ticks_to_start) {
    const WeightedPlays before = std::exchange(now, plays_of_next_tick(player));
    lead = heaviest_moving(before, now);
  }
  if (!lead) return {};
  const WeightedPlay first = *lead;
  const double duration = first.play.clip->duration, way = seconds_played(first, now) > 0 ? 1 : -1;
  const double goal = first.loops() ? count * duration : way > 0 ? duration - first.play.time : first.play.time;
  double step = way * seconds_played(first, now), played = step, back = 0;
  int64_t ticks = 1;
  for (; played + step < goal && ticks < most_probe_ticks; ++ticks) {
    const WeightedPlay from = *same_play_in(now, first);
    now = plays_of_next_tick(player);
    const double next = way * seconds_played(from, now);
    if (next <= 0) {
      back = -next;
      break;
    }
    played += step = next;
  }
  const double seconds = (static_cast<double>(ticks) + (goal - played) / step) / probe_rate.per_second();
  if (first.loops()) return {seconds, true};
  back = std::max(back, step_back_soon(player, now, first, way));
  if (back == 0) return {count * seconds, false};
  // It loops after all: over a part of the clip, as a montage's section does, or there and back.
  const double lap = back > 2 * step ? back + step : 2 * duration;
  return {count * lap / step / probe_rate.per_second(), true};
}

void refuse_changing_inputs(const Graph& graph, const Timeline& timeline, const Value& cycles) {
  const auto refuse = [&](int slot) {
    const std::span<const Input> inputs = graph.program.inputs();
    const auto input = std::ranges::find_if(
        inputs, [&](const Input& each) { return slot >= each.slot && slot < each.slot + slots_of(each.type()); });
    cycles.fail(fmt::format("cycles need constant inputs, and the timeline changes \"{}\"",
                            input == inputs.end() ? "an input" : input->name),
                "hold it at one value, as with --set, or give a duration instead");
  };
  for (const Curve& curve : timeline.curves) {
    for (size_t key = 1; key < curve.values.size(); ++key) {
      if (curve.values[key] != curve.values[0]) refuse(curve.slot);
    }
  }
  for (const Trigger& trigger : timeline.triggers) {
    if (!trigger.firings.empty() && trigger.firings.back().time > time_tolerance) refuse(trigger.slot);
  }
}

// Empty if every clip ends as it began.
std::string what_leaves_it_open(const WeightedPlays& first, const WeightedPlays& last) {
  constexpr double slack = 1e-3;
  for (const WeightedPlays* plays : {&first, &last}) {
    for (const WeightedPlay& each : *plays) {
      const WeightedPlay *from = same_play_in(first, each), *to = same_play_in(last, each);
      const double before = from != nullptr ? from->weight : 0, after = to != nullptr ? to->weight : 0;
      const std::string name = fmt::format(R"("{}" in "{}")", each.play.clip->name, each.node->name);
      if (std::abs(after - before) > slack)
        return fmt::format("the weight of {} goes from {:.3g} to {:.3g}", name, before, after);
      if (from != nullptr && to != nullptr && after > slack && std::abs(seconds_played(*from, last)) > slack)
        return fmt::format("{} starts at {:.4g} s and ends at {:.4g} s", name, from->play.time, to->play.time);
    }
  }
  return {};
}

void warn_if_open(const Graph& graph, const Timeline& timeline, const Schedule& schedule, const Value& cycles,
                  Warnings& warnings) {
  Player player(graph, schedule.clock_rate(), &timeline, {.reports = true, .idle_nodes = false});
  const WeightedPlays first = plays_of_next_tick(player);
  while (player.is_due_by(schedule.end_time() * schedule.stretch)) player.step();
  const std::string cause = what_leaves_it_open(first, plays_of_last_tick(player));
  if (cause.empty()) return;
  warnings.push_back({"open-cycle", cycles.place(), "the last frame is not the first: " + cause,
                      "keep the clips in step with a blend space or a `sync_group`, ask for a number of cycles that "
                      "fits them all, or run one node alone with --output"});
}

}  // namespace

Schedule schedule_of_cycles(const Graph& graph, Timeline timeline, const Value& cycles, Warnings& warnings) {
  const int count = cycles.integer(1, limits::frames);
  refuse_changing_inputs(graph, timeline, cycles);
  const auto [seconds, loops] = measure_cycles(graph, timeline, count);
  const FrameRate rate = timeline.frame_rate.value_or(FrameRate{});
  // A one-shot must reach its last pose.
  const double frames = loops ? std::max(1.0, std::round(seconds * rate.per_second()))
                              : std::ceil((seconds - time_tolerance) * rate.per_second());
  timeline.duration = frames / rate.per_second();
  timeline.place = cycles.place();
  Schedule schedule = schedule_of(timeline);
  if (!loops) return schedule;
  // A loop that fits its frames keeps the bits of a plain bake.
  if (std::abs(seconds - schedule.end_time()) > time_tolerance / 10) schedule.stretch = seconds / schedule.end_time();
  const double ticks = std::max(1.0, std::round(schedule.end_time() * schedule.tick_rate.per_second()));
  if (std::abs(schedule.tick_rate.time_of(static_cast<int64_t>(ticks)) - schedule.end_time()) > time_tolerance / 10)
    schedule.tick_rate = {ticks * rate.frames, frames * rate.seconds};
  warn_if_open(graph, timeline, schedule, cycles, warnings);
  return schedule;
}

}  // namespace posebake
