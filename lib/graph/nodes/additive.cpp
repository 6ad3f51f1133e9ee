#include "graph/nodes/additive.h"

#include "graph/control.h"

namespace posebake {
namespace {

const Keys additive_keys{"an additive",
                         {{"base", "!pose", "the pose that is added to, or identity for the bare difference"},
                          {"pose", "!pose", "the pose whose difference is added"},
                          {"reference", Reference::shape, "a clip, {clip, time}, rest or identity", &Reference::keys},
                          {"space", "'local'|'mesh'", "where rotations are compared and added (local)"},
                          {"weight", "expression", "how much of it is added, 0 to 1 (1)"},
                          {"pause", "bool", "whether the pose stands still while its weight is 0 (false)"}},
                         {&common_node_keys}};

const Node* base_of(NodeLoader& from) {
  const Value& base = from.fields["base"];
  const bool is_identity = base.is_scalar() && base.text() == "identity" && !from.builder.has_pose("identity");
  return is_identity ? nullptr : from.pose("base");
}

}  // namespace

extern const NodeType additive_node{"additive", &additive_keys, load_node<Additive>};

Additive::Additive(NodeLoader& from)
    : base(base_of(from)),
      pose(from.pose("pose")),
      reference(from.fields["reference"], read_space(from.fields, Space::local), from),
      weight(from.number("weight", 1)),
      pauses(from.fields.flag("pause", false)) {
  for (const GraphClip* clip : pose->clips) reference.check_use(*clip, from);
  if (base == nullptr) identity_ = identity_pose(from.rig.layout);
  readings = {"alpha"};
}

Advance Additive::advance(Control& control, const Visit& visit) const {
  const Advance under = base != nullptr ? control.advance(*base, visit) : Advance{};
  Advance added = control.advance(*pose, visit.share(fade_in_weight(weight, control.values), pauses));
  if (base != nullptr) return under;
  // A difference has its pose's clock, and no travel.
  added.step = {};
  added.takes_root = false;
  return added;
}

PoseRef Additive::emit(Control& control, Recipe& recipe) const {
  const PoseRef under = base != nullptr ? control.emit(*base, recipe) : PoseRef::of(identity_);
  const double alpha = fade_in_weight(weight, control.values);
  if (alpha == 0) return under;
  const PoseRef difference = recipe.add(reference.subtract, {control.emit(*pose, recipe)});
  return add_difference(recipe, under, difference, alpha, reference.subtract.space());
}

void Additive::report(Control& control, NodeReport& report) const {
  const double alpha = fade_in_weight(weight, control.values);
  if (base != nullptr) report.add_child(0, 1);
  report.add_child(children.size() - 1, alpha);
  report.numbers.push_back({"alpha", alpha});
}

void Additive::describe(NodeDescription& out) const {
  out.children.back().make_added(reference, &weight);
  out.keeps_still_channels = base != nullptr && reference.keeps_still_channels();
}

}  // namespace posebake
