#pragma once

#include "graph/graph.h"

namespace posebake {

using LocalPose = std::vector<Transform>;

// What the rest pose's shape tells about a skeleton. No name is read.
class Anatomy {
 public:
  explicit Anatomy(const Rig& of);

  LocalPose pose_of(const GraphClip& clip, double time) const;

  // A clip at even steps from its start to its end, or once if it never moves.
  std::vector<LocalPose> poses_of(const GraphClip& clip, int steps = 8) const;

  // Metres between a joint's places in its parent, in two poses.
  double shift(const LocalPose& a, const LocalPose& b, int joint) const {
    return length(a[joint].translation - b[joint].translation) * units[joint];
  }

  const std::string& name(int joint) const { return rig.skeleton.joints[joint].name; }
  int joints() const { return rig.skeleton.size(); }

  const Rig& rig;
  std::vector<ModelJoint> rest;
  double size = 1;            // metres along its longest side
  std::vector<double> units;  // metres in one unit of each joint's translation
  std::vector<int> feet;      // joints near the ground that hang from a higher one: ankles and toes
  std::vector<int> legs;      // those and all above them
  std::vector<double> soles;  // for each joint of `feet`, its height when it stands on the ground

 private:
  void find_feet(double ground, double height);
  void find_soles();

  mutable PosePass pass_;
  mutable Rows sampled_;
};

// The joint for which a measure is greatest.
struct Farthest {
  int joint = -1;
  double amount = 0;

  void consider(int other, double its_amount) {
    if (its_amount > amount) *this = {other, its_amount};
  }
};

// As a part of the larger one.
double scale_change(const Vec3& a, const Vec3& b);

}  // namespace posebake
