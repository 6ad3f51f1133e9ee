#include <fmt/core.h>

#include "graph/load/joints.h"
#include "graph/nodes/reach/goal.h"

namespace posebake {
namespace {

const Keys ik_keys{"an IK node",
                   {{"chain", "![text]", "joints from the root down to the one that reaches"},
                    {"target", "!expression|@", "the point to reach", &Goal::keys},
                    {"keep_tip_rotation", "bool", "whether the last joint faces as it did, in model space (true)"}},
                   {&Reaching::keys}};

const Keys two_bone_keys{
    "a two_bone_ik",
    {{"pole", Goal::shape, "a point that the middle joint bends toward (where it is)", &Goal::keys}},
    {&ik_keys}};

const Keys fabrik_keys{"a fabrik",
                       {{"iterations", "integer", "the most sweeps along the chain (64)"},
                        {"tolerance", "number", "metres from the target at which it stops (0.0001)"}},
                       {&ik_keys}};

class Ik : public Reaching {
 public:
  explicit Ik(NodeLoader& from) : Reaching(from), goal_("target", from) {
    const Skeleton& skeleton = from.rig.skeleton;
    const Value& chain = from.fields["chain"];
    std::vector<int>& joints = solver_.joints;
    const auto resting = [&](int joint) { return from.rig.in_model_space(from.rig.rest.data(), joint).position(); };
    for (const Value& link : chain.items()) {
      const int joint = find_joint(link, skeleton);
      if (!joints.empty()) check_link(link, joint, joints.back(), skeleton);
      if (!joints.empty() && length(resting(joint) - resting(joints.back())) < 1e-7) {
        link.fail(fmt::format("the chain is broken: the bone that ends at \"{}\" has no length", link.text()),
                  "leave that joint out of the chain");
      }
      joints.push_back(joint);
    }
    if (joints.size() < 2) chain.fail("a chain needs at least two joints", "list them from the root down");
    const int anchor = goal_.anchor.joint;
    if (anchor >= 0 && is_below(skeleton, anchor, joints[0])) {
      from.fields["target"].fail(
          fmt::format("the target is on \"{}\", which this chain moves", skeleton.joints[anchor].name),
          "choose a joint outside the chain's branch");
    }
    solver_.target = goal_.anchor;
    solver_.keep_tip_rotation = from.fields.flag("keep_tip_rotation", true);
  }

 protected:
  PoseRef bend(const Control& control, Recipe& recipe, const PoseRef& pose, double alpha) const override {
    return recipe.add_with(solver_, pose,
                           ReachGoal{alpha, goal_.point(control), pole_ ? pole_->point(control) : Vec3{}});
  }

  Goal goal_;
  std::optional<Goal> pole_;
  ReachChain solver_;
};

struct TwoBoneNode : Ik {
  explicit TwoBoneNode(NodeLoader& from) : Ik(from) {
    if (solver_.joints.size() != 3) {
      from.fields["chain"].fail(fmt::format("two bones are three joints, but this chain has {}", solver_.joints.size()),
                                "list shoulder, elbow and wrist, or hip, knee and ankle; `fabrik` takes any number");
    }
    if (from.fields.find("pole") != nullptr) solver_.pole = pole_.emplace("pole", from).anchor;
  }
};

struct FabrikNode : Ik {
  explicit FabrikNode(NodeLoader& from) : Ik(from) {
    solver_.solver = IkChain::Solver::fabrik;
    if (const Value* iterations = from.fields.find("iterations")) solver_.iterations = iterations->integer(1, 10'000);
    solver_.tolerance = from.fields.number("tolerance", solver_.tolerance, 0);
  }
};

}  // namespace

extern const NodeType two_bone_ik_node{"two_bone_ik", &two_bone_keys, load_node<TwoBoneNode>};
extern const NodeType fabrik_node{"fabrik", &fabrik_keys, load_node<FabrikNode>};

}  // namespace posebake
