#pragma once

#include "graph/fades/crossfade.h"
#include "graph/fades/inertia.h"
#include "graph/playback/idle_children.h"

namespace posebake {

class Switch : public Node {
 public:
  explicit Switch(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;

  std::vector<const Node*> poses;
  Expression index;
  FadeStyle fade;
  Expression restarts;
  bool pauses;
  bool interruptible;

 private:
  struct State {
    Crossfade crossfade;
    Inertia inertia;
    IdleChildren idle;
    double locked_for = 0;    // seconds of a fade that cannot be interrupted
    bool holds_back = false;  // another pose
  };

  std::vector<int> busy_;
};

}  // namespace posebake
