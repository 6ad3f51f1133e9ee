#pragma once

#include "graph/nodes/reference.h"

namespace posebake {

class Additive : public Node {
 public:
  explicit Additive(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;

  const Node* base;  // none for `identity`
  const Node* pose;
  Reference reference;
  Expression weight;
  bool pauses;

 private:
  Rows identity_;  // in place of the base
};

}  // namespace posebake
