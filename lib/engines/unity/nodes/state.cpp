#include "engines/unity/nodes/state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/playback/clock_number.h"
#include "recipe/blending.h"

namespace posebake::unity {
namespace {

const Keys animator_state_keys{
    "a Unity state",
    {{"motion", "@", "what it plays (nothing)", &Motion::keys},
     {"speed", "number", "below 0, it plays from its end (1)"},
     {"rate", "expression", "multiplies its speed (1)"},
     {"cycle_offset", "expression", "how far ahead it is sampled, in its lengths (0)"},
     {"time", "expression", "where it is sampled, in its lengths, whatever its clock says"},
     {"write_defaults", "bool", "whether channels that nothing animates come to rest (true)"}},
    {&common_node_keys}};

// From the clip's start to a position of its state.
Stride stride_to(const Motion::Leaf& leaf, double position) {
  const double lengths = (leaf.time_scale < 0 ? 1 - position : position) + leaf.cycle_offset;
  return play_on(0, lengths * leaf.clip.duration, leaf.clip.duration, leaf.clip.loop);
}

// `remainder` gets the weight that the voices lack of 1, which is negative if a direct tree gives them more.
template <class PoseOf>
PoseRef mix_voices(Control& control, Recipe& recipe, std::span<const Voice> voices, const PoseRef& remainder,
                   PoseOf pose_of) {
  constexpr double rounding = 1e-7;
  Mix mix(control);
  double left = 1;
  for (const Voice& voice : voices) {
    if (voice.weight <= 0) continue;
    const Motion::Leaf& leaf = voice.state->motion.leaves[voice.leaf];
    PoseRef sampled = PoseRef::of(*leaf.clip.keys, voice.time);
    sampled.node = voice.state->id;
    mix.add(pose_of(leaf, sampled), voice.weight);
    left -= voice.weight;
  }
  if (std::abs(left) > rounding) mix.add(remainder, left);
  return mix_poses(recipe, mix.inputs());
}

}  // namespace

const NodeType state_node{"unity.state", &animator_state_keys, load_node<AnimatorState>};

AnimatorState::AnimatorState(NodeLoader& from)
    : motion(from.fields["motion"], from),
      writes_defaults(from.fields.flag("write_defaults", true)),
      speed_(from.fields.number("speed", 1, -1e6, 1e6)),
      rate_(from.number("rate", 1)),
      cycle_offset_(from.number("cycle_offset", 0)) {
  if (from.fields.find("time") != nullptr) time_ = from.number("time", 0);
  if (!motion.is_tree()) return;
  for (const Motion::Leaf& leaf : motion.leaves) labels.push_back(leaf.label);
  for (const Expression& parameter : motion.parameters) readings.push_back(parameter.text);
}

const Motion::Blend& AnimatorState::blend(Control& control) const {
  Memory& memory = control.state<Memory>(*this);
  if (std::exchange(memory.weighed_on, control.tick()) != control.tick()) motion.weigh(control.values, memory.blend);
  return memory.blend;
}

double AnimatorState::speed(const Values& values) const { return std::abs(speed_) * clock_number(rate_, values); }

double AnimatorState::position_at(double normalized_time, const Values& values) const {
  if (time_) return clock_number(*time_, values);
  return (speed_ < 0 ? 1 - normalized_time : normalized_time) + clock_number(cycle_offset_, values);
}

Travel AnimatorState::play(Control& control, const Stretch& stretch, bool heard) const {
  Travel step;
  for (const SampleWeight& each : blend(control).leaves) {
    const Motion::Leaf& leaf = motion.leaves[each.sample];
    if (leaf.clip.edges.empty() && !leaf.clip.root_motion) continue;
    const Stride from = stride_to(leaf, stretch.from), to = stride_to(leaf, stretch.to);
    const Stride stride{from.to, to.to, to.loop_count - from.loop_count, stretch.starts};
    const int64_t player_id = stretch.player_id * static_cast<int64_t>(motion.leaves.size()) + each.sample;
    if (heard) control.listen(*this, player_id, leaf.clip, stride, leaf.clip.loop);
    step.add(travel_over(leaf.clip, stride), each.weight);
  }
  return step;
}

void AnimatorState::add_voices(Control& control, double position, double weight, std::vector<Voice>& voices) const {
  for (const SampleWeight& each : blend(control).leaves)
    voices.push_back({this, each.sample, stride_to(motion.leaves[each.sample], position).to, weight * each.weight});
}

void AnimatorState::show(Control& control, std::span<const Voice> voices, double weight) const {
  std::vector<Voice>& shown = control.state<Memory>(*this).shown;
  shown.clear();
  for (const Voice& voice : voices) {
    if (voice.state != this) continue;
    // A fade that has only just begun gives it no weight to divide by.
    shown.emplace_back(voice).weight = weight > 0 ? voice.weight / weight : motion.is_tree() ? 0 : 1;
  }
  if (motion.is_tree() || motion.leaves.empty()) return;
  // Tools take a plain clip's time from its first play, which is then the newest. It has one even if it has all but
  // faded from a frozen pose.
  std::reverse(shown.begin(), shown.end());
  if (shown.empty()) shown.push_back({this, 0, 0, 1});
}

Advance AnimatorState::advance(Control& control, const Visit& visit) const {
  Memory& memory = control.state<Memory>(*this);
  const double step = visit.dt * speed(control.values) / blend(control).length;
  memory.normalized_time = visit.restart ? 0 : memory.normalized_time + step;
  const double to = position_at(memory.normalized_time, control.values), from = std::exchange(memory.position, to);
  memory.shown.clear();
  add_voices(control, to, 1, memory.shown);
  return {play(control, {visit.restart ? to : from, to, visit.restart, 0}, visit.heard), false, 1, never};
}

PoseRef AnimatorState::emit(Control& control, Recipe& recipe) const {
  return mix_over(control, recipe, control.state<Memory>(*this).shown, PoseRef::of(control.graph().rig.rest));
}

void AnimatorState::report(Control& control, NodeReport& report) const {
  for (const Voice& voice : control.state<Memory>(*this).shown) {
    report.add_clip(voice.leaf, voice.time, voice.weight);
    if (!motion.is_tree()) continue;
    const std::string& label = labels[voice.leaf];
    const auto same = std::find_if(report.weights.begin(), report.weights.end(),
                                   [&](const NamedNumber& each) { return each.name.data() == label.data(); });
    (same != report.weights.end() ? *same : report.weights.emplace_back(NamedNumber{label, 0})).value += voice.weight;
  }
  for (const Expression& parameter : motion.parameters)
    report.numbers.push_back({parameter.text, parameter.number(control.values)});
}

void AnimatorState::describe(NodeDescription& out) const {
  motion.describe(out);
  for (PoseSource& source : out.clips) source.runs = !time_ && speed_ != 0;
  out.keeps_still_channels = true;
  out.pop_remedy = "change the parameter gradually, as Animator.SetFloat does with a damp time";
}

PoseRef mix_over(Control& control, Recipe& recipe, std::span<const Voice> voices, const PoseRef& backdrop) {
  // A clip's own pose rests wherever it has no keys.
  const bool over_rest = backdrop.fixed == control.graph().rig.rest.data();
  return mix_voices(control, recipe, voices, backdrop, [&](const Motion::Leaf& leaf, const PoseRef& sampled) {
    return over_rest ? sampled : recipe.add(leaf.channels, {backdrop, sampled});
  });
}

PoseRef mix_differences_of(Control& control, Recipe& recipe, std::span<const Voice> voices) {
  const PoseRef none = PoseRef::of(control.graph().rig.no_difference);
  return mix_voices(control, recipe, voices, none, [&](const Motion::Leaf& leaf, const PoseRef& sampled) {
    return leaf.difference ? recipe.add(*leaf.difference, {sampled}) : none;
  });
}

}  // namespace posebake::unity
