#include "engines/unity/nodes/mixer.h"

#include <algorithm>

namespace posebake::unity {

const Keys LayerNode::state_keys{"a state", {{"name", "!text", "its name"}, {"pose", "!pose", "a unity.state"}}};

void LayerNode::add_state(const Fields& fields, NodeLoader& from) {
  motions.push_back(dynamic_cast<const AnimatorState*>(from.pose(fields["pose"], fields["name"].text())));
  if (motions.back() == nullptr || motions.back()->cached)
    fields["pose"].fail("a state of a Unity layer must be a unity.state that is not cached");
}

void Mixer::Sound::add_state(int state, double weight) {
  const auto at =
      std::partition_point(states.begin(), states.end(), [&](const SampleWeight& each) { return each.sample < state; });
  (at != states.end() && at->sample == state ? at : states.insert(at, {state, 0}))->weight += weight;
}

// Interruptions can follow each other without end, so what has faded from sight is dropped and twins are joined.
void Mixer::freeze() {
  constexpr double unseen = 1e-9;
  frozen_.states = now_.states;
  std::erase_if(frozen_.states, [](const SampleWeight& each) { return each.weight < unseen; });
  std::vector<Voice>& kept = frozen_.voices;
  kept.clear();
  for (const Voice& voice : now_.voices) {
    if (voice.weight < unseen) continue;
    const auto twin = std::find_if(kept.begin(), kept.end(), [&](const Voice& other) {
      return other.state == voice.state && other.leaf == voice.leaf && other.time == voice.time;
    });
    if (twin == kept.end()) {
      kept.push_back(voice);
    } else {
      twin->weight += voice.weight;
    }
  }
}

Travel Mixer::follow(Control& control, const Playback& playback, States states, bool heard) {
  Travel step;
  for (const Playback::Played& each : playback.played)
    step.add(states[each.state]->play(control, each.stretch, heard), each.weight);
  if (playback.freezes) freeze();
  now_.states.clear();
  now_.voices.clear();
  if (playback.frozen_weight > 0) {
    now_ = frozen_;
    for (SampleWeight& state : now_.states) state.weight *= playback.frozen_weight;
    for (Voice& voice : now_.voices) voice.weight *= playback.frozen_weight;
  }
  for (const Playback::Shown& each : playback.shown) {
    now_.add_state(each.state, each.weight);
    states[each.state]->add_voices(control, each.position, each.weight, now_.voices);
  }
  return step;
}

double Mixer::weight_of(int state) const {
  for (const SampleWeight& each : now_.states) {
    if (each.sample == state) return each.weight;
  }
  return 0;
}

bool Mixer::shows_direct_tree(States states) const {
  return std::any_of(now_.states.begin(), now_.states.end(),
                     [&](const SampleWeight& each) { return states[each.sample]->motion.has_direct_tree(); });
}

double Mixer::root_share() const {
  double share = 0;
  for (const Voice& voice : now_.voices)
    share += voice.state->motion.leaves[voice.leaf].clip.root_motion ? voice.weight : 0;
  return std::min(share, 1.0);
}

void Mixer::report(Control& control, States states, NodeReport& report) const {
  for (const SampleWeight& each : now_.states) {
    states[each.sample]->show(control, now_.voices, each.weight);
    report.add_child(each.sample, each.weight);
    report.weights.push_back({report.node->labels[each.sample], each.weight});
  }
}

}  // namespace posebake::unity
