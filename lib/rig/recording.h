#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"
#include "rig/skeleton.h"

namespace posebake {

// The version of the arithmetic. A release that changes a bit of any pose raises it.
constexpr int hash_version = 1;

// One channel over all frames of a recording. A channel that never changes stores a single sample.
struct Samples {
  int width = 0;
  std::vector<float> values;

  bool constant() const { return values.size() == static_cast<size_t>(width); }
  const float* at(int64_t frame) const { return values.data() + (constant() ? 0 : frame * width); }
};

struct JointSamples {
  Samples translation{3};
  Samples rotation{4};  // keeps its sign from frame to frame
  Samples scale{3};

  Transform at(int64_t frame) const {
    const float *t = translation.at(frame), *q = rotation.at(frame), *s = scale.at(frame);
    return {{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}};
  }
};

struct RecordedEvent {
  int64_t frame = 0;  // counted from the recording's first sample
  std::string type;
  std::string node;
  std::string name;

  bool operator==(const RecordedEvent&) const = default;
};

// A baked animation in memory: local poses on every frame, channel by channel, in a Skeleton's order.
struct Recording {
  std::string name = "baked";
  FrameRate frame_rate;
  FrameRate tick_rate;
  int64_t first_frame = 0;  // the run's number for the first sample, when only a part of the run was kept
  int64_t frames = 0;
  std::vector<JointSamples> joints;
  std::vector<Samples> curves;
  std::vector<RecordedEvent> events;

  std::vector<Transform> pose_at(int64_t frame) const {
    std::vector<Transform> pose(joints.size());
    for (size_t i = 0; i < joints.size(); ++i) pose[i] = joints[i].at(frame);
    return pose;
  }
};

}  // namespace posebake
