#pragma once

#include "graph/control.h"
#include "graph/nodes/reference.h"

namespace posebake {

// A point that a chain reaches for: an expression, or a place on a joint of the incoming pose.
struct Goal {
  static constexpr const char* shape = "expression|@";
  static const Keys keys;

  Goal() = default;
  Goal(const char* key, NodeLoader& from);

  // In model space, or in the anchor's frame.
  Vec3 point(const Control& control) const;

  Anchor anchor;
  Vec3 offset;
  std::optional<Expression> expression;
  bool in_world = true;
};

const GraphSocket& find_socket(const Value& name, const Graph& graph);

// From the world to the space of the pose, which the actor and the root motion carry.
inline Placement world_to_model(const Control& control) {
  return (control.actor() * control.root().placement()).inverted();
}

// What the nodes that bend a chain toward a goal share.
class Reaching : public Node {
 public:
  static const Keys keys;

  explicit Reaching(NodeLoader& from) : base(from.pose("base")), weight(from.number("weight", 1)) {
    readings = {"alpha", "miss"};
  }

  Advance advance(Control& control, const Visit& visit) const override { return control.advance(*base, visit); }
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;

  const Node* base;
  Expression weight;

 protected:
  virtual PoseRef bend(const Control& control, Recipe& recipe, const PoseRef& pose, double alpha) const = 0;

  // Refuses a joint that is not below the one before it.
  static void check_link(const Value& name, int joint, int above, const Skeleton& skeleton);
};

}  // namespace posebake
