#pragma once

#include "graph/nodes/reference.h"

namespace posebake {

class Layered : public Node {
 public:
  struct Layer {
    std::string label;  // its index
    Place place;
    const Node* pose;
    Expression weight;
    BlendLayer blend;  // has each joint's share
    bool pauses;
  };

  explicit Layered(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;

  const Node* base;
  std::vector<Layer> layers;
};

}  // namespace posebake
