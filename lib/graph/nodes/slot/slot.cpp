#include "graph/nodes/slot/slot.h"

#include <algorithm>
#include <utility>

#include "graph/nodes/slot/tick.h"

namespace posebake {
namespace {

const Keys slot_keys{"a slot",
                     {{"source", "!pose", "the pose that passes through"},
                      {"montages", "!{@}", "clips or poses that play over it on demand", &Montage::keys},
                      {"pause", "bool", "whether the source stands still while montages cover it (false)"}},
                     {&common_node_keys}};

}  // namespace

extern const NodeType slot_node{"slot", &slot_keys, load_node<Slot>};

Slot::Slot(NodeLoader& from) : source(from.pose("source")), pauses(from.fields.flag("pause", false)) {
  int next_clip = 0, next_child = 1;
  for (const Value::Entry& entry : from.fields["montages"].entries()) {
    Montage& montage = montages.emplace_back(entry, from);
    montage.source = montage.pose != nullptr ? next_child++ : next_clip++;
    labels.push_back(montage.name);
  }
  auto parts = static_cast<int>(montages.size());
  for (const Montage& montage : montages) {
    first_section_part_.push_back(parts);
    if (montage.has_sections()) parts += static_cast<int>(montage.sections.size());
  }
  readings = {"source_weight"};
}

Advance Slot::advance(Control& control, const Visit& visit) const {
  Memory& memory = control.state<Memory>(*this);
  if (visit.restart) {
    if (!memory.play_was_true.empty()) stop(control);
    memory.play_was_true.assign(montages.size(), 0);
    for (Lane* lane : {&memory.plain, &memory.added}) {
      lane->plays.clear();
      lane->crossfade.cut_to(0);
    }
  }
  if (std::exchange(memory.paused, false)) announce_plays(control, EventType::montage_start);
  if (control.records_rules) {
    memory.conditions.clear();
    for (const Montage& montage : montages)
      memory.conditions.push_back({montage.name, "starts when this turns true:", &montage.play});
  }
  const auto may_play = [&](const Montage& montage) { return montage.play.holds(control.values); };
  if (memory.plain.plays.empty() && memory.added.plays.empty() &&
      std::none_of(montages.begin(), montages.end(), may_play)) {
    std::fill(memory.play_was_true.begin(), memory.play_was_true.end(), 0);
    return control.advance(*source, visit);
  }
  Tick plain(*this, control, visit, memory, memory.plain), added(*this, control, visit, memory, memory.added);
  plain.run_clocks();
  added.run_clocks();
  const size_t first_cue = control.notifier().mark();
  const double source_weight = memory.plain.crossfade.weight_of(0);
  const Advance under = control.advance(*source, visit.fading(source_weight).held_if(pauses && source_weight == 0));
  const size_t end_cue = control.notifier().mark();
  const Advance result = plain.blended(under);

  for (size_t i = 0; i < montages.size(); ++i) {
    bool was_true = memory.play_was_true[i] != 0;
    if (montages[i].play.turns_true(control.values, was_true)) {
      (montages[i].reference ? added : plain).start(static_cast<int>(i));
    } else if (was_true && control.records_rules) {
      memory.conditions[i].remark = "it was true before, so it does not start again";
    }
    memory.play_was_true[i] = was_true ? 1 : 0;
  }
  plain.decide();
  added.decide();
  if (memory.plain.crossfade.weight_of(0) == 0) {
    source_weight > 0 ? control.notifier().mute(first_cue, end_cue) : control.notifier().discard(first_cue, end_cue);
  }
  return result.led_by(plain.blended(under));
}

// Of the heaviest clip that plays over the source.
Phase Slot::phase(Control& control) const {
  const Lane& lane = control.state<Memory>(*this).plain;
  Phase found;
  double heaviest = 0;
  for (const Play& play : lane.plays) {
    const Montage& montage = montages[play.montage];
    const double weight = lane.crossfade.weight_of(play.id);
    if (montage.clip == nullptr || weight <= heaviest) continue;
    heaviest = weight;
    const double duration = montage.clip->duration;
    const bool loops = !montage.has_sections() && montage.sections[0].next >= 0 && duration > 0;
    found = {share_played(play.time, duration, false, loops), loops};
  }
  return found;
}

RuleClock Slot::clock_of(const Play& play, const Values& values) const {
  const Montage& montage = montages[play.montage];
  if (montage.pose != nullptr) return {play.section_time, play.advance.remaining};
  return {play.section_time, seconds_left({0, play.time}, montage.sections[play.section].end, montage.speed(values))};
}

const Slot::Play& Slot::Lane::play(int64_t id) const {
  return *std::partition_point(plays.begin(), plays.end(), [&](const Play& each) { return each.id < id; });
}

// Its pose, or its difference if it is added.
PoseRef Slot::emit_play(Control& control, Recipe& recipe, Play& play) const {
  const Montage& montage = montages[play.montage];
  if (montage.pose != nullptr) {
    const PoseRef pose = play.inertia.emit(control, recipe, control.emit(*montage.pose, recipe));
    return montage.reference ? recipe.add(montage.reference->subtract, {pose}) : pose;
  }
  if (montage.difference && montage.reference) return montage.difference->emit(recipe, *montage.reference, play.time);
  return PoseRef::of(*montage.clip->keys, play.time);
}

// The differences of each space are mixed, and added by the sum of their weights.
PoseRef Slot::emit_added(Control& control, Recipe& recipe, Lane& lane, PoseRef pose) const {
  for (const Space space : {Space::local, Space::mesh}) {
    Mix mix(control);
    double total = 0;
    for (Play& play : lane.plays) {
      const Montage& montage = montages[play.montage];
      const double weight = lane.crossfade.weight_of(play.id);
      if (weight == 0 || montage.reference->subtract.space() != space) continue;
      mix.add(emit_play(control, recipe, play), weight);
      total += weight;
    }
    if (total > 0)
      pose = add_difference(recipe, pose, mix_differences(recipe, mix.inputs()), std::min(total, 1.0), space);
  }
  return pose;
}

PoseRef Slot::emit(Control& control, Recipe& recipe) const {
  Memory& memory = control.state<Memory>(*this);
  const auto pose_of = [&](int64_t which) {
    return which == 0 ? control.emit(*source, recipe) : emit_play(control, recipe, memory.plain.play(which));
  };
  const PoseRef pose = memory.plain.plays.empty() ? pose_of(0) : memory.plain.crossfade.emit(control, recipe, pose_of);
  return memory.added.plays.empty() ? pose : emit_added(control, recipe, memory.added, pose);
}

void Slot::announce_plays(Control& control, EventType event) const {
  const Memory& memory = control.state<Memory>(*this);
  for (const Lane* lane : {&memory.plain, &memory.added}) {
    for (const Play& play : lane->plays) {
      if (play.announces_end) control.fire({event, this, montages[play.montage].name});
    }
  }
}

// The plays are kept, for a state that is resumed and not reset.
void Slot::stop(Control& control) const {
  if (!std::exchange(control.state<Memory>(*this).paused, true)) announce_plays(control, EventType::montage_end);
  Node::stop(control);
}

void Slot::report(Control& control, NodeReport& report) const {
  const Memory& memory = control.state<Memory>(*this);
  report.add_child(0, memory.plain.crossfade.weight_of(0));
  report.conditions = memory.conditions;
  report.numbers.push_back({"source_weight", report.children[0].weight});
  for (const Lane* lane : {&memory.added, &memory.plain}) {
    for (const Play& play : lane->plays) {
      const Montage& montage = montages[play.montage];
      const double weight = lane->crossfade.weight_of(play.id);
      montage.pose != nullptr ? report.add_child(montage.source, weight)
                              : report.add_clip(montage.source, play.time, weight);
      play.inertia.report(report, montage.name);
      const auto is_it = [&](const NamedNumber& each) { return each.name == montage.name; };
      if (std::none_of(report.weights.begin(), report.weights.end(), is_it)) {
        report.weights.push_back({montage.name, part_weight(control, play.montage)});
      }
      if (play.id != lane->crossfade.current()) continue;
      report.state = montage.name;
      report.section = montage.sections[play.section].name;
      report.state_index = play.montage;
      report.section_index = play.section;
      report.clock = clock_of(play, control.values);
    }
    lane->crossfade.report(report, [&](int64_t which) -> std::string_view {
      if (which == 0 || lane->crossfade.find(which) == nullptr) return "source";
      return montages[lane->play(which).montage].name;
    });
  }
}

void Slot::describe(NodeDescription& out) const {
  using RootShare = PoseSource::RootShare;
  out.keeps_still_channels = true;
  for (int index = 0; index < static_cast<int>(montages.size()); ++index) {
    const Montage& montage = montages[index];
    PoseSource& play = (montage.pose != nullptr ? out.children : out.clips)[montage.source];
    play.noun = "montage";
    play.label = montage.name;
    play.place = montage.place;
    play.part = index;
    play.on_demand = true;
    if (montage.root != Montage::Root::blend)
      play.root_motion = montage.root == Montage::Root::keep ? RootShare::none : RootShare::takes_over;
    if (montage.reference) {
      play.make_added(*montage.reference, nullptr);
      if (montage.difference) play.fixed_difference = montage.difference->fixed();
      out.keeps_still_channels &= montage.reference->keeps_still_channels();
    }
    out.parts.push_back({NodePart::Kind::montage, index, montage.name, montage.place});
  }
  for (int index = 0; index < static_cast<int>(montages.size()); ++index) {
    const Montage& montage = montages[index];
    for (int section = 0; section < static_cast<int>(montage.sections.size()) && montage.has_sections(); ++section) {
      out.parts.push_back({NodePart::Kind::section, index, montage.name + '.' + montage.sections[section].name,
                           montage.place, section, index});
    }
  }
  out.fades = true;
  out.state_noun = "montage";
  out.montages = &montages;
}

std::vector<std::string> Slot::event_names(EventType event) const {
  std::vector<std::string> names = Node::event_names(event);
  for (const Montage& montage : montages) {
    if (event == EventType::montage_start || event == EventType::montage_end) names.push_back(montage.name);
    for (const Section& section : montage.sections) {
      if (event == EventType::section_start && !section.name.empty()) names.push_back(section.name);
    }
  }
  return names;
}

double Slot::part_weight(Control& control, int part) const {
  const Memory& memory = control.state<Memory>(*this);
  if (memory.paused) return 0;
  const Lane& lane = montages[part].reference ? memory.added : memory.plain;
  double sum = 0;
  for (const Play& play : lane.plays) sum += play.montage == part ? lane.crossfade.weight_of(play.id) : 0;
  return std::min(sum, 1.0);
}

}  // namespace posebake
