#include "graph/nodes/additive.h"

#include "graph/control.h"

namespace posebake {
namespace {

const Keys additive_keys{"an additive",
                         {{"base", "!pose", "the pose that is added to"},
                          {"pose", "!pose", "the pose whose difference is added"},
                          {"reference", Reference::shape, "a clip, {clip, time}, rest or identity", &Reference::keys},
                          {"space", "'local'|'mesh'", "where rotations are compared and added (local)"},
                          {"weight", "expression", "how much of it is added, 0 to 1 (1)"},
                          {"pause", "bool", "whether the pose stands still while its weight is 0 (false)"}},
                         {&common_node_keys}};

}  // namespace

extern const NodeType additive_node{"additive", &additive_keys, load_node<Additive>};

Additive::Additive(NodeLoader& from)
    : base(from.pose("base")),
      pose(from.pose("pose")),
      reference(from.fields["reference"], read_space(from.fields, Space::local), from),
      weight(from.number("weight", 1)),
      pauses(from.fields.flag("pause", false)) {
  for (const GraphClip* clip : pose->clips) reference.check_use(*clip, from);
  readings = {"alpha"};
}

Advance Additive::advance(Control& control, const Visit& visit) const {
  const Advance result = control.advance(*base, visit);
  control.advance(*pose, visit.share(fade_in_weight(weight, control.values), pauses));
  return result;
}

PoseRef Additive::emit(Control& control, Recipe& recipe) const {
  const PoseRef under = control.emit(*base, recipe);
  const double alpha = fade_in_weight(weight, control.values);
  if (alpha == 0) return under;
  const PoseRef difference = recipe.add(reference.subtract, {control.emit(*pose, recipe)});
  return add_difference(recipe, under, difference, alpha, reference.subtract.space());
}

void Additive::report(Control& control, NodeReport& report) const {
  const double alpha = fade_in_weight(weight, control.values);
  report.add_child(0, 1);
  report.add_child(1, alpha);
  report.numbers.push_back({"alpha", alpha});
}

void Additive::describe(NodeDescription& out) const {
  out.children[1].make_added(reference, &weight);
  out.keeps_still_channels = reference.keeps_still_channels();
}

}  // namespace posebake
