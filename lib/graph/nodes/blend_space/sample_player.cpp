#include "graph/nodes/blend_space/sample_player.h"

#include <algorithm>

#include "graph/playback/time_scale.h"

namespace posebake {
namespace {

double smoothed(const Axis& axis, double position, double input, double easing) {
  double gap = input - position;
  const double range = axis.most - axis.least;
  if (axis.wraps && std::abs(gap) > range / 2) gap -= gap > 0 ? range : -range;
  return std::abs(gap * (1 - easing)) <= landing_distance ? input : axis.bounded(position + gap * easing);
}

double weight_in(const std::vector<SampleWeight>& weights, int sample) {
  const auto found =
      std::find_if(weights.begin(), weights.end(), [&](const SampleWeight& w) { return w.sample == sample; });
  return found == weights.end() ? 0 : found->weight;
}

}  // namespace

const Keys SamplePlayer::keys{
    "a blend space",
    {{"axes", "![@]", "one or two values that choose among the samples", &SampleLayout::axis_keys},
     {"samples", "![@]", "clips and their places on the axes", &SampleLayout::sample_keys},
     {"weights", "'triangles'|'cartesian'|'directional'",
      "how two axes give weights; the last two are gradient bands (triangles)"},
     {"loop", "bool", "whether the samples loop, whatever their clips say (true)"},
     {"rate", "expression", "how fast the samples play (1)"},
     {"weight_speed", "number", "the most that a sample's weight changes in a second (no limit)"},
     {"sync", "'phase'|'markers'|'none'", "how the samples are synchronised (phase)"},
     {"sync_group", "text", "syncs it with the other players that name this group"}}};

SamplePlayer::SamplePlayer(NodeLoader& from)
    : layout(from),
      loop(from.fields.flag("loop", true)),
      rate(from.number("rate", 1)),
      weight_speed(from.fields.number("weight_speed", 0, 0)) {
  if (const Value* word = from.fields.find("sync")) {
    sync = static_cast<Sync>(word->choice({"phase", "markers", "none"}, "kinds of sync"));
  }
  std::vector<const GraphClip*> sampled;
  std::vector<const Node*> poses;
  for (int index = 0; index < static_cast<int>(layout.samples.size()); ++index) {
    const Sample& sample = layout.samples[index];
    sampled.push_back(&clip_of(index));
    labels.push_back(sample.label);
    tracks_.emplace_back(clip_of(index), loop);
    if (sample.pose == nullptr) continue;
    poses_.push_back(index);
    poses.push_back(sample.pose);
  }
  busy_ = IdleChildren::busy_among(poses);
  if (sync == Sync::markers) tracks_ = SyncTrack::by_markers(sampled, loop, from.fields["sync"].place());
  if (sync == Sync::phase) readings = {"phase"};
  period_ = common_period(tracks_);
  note_timings();
  if (const Value* group_name = from.fields.find("sync_group")) {
    if (!loop || sync == Sync::none) {
      group_name->fail("only looping samples that are synchronised can join a sync group",
                       "remove `loop: false` or `sync: none`");
    }
    from.builder.join_sync_group(*group_name, *this);
  }
}

const GraphClip& SamplePlayer::clip_of(int sample) const {
  static const GraphClip none;
  const GraphClip* clip = layout.samples[sample].clip;
  return clip != nullptr ? *clip : none;
}

double SamplePlayer::weight_of_clips(const State& state) const {
  double sum = 0;
  for (const SampleWeight& each : state.weights) sum += layout.samples[each.sample].pose == nullptr ? each.weight : 0;
  return sum;
}

void SamplePlayer::follow(std::vector<SyncTrack> tracks) {
  for (size_t i = 0; i < tracks_.size(); ++i) {
    if (layout.samples[i].pose == nullptr) tracks_[i] = std::move(tracks[layout.samples[i].source]);
  }
  note_timings();
}

void SamplePlayer::note_timings() {
  timings_.clear();
  only_times_until_ = sync == Sync::phase ? 1 : 0;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    const GraphClip& clip = clip_of(static_cast<int>(i));
    timings_.push_back({clip.keys ? &*clip.keys : nullptr, clip.duration, tracks_[i].loop_seconds()});
    only_times_until_ =
        clip.root_motion || !clip.edges.empty() ? 0 : std::min(only_times_until_, tracks_[i].plain_until());
  }
}

void SamplePlayer::move_weights(State& state, double reach) const {
  for (const SampleWeight& target : state.targets) {
    const auto at = std::partition_point(state.weights.begin(), state.weights.end(),
                                         [&](const SampleWeight& w) { return w.sample < target.sample; });
    if (at == state.weights.end() || at->sample != target.sample) state.weights.insert(at, {target.sample, 0});
  }
  double widest = 0;
  for (const SampleWeight& each : state.weights) {
    widest = std::max(widest, std::abs(weight_in(state.targets, each.sample) - each.weight));
  }
  if (widest <= reach + 1e-12) {
    state.weights = state.targets;
    return;
  }
  for (SampleWeight& each : state.weights)
    each.weight += (weight_in(state.targets, each.sample) - each.weight) * reach / widest;
  // A target that keeps moving is never reached, and would leave ever smaller weights behind.
  std::erase_if(state.weights, [](const SampleWeight& each) { return each.weight <= 1e-12; });
}

void SamplePlayer::steer(Control& control, State& state, double dt, bool restart) const {
  if (!restart && state.steered == control.tick()) return;
  state.steered = control.tick();
  Point at{};
  size_t i = 0;
  for (const Axis& axis : layout.axes) {
    AxisReport& now = state.axes[i];
    now.input = axis.value.number(control.values);
    if (axis.smoothing == 0 || restart) {
      now.position = axis.bounded(now.input);
    } else if (dt > 0) {
      if (dt != state.eased_over) state.easing[i] = 1 - math::exp(-dt / axis.smoothing);
      now.position = smoothed(axis, now.position, axis.bounded(now.input), state.easing[i]);
    }
    at[i++] = axis.scaled(now.position);
  }
  if (!restart && dt > 0) state.eased_over = dt;
  if (restart || at != state.weighed_at)
    layout.weigh(at, state.triangle, weight_speed > 0 ? state.targets : state.weights);
  state.weighed_at = at;
  if (weight_speed > 0) move_weights(state, restart ? 1 : weight_speed * dt);

  state.speed = clock_number(rate, control.values);
  int leader = state.weights[0].sample;
  double timed = 0, seconds = 0, heaviest = 0;
  for (const SampleWeight& each : state.weights) {
    const double loop_length = timings_[each.sample].loop_length;
    if (loop_length == 0) continue;
    timed += each.weight;
    seconds += each.weight * loop_length;
    leader = each.weight > heaviest ? each.sample : leader;
    heaviest = std::max(heaviest, each.weight);
  }
  state.leader = leader;
  state.cycle = sync == Sync::phase && timed > 0 ? seconds / timed : timings_[leader].loop_length;
}

double SamplePlayer::next_coordinate(const State& state, double coordinate, double dt) const {
  if (sync == Sync::markers) return tracks_[state.leader].played_on(coordinate, dt * state.speed);
  if (state.cycle == 0) return coordinate;
  const double next = coordinate + dt * state.speed / state.cycle;
  if (!loop) return std::clamp(next, 0.0, 1.0);
  // Landing on a whole loop keeps the error of durations stored as floats from adding up.
  const bool lands =
      std::abs(next - 1) * state.cycle <= time_tolerance && (1 - coordinate) * state.cycle > time_tolerance;
  return lands ? 1 : next;
}

double SamplePlayer::first_coordinate(Control& control) const {
  const State& state = control.state<State>(*this);
  const SyncTrack& track = tracks_[state.leader];
  const double share = state.speed < 0 && control.start_share > 0 ? 1 - control.start_share : control.start_share;
  return track.coordinate_at(share * track.loop_seconds());
}

Phase SamplePlayer::phase(Control& control) const {
  const State& state = control.state<State>(*this);
  const GraphClip& clip = clip_of(state.leader);
  const auto leads = [&](const SampleWeight& each) { return each.sample == state.leader; };
  const double time = std::find_if(state.weights.begin(), state.weights.end(), leads)->time;
  return {share_played(time, clip.duration, clip.rate * state.speed < 0, loop), loop && clip.duration > 0};
}

double SamplePlayer::lead(Control& control, double coordinate, double dt) const {
  State& state = control.state<State>(*this);
  steer(control, state, dt, false);
  return next_coordinate(state, coordinate, dt);
}

Advance SamplePlayer::play_samples(Control& control, const Visit& visit) const {
  State& state = control.state<State>(*this);
  steer(control, state, visit.dt, visit.restart);
  GroupClock::Move move{};
  if (group >= 0) {
    // With its weight on poses it has no pace to lead by.
    move = control.sync(*this, has_poses() ? visit.share(weight_of_clips(state)) : visit);
  } else if (sync != Sync::none) {
    move.from = visit.restart ? first_coordinate(control)
                : loop        ? within_period(state.coordinate, period_)
                              : state.coordinate;
    move.to = next_coordinate(state, move.from, visit.dt);
  } else if (visit.restart) {
    state.clocks.assign(layout.samples.size(), 0);
    for (int sample = 0; control.start_share > 0 && sample < static_cast<int>(state.clocks.size()); ++sample) {
      const GraphClip& clip = clip_of(sample);
      state.clocks[sample] =
          clip.duration * (clip.rate * state.speed < 0 ? 1 - control.start_share : control.start_share);
    }
  }
  state.coordinate = move.to;
  if (std::min(move.from, move.to) < 0 || std::max(move.from, move.to) >= only_times_until_)
    return play_in_full(control, visit, state, move);
  for (SampleWeight& each : state.weights) each.time = move.to * timings_[each.sample].duration;
  return {.lead_weight = 1,
          .remaining = seconds_left({0, move.to * state.cycle}, state.cycle, state.speed),
          .leader = this};
}

// As among clips, only the heaviest sample is heard.
Advance SamplePlayer::play_poses(Control& control, const Visit& visit, const Advance& of_clips, bool pauses) const {
  State& state = control.state<State>(*this);
  const auto is_lighter = [](const SampleWeight& a, const SampleWeight& b) { return a.weight < b.weight; };
  const int heaviest = std::max_element(state.weights.begin(), state.weights.end(), is_lighter)->sample;
  const TimeScale scale(control, state.speed);
  const Visit scaled = scale.inside(visit);
  state.idle.start_tick(control, scaled, busy_, pauses);
  for (const SampleWeight& each : state.weights) {
    if (layout.samples[each.sample].pose != nullptr) state.idle.need(layout.samples[each.sample].source);
  }
  Advance result = of_clips;
  result.lead_weight = weight_of_clips(state);
  for (const int child : state.idle.needed()) {
    const int sample = poses_[child];
    const double weight = weight_in(state.weights, sample);
    Visit inner = scaled.share(weight, pauses);
    inner.heard = inner.heard && sample == heaviest;
    result.add(scale.outside(state.idle.advance(control, *children[child], child, inner)), weight);
  }
  return result;
}

Advance SamplePlayer::play_in_full(Control& control, const Visit& visit, State& state,
                                   const GroupClock::Move& move) const {
  const auto own_stride = [&](int sample) {
    const GraphClip& clip = clip_of(sample);
    return play_on(state.clocks[sample], visit.dt * state.speed * clip.rate, clip.duration, loop);
  };

  Advance result{.lead_weight = 1, .leader = this};
  const SampleWeight* heaviest = state.weights.data();
  Stride heard;
  for (SampleWeight& each : state.weights) {
    const GraphClip& clip = clip_of(each.sample);
    const Stride stride =
        sync == Sync::none ? own_stride(each.sample) : tracks_[each.sample].stride(move.from, move.to);
    each.time = stride.to;
    if (clip.root_motion) result.step.add(travel_over(clip, stride), each.weight);
    if (&each == heaviest || each.weight > heaviest->weight) std::tie(heaviest, heard) = std::pair(&each, stride);
    if (each.sample == state.leader && state.cycle > 0) {
      const double direction = clip.rate < 0 ? -1 : 1;
      result.remaining = seconds_left(stride, clip.duration, direction * state.speed * clip.duration / state.cycle);
    }
  }
  for (size_t sample = 0; sample < state.clocks.size(); ++sample)
    state.clocks[sample] = own_stride(static_cast<int>(sample)).to;
  heard.starts = visit.restart;
  if (visit.heard) control.listen(*this, 0, clip_of(heaviest->sample), heard, loop);
  return result;
}

void SamplePlayer::report(Control& control, NodeReport& report) const {
  State& state = control.state<State>(*this);
  if (has_poses()) state.idle.report(control, report, [&](int i) { return weight_in(state.weights, poses_[i]); });
  report.axes.assign(state.axes, state.axes + layout.axes.size());
  for (const SampleWeight& each : state.weights) {
    const Sample& sample = layout.samples[each.sample];
    report.weights.push_back({sample.label, each.weight});
    if (sample.pose == nullptr) report.add_clip(sample.source, each.time, each.weight);
  }
  if (sync == Sync::phase)
    report.numbers.push_back({"phase", loop ? within_period(state.coordinate, 1) : state.coordinate});
}

void SamplePlayer::describe(NodeDescription& out) const {
  for (int index = 0; index < static_cast<int>(layout.samples.size()); ++index) {
    const Sample& sample = layout.samples[index];
    PoseSource& source = (sample.pose != nullptr ? out.children : out.clips)[sample.source];
    if (sample.pose != nullptr) source.noun = "sample";
    source.label = sample.label;
    source.place = sample.place;
    source.part = index;
    source.loops = loop && sample.pose == nullptr;
    source.runs = !stands_still(rate);
    for (size_t i = 0; i < layout.axes.size(); ++i) {
      const Axis& axis = layout.axes[i];
      const double range = axis.most - axis.least, slack = range / 1000;
      if (const std::optional<double> at = sample.at[i])
        source.to_be_chosen.push_back({&axis.value, *at - slack, *at + slack, axis.wraps ? range : 0});
    }
    out.parts.push_back({sample.pose != nullptr ? NodePart::Kind::choice : NodePart::Kind::sample, sample.source,
                         sample.label, sample.place});
  }
  out.space = &layout;
  out.plot = layout.plot();
  out.keeps_still_channels = true;
}

}  // namespace posebake
