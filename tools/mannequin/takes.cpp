#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "motions.h"

namespace posebake::mannequin {
namespace {

// Rounding noise about zero would make a still channel move.
void append_sample(Samples& samples, std::initializer_list<double> parts) {
  for (const double part : parts) samples.values.push_back(std::abs(part) < 1e-9 ? 0 : static_cast<float>(part));
}

void fold_if_still(Samples& samples) {
  std::vector<float>& values = samples.values;
  if (std::equal(values.begin() + samples.width, values.end(), values.begin())) values.resize(samples.width);
}

Recording record(const Skeleton& skeleton, const Motion& motion) {
  Recording take{motion.name, {motion.frame_rate, 1}, {motion.frame_rate, 1}};
  take.frames = std::lround(motion.duration * motion.frame_rate) + 1;
  take.joints.resize(skeleton.joints.size());
  std::vector<Transform> before = skeleton.rest_pose();
  for (int64_t frame = 0; frame < take.frames; ++frame) {
    std::vector<Transform> pose;
    try {
      pose = solve(skeleton, motion.at(take.frame_rate.time_of(frame)));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}, frame {}: {}", motion.name, frame, error.what()));
    }
    for (size_t joint = 0; joint < pose.size(); ++joint) {
      auto& [t, q, s] = pose[joint];
      q = beside(q, before[joint].rotation);
      append_sample(take.joints[joint].translation, {t.x, t.y, t.z});
      append_sample(take.joints[joint].rotation, {q.x, q.y, q.z, q.w});
      append_sample(take.joints[joint].scale, {s.x, s.y, s.z});
    }
    before = std::move(pose);
  }
  for (JointSamples& joint : take.joints) {
    for (Samples* samples : {&joint.translation, &joint.rotation, &joint.scale}) fold_if_still(*samples);
  }
  return take;
}

}  // namespace

std::vector<Recording> record_takes(const Skeleton& skeleton) {
  std::vector<Motion> motions = actions();
  const std::vector<Motion> travelling = gaits();
  motions.insert(motions.begin() + 1, travelling.begin(), travelling.end());  // viewers play the first take: idle
  std::vector<Recording> takes;
  takes.reserve(motions.size());
  for (const Motion& motion : motions) takes.push_back(record(skeleton, motion));
  return takes;
}

}  // namespace posebake::mannequin
