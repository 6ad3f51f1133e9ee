#include "graph/nodes/blend_space/aim_offset.h"

namespace posebake {
namespace {

const Keys aim_offset_keys{"an aim offset",
                           {{"base", "!pose", "the pose that the aim is added to"},
                            {"reference", Reference::shape, "the pose that aims straight ahead", &Reference::keys},
                            {"space", "'local'|'mesh'", "mesh keeps the aim level when the body leans (mesh)"},
                            {"weight", "expression", "how much of it is added, 0 to 1 (1)"},
                            {"pause", "bool", "whether its samples stand still while its weight is 0 (false)"}},
                           {&SamplePlayer::keys, &common_node_keys}};

}  // namespace

extern const NodeType aim_offset_node{"aim_offset", &aim_offset_keys, load_node<AimOffset>};

AimOffset::AimOffset(NodeLoader& from)
    : SamplePlayer(from),
      base(from.pose("base")),
      reference(from.fields["reference"], read_space(from.fields, Space::mesh), from),
      weight(from.number("weight", 1)),
      pauses_(from.fields.flag("pause", false)) {
  for (const Sample& sample : layout.samples) {
    if (sample.pose != nullptr) {
      throw Error(sample.place, "an aim offset's samples must be clips",
                  "to add poses, make them a `blend_space`, and that the `pose` of an `additive`");
    }
    differences_.emplace_back(*sample.clip, reference, from);
  }
  readings.emplace_back("alpha");
  std::vector<bool> turned(from.rig.layout.joints);
  for (int joint = 0; joint < from.rig.layout.joints; ++joint) {
    const auto turns_it = [&](const ClipDifference& each) { return each.may_turn(from.rig.layout, joint); };
    turned[joint] = std::any_of(differences_.begin(), differences_.end(), turns_it);
  }
  if (reference.subtract.space() == Space::mesh) add_in_mesh_.emplace(from.rig, turned);
}

Advance AimOffset::advance(Control& control, const Visit& visit) const {
  const Advance result = control.advance(*base, visit);
  play_samples(control, visit.share(fade_in_weight(weight, control.values), pauses_));
  return result;
}

PoseRef AimOffset::emit(Control& control, Recipe& recipe) const {
  const PoseRef under = control.emit(*base, recipe);
  const double alpha = fade_in_weight(weight, control.values);
  if (alpha == 0) return under;
  Mix mix(control);
  for (const SampleWeight& each : playing(control))
    mix.add(differences_[each.sample].emit(recipe, reference, each.time), each.weight);
  if (!add_in_mesh_) return add_difference(recipe, under, mix_differences(recipe, mix.inputs()), alpha, Space::local);
  mix.add(under, 1);
  return recipe.add(*add_in_mesh_, mix.inputs(), {&alpha, 1});
}

void AimOffset::report(Control& control, NodeReport& report) const {
  SamplePlayer::report(control, report);
  report.add_child(0, 1);
  report.numbers.push_back({"alpha", fade_in_weight(weight, control.values)});
}

void AimOffset::describe(NodeDescription& out) const {
  SamplePlayer::describe(out);
  for (size_t i = 0; i < out.clips.size(); ++i) {
    out.clips[i].make_added(reference, &weight);
    out.clips[i].fixed_difference = differences_[i].fixed();
  }
  out.aims = true;
  out.keeps_still_channels = reference.keeps_still_channels();
}

}  // namespace posebake
