#include "graph/load/joints.h"
#include "graph/nodes/reach/goal.h"

namespace posebake {
namespace {

const Keys link_keys{"a link",
                     {{"joint", "!text", "a joint that turns"},
                      {"weight", "number", "its part of the turn, against the other links' (1)"},
                      {"limit", "number", "the most degrees that it turns (180)"}}};

const Keys look_at_keys{"a look_at",
                        {{"chain", "![text|@]", "the joints that turn, from the root down", &link_keys},
                         {"socket", "text", "what is pointed (the last joint, facing as it does in the rest pose)"},
                         {"target", Goal::shape, "the point to look at", &Goal::keys},
                         {"aim", "expression", "or a rotator to look along"}},
                        {&Reaching::keys}};

LookAt::Link read_link(const Value& source, const Skeleton& skeleton) {
  if (source.is_scalar()) return {find_joint(source, skeleton), 1, 180};
  const Fields fields(source, link_keys);
  return {find_joint(fields["joint"], skeleton), fields.number("weight", 1, 0, 1e6),
          fields.number("limit", 180, 0, 180)};
}

class LookAtNode : public Reaching {
 public:
  explicit LookAtNode(NodeLoader& from) : Reaching(from) {
    const Fields& fields = from.fields;
    const Skeleton& skeleton = from.rig.skeleton;
    fields.exclusive("target", "aim");
    if (fields.find("target") == nullptr && fields.find("aim") == nullptr) {
      fields.map().fail("a look_at needs `target` or `aim`", "give a point to look at, or a rotator to look along");
    }
    goal_ = Goal(fields.find("aim") != nullptr ? "aim" : "target", from);
    double shares = 0;
    for (const Value& source : fields["chain"].one_or_more()) {
      const LookAt::Link link = read_link(source, skeleton);
      if (!turn_.links.empty()) check_link(source, link.joint, turn_.links.back().joint, skeleton);
      turn_.links.push_back(link);
      shares += link.share;
    }
    if (shares == 0) fields["chain"].fail("no joint of this chain can turn", "list a joint with a weight above 0");
    const int last = turn_.links.back().joint;
    turn_.socket = from.builder.graph().forward_socket(last);
    if (const Value* socket = fields.find("socket")) {
      turn_.socket = find_socket(*socket, from.builder.graph()).socket;
      if (turn_.socket.joint != last) check_link(*socket, turn_.socket.joint, last, skeleton);
    }
    turn_.target = goal_.anchor;
  }

  void describe(NodeDescription& out) const override {
    Reaching::describe(out);
    out.aims = true;
  }

 private:
  PoseRef bend(const Control& control, Recipe& recipe, const PoseRef& pose, double alpha) const override {
    return recipe.add_with(turn_, pose, ReachGoal{alpha, goal_.point(control)});
  }

  Goal goal_;
  LookAt turn_;
};

}  // namespace

extern const NodeType look_at_node{"look_at", &look_at_keys, load_node<LookAtNode>};

}  // namespace posebake
