#pragma once

#include "graph/playback/graph_clip.h"
#include "recipe/pose_pass.h"

// The work on poses in which Unity's layers differ from ours.
namespace posebake::unity {

// Takes the channels that one clip has keys for from its second input, and all others from its first.
class KeyedChannels : public Operation {
 public:
  KeyedChannels(const Rig& rig, const GraphClip& clip);

  // Laid out as a pose, with 1 for each float that is keyed.
  const Rows& keyed() const { return keyed_; }

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;

 private:
  const GraphClip& clip_;
  Rows keyed_;
};

// Its input less the first pose of a clip, in each joint's own axes.
class JointDifference : public Operation {
 public:
  explicit JointDifference(const GraphClip& reference);

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;

 private:
  const GraphClip& reference_;
};

// Adds such a difference, its second input, to its first, by its one number times fixed shares.
class AddLayer : public Operation {
 public:
  AddLayer(const Rig& rig, const Rows& shares);

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override;
  JointOrigin origin_of(int joint, const Rig& rig, Inputs inputs, Numbers numbers) const override;

 private:
  Rows lane_shares_;
};

}  // namespace posebake::unity
