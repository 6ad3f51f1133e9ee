#pragma once

#include "kernels/strip.h"
#include "math/euler.h"
#include "rig/recording.h"

// The arithmetic of writing a recording to a file, in doubles, compiled once for each instruction set. Lanes hold
// frames. Each kernel gives the bits of the code for one frame that its comment names.
namespace posebake {

// A joint in model space: as `ModelJoint`, and as a BVH file has it.
struct BvhStrip {
  Strip<Affine> matrix;
  Strip<Quat> rotation;
  Strip<Vec3> scale{Vec3{1, 1, 1}};

  // In the file's axes.
  Strip<Vec3> position;
  Strip<Quat> turn;  // from the rest pose
};

// A joint in model space, as it was baked and as it is played from the keys that were kept.
struct ComparedStrip {
  Strip<Affine> exact;
  Strip<Affine> played;
};

// A channel's unit rotations on all its frames, and at least a strip of padding.
struct RotationTrack {
  std::vector<double> x, y, z, w;

  Quat at(int64_t frame) const { return {x[frame], y[frame], z[frame], w[frame]}; }
};

// Rotations that a player interpolates as angles. The joint's rotation is `to_local * from_euler(angles, order)`.
struct EulerChannel {
  const Samples* angles;
  EulerOrder order;
  Quat to_local;
};

// Two keys. What a player shows on the frames between them may put a point at distance 1 no further off than `allowed`.
struct KeySpan {
  int64_t from;
  int64_t to;
  double allowed;
};

enum class Fit { yes, no, too_close_to_tell };

// For each axis that might turn first and each that might turn last, the largest sine of the middle angle.
using Steepness = std::array<std::array<double, 3>, 3>;

inline int64_t sample_count(const Samples& samples) { return std::ssize(samples.values) / samples.width; }

struct ExportKernels {
  // The strip from frame `first`; past the end the last frame is repeated. Rotations are `normalized`, after they are
  // turned by `turn` unless that is null.
  void (*read_vectors)(const Samples&, int64_t first, Strip<Vec3>& out);
  void (*read_rotations)(const Samples&, int64_t first, const Quat* turn, Strip<Quat>& out);

  // `to_euler_near`, each frame near the one before. `before` is for the first, and becomes the last.
  void (*follow_angles)(const Strip<Quat>&, const EulerOrder&, Vec3& before, Strip<Vec3>& angles);
  void (*rotations_of_angles)(const Strip<Vec3>& angles, const EulerChannel&, Strip<Quat>& out);
  void (*raise_steepness)(const Strip<Quat>&, Steepness&);

  // These two halves of `ModelJoint::child` also give the joint's BVH rotation and translation in its parent. `rest` is
  // its model-space rotation at rest. Moving reads the parent's `turn`, and returns the furthest that the translation
  // is from `offset`.
  void (*turn_bvh_joint)(const Strip<Transform>& local, const Quat& rest, const Quat& to_file_up,
                         const BvhStrip& parent, BvhStrip& joint, Strip<Quat>& rotation);
  double (*move_bvh_joint)(const Strip<Transform>& local, const Vec3& offset, const Quat& to_file_up,
                           const BvhStrip& parent, BvhStrip& joint, Strip<Vec3>& translation);

  // Places a joint both ways. Returns the largest squared distance between the two, at the joint and at the points
  // `skin` along its axes.
  double (*compare_joint)(const Strip<Transform>& exact, const Strip<Transform>& played, double skin,
                          const ComparedStrip& parent, ComparedStrip& joint);

  // The keys must be no more than 120 degrees apart. A slerp is judged by bounds, and never wrongly.
  Fit (*slerp_fits)(const RotationTrack&, const KeySpan&);
  bool (*angles_fit)(const RotationTrack&, const KeySpan&, const EulerChannel&);

  void read_joint(const JointSamples& samples, int64_t first, Strip<Transform>& out) const {
    read_vectors(samples.translation, first, out.translation);
    read_rotations(samples.rotation, first, nullptr, out.rotation);
    read_vectors(samples.scale, first, out.scale);
  }
};

// Those of the first of `available_kernels`.
const ExportKernels& best_export_kernels();

}  // namespace posebake
