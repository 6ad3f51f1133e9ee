#pragma once

#include "graph/nodes/blend_space/sample_player.h"
#include "graph/nodes/reference.h"

namespace posebake {

class AimOffset : public SamplePlayer {
 public:
  explicit AimOffset(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;

  const Node* base;
  Reference reference;
  Expression weight;

 private:
  bool pauses_;
  std::vector<ClipDifference> differences_;
  std::optional<AddToSomeInMesh> add_in_mesh_;
};

}  // namespace posebake
