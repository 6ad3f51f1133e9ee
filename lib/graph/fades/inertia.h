#pragma once

#include "graph/control.h"
#include "graph/fades/fade_style.h"

namespace posebake {

// Hides a cut in a node's pose. The pose before the cut coasts on at its last velocity, slowing down, and the new one
// fades in over that. So position and velocity are continuous, and the old pose's clips are no longer sampled.
class Inertia {
 public:
  // Does nothing if the node had no weight on the tick before. `step` is the root motion that coasts on.
  void start(Control& control, const FadeStyle& style, const Travel& step);
  void cancel() { style_ = nullptr; }

  // Before this tick's `start`.
  void advance(double dt);
  Travel blended(const Travel& step) const;

  // Every pose of the node passes through here, since any may turn out to be the last before a cut.
  PoseRef emit(Control& control, Recipe& recipe, const PoseRef& pose) {
    return control.graph().has_inertia ? remember(control, recipe, pose) : pose;
  }

  void report(NodeReport& report, std::string_view target) const;

 private:
  struct Output {
    int64_t tick = -3;
    PoseRef pose;
  };

  PoseRef remember(Control& control, Recipe& recipe, const PoseRef& pose);

  Output last_;
  Output before_last_;
  const FadeStyle* style_ = nullptr;  // while it runs
  double elapsed_ = 0;
  double tick_at_cut_ = 1;  // the node's own seconds in a tick, then and now
  double tick_now_ = 1;
  std::shared_ptr<const Rows> last_pose_;
  std::shared_ptr<const Rows> pose_before_;
  Travel step_;
};

}  // namespace posebake
