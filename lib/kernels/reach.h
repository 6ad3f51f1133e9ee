#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rig/pose.h"

// The inputs of the kernels that turn a chain of joints toward a target.
namespace posebake {

// A point that a frame gives in model space, or, if `joint` is set, in that joint's frame of the incoming pose.
struct Anchor {
  int joint = -1;
};

// A point and a direction that a joint carries.
struct Socket {
  int joint = 0;
  Vec3 offset;  // metres along the joint's axes, whatever its scale
  Vec3 direction{0, 0, 1};

  Vec3 position_on(const ModelJoint& model) const { return model.position() + rotate(model.rotation, offset); }
  Vec3 direction_on(const ModelJoint& model) const { return rotate(model.rotation, direction); }
};

// Each link turns by its share until the socket points at the target. The miss is in degrees.
struct LookAtChain {
  struct Link {
    int joint;
    double share;
    double limit;  // degrees
  };

  std::vector<Link> links;  // from the root down; each is the socket's joint or above it
  Socket socket;
  Anchor target;
};

// The tip goes to the target, or as near as it can. The miss is in metres.
struct IkChain {
  enum class Solver { two_bone, fabrik };

  Solver solver = Solver::two_bone;
  std::vector<int> joints;  // from the root down to the tip; each is below the one before
  Anchor target;
  bool keep_tip_rotation = true;  // in model space

  // Of two bones: the middle joint bends toward it. Without one, that joint stays on the side where it is.
  std::optional<Anchor> pole;

  // Of FABRIK.
  int iterations = 64;
  double tolerance = 1e-4;  // metres
};

// What changes from frame to frame. The points are as the chain's anchors say.
struct ReachGoal {
  double weight;  // from 0, the incoming pose, to 1
  Vec3 target;
  Vec3 pole = {};
};

struct ReachFrame {
  ReachGoal goal;
  float* pose;      // is changed in place
  double miss = 0;  // is set if the batch `measures`
};

// Frames that are solved side by side, one in each lane.
struct ReachBatch {
  static constexpr size_t most_frames = 16;  // of any instruction set

  const PoseLayout& layout;
  std::span<const int32_t> parents;  // of each joint
  std::span<ReachFrame> frames;      // from one to Kernels::frames_at_once
  bool measures;
};

}  // namespace posebake
