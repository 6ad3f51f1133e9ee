#include "commands/check/body.h"

#include <algorithm>

namespace posebake {

Body::Body(const Rig& of)
    : Anatomy(of.skeleton), rig(of), pass_(of, available_kernels().front()), sampled_(of.layout.stride()) {}

LocalPose Body::pose_of(const GraphClip& clip, double time) const {
  const Recipe nothing_more;
  pass_.evaluate(nothing_more, PoseRef::of(*clip.keys, std::clamp(time, 0.0, clip.duration)), sampled_.data());
  return rig.layout.transforms(sampled_.data());
}

std::vector<LocalPose> Body::poses_of(const GraphClip& clip, int steps) const {
  std::vector<LocalPose> poses{pose_of(clip, 0)};
  for (int step = 1; step <= steps && clip.keys->moves(); ++step)
    poses.push_back(pose_of(clip, clip.duration * step / steps));
  return poses;
}

}  // namespace posebake
