#pragma once

#include "graph/graph.h"
#include "rig/anatomy.h"
#include "rig/pose_change.h"

namespace posebake {

// A rig's anatomy, with its clips' poses at hand.
class Body : public Anatomy {
 public:
  explicit Body(const Rig& of);

  LocalPose pose_of(const GraphClip& clip, double time) const;

  // A clip at even steps from its start to its end, or once if it never moves.
  std::vector<LocalPose> poses_of(const GraphClip& clip, int steps = 8) const;

  const Rig& rig;

 private:
  mutable PosePass pass_;
  mutable Rows sampled_;
};

}  // namespace posebake
