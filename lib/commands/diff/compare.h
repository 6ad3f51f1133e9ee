#pragma once

#include "commands/diff/align.h"
#include "commands/diff/tolerance.h"

namespace posebake {

struct CompareOptions {
  Tolerance tolerance;

  // Frame rates may differ, and joints match without their namespaces.
  bool across_formats = false;

  // Joints, frames, curves and events that only one side has are listed, but are no difference.
  bool shared_only = false;
};

// Both ends are included.
struct FrameSpan {
  int64_t first = 0;
  int64_t last = 0;

  bool operator==(const FrameSpan&) const = default;
};

// Joints are numbered as in the first side's skeleton throughout.
struct FrameDifference {
  bool differs = false;  // by more than the tolerance
  int joint = -1;        // the worst one; -1 if the poses are the same
  JointError error;      // the largest of each kind, over all joints
};

// The largest error of one kind.
struct Peak {
  double error = 0;
  int64_t frame = 0;
  int joint = -1;
};

// The joint that is furthest off among those over their tolerance, on one frame.
struct Excess {
  int64_t frame;
  int joint;
  JointError error, limit;
};

struct CurveDifference {
  std::string name;
  int64_t first_frame;
  int64_t worst_frame;
  double error;
};

// What the other side lacks.
struct OneSided {
  std::vector<std::string> joints;
  std::vector<FrameSpan> frames;
  std::vector<std::string> curves;
  std::vector<RecordedEvent> events;  // with the run's frame numbers

  bool empty() const { return joints.empty() && frames.empty() && curves.empty() && events.empty(); }
};

// Two animations, and all that differs between them.
struct Comparison : AlignedPair {
  CompareOptions options;
  std::vector<int> partners;  // for each joint of the first side, the second's or -1

  // For each of them too, what turns its partner's axes into its own. Empty unless one side has none of its own.
  std::vector<Quat> axes;

  int64_t first_frame = 0;              // of those that both sides have
  std::vector<FrameDifference> frames;  // from there on
  std::vector<FrameSpan> ranges;        // in which the poses differ
  int origin = -1;                      // the joint where the difference starts, on the first of those frames
  Peak position, rotation, scale;       // whether or not within the tolerance
  std::optional<Excess> excess;         // on the first of those frames, if a tolerance was given

  std::vector<CurveDifference> curves;
  std::vector<std::string> reparented;
  std::array<OneSided, 2> only;

  bool same() const;

  // Whether the scales differ by more than the rounding that comes with other differences.
  bool scales_differ() const { return scale.error > (position.joint < 0 && rotation.joint < 0 ? 0 : 1e-5); }

  // Of a pose, a curve or an event, or the first that one side lacks.
  std::optional<int64_t> first_differing_frame() const;

  // For a frame that both sides have. A joint with no partner has no error.
  std::vector<JointError> joint_errors(int64_t frame) const;
  int worst_joint(int64_t frame, double JointError::*kind) const;

  const std::string& joint_name(int joint) const { return sides[0].skeleton.joints[joint].name; }
};

Comparison compare(AlignedPair pair, CompareOptions options = {});

// For each side, its events that the other does not have within `slack` frames.
std::array<std::vector<RecordedEvent>, 2> unmatched_events(std::array<std::vector<RecordedEvent>, 2> events,
                                                           int64_t slack);

}  // namespace posebake
