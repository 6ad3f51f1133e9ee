#include "formats/bvh/poser.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <atomic>

namespace posebake {

BvhPoser::BvhPoser(const Export& what, bool top_slides)
    : what_(what),
      kernels_(*what.options.kernels),
      to_file_up_(what.options.up == UpAxis::z ? axis_angle({1, 0, 0}, 90) : Quat{}),
      joints_(what.skeleton.joints.size()) {
  find_rest();
  find_slides();
  if (top_slides) joints_[0].slides = true;
  for (int joint = what.skeleton.size() - 1; joint >= 0; --joint) {
    const int parent = what.skeleton.joints[joint].parent;
    joints_[joint].needs_position |= joints_[joint].slides;
    if (parent >= 0) joints_[parent].needs_position |= joints_[joint].needs_position;
  }
}

void BvhPoser::turn(int joint, const Strip<Transform>& local, JointRooms<BvhStrip>& scratch, BvhChannels& out) const {
  kernels_.turn_bvh_joint(local, joints_[joint].rest, to_file_up_, scratch.above(joint), scratch.of(joint),
                          out.rotation);
}

double BvhPoser::move(int joint, const Strip<Transform>& local, JointRooms<BvhStrip>& scratch, BvhChannels& out) const {
  return kernels_.move_bvh_joint(local, joints_[joint].offset, to_file_up_, scratch.above(joint), scratch.of(joint),
                                 out.translation);
}

void BvhPoser::find_rest() {
  std::vector<Transform> rest = what_.skeleton.rest_pose();
  for (Transform& transform : rest) transform.rotation = normalized(transform.rotation);
  const std::vector<ModelJoint> in_model = to_model_space(what_.skeleton, rest);
  JointRooms<BvhStrip> scratch(what_.skeleton);
  BvhChannels channels;
  for (int joint = 0; joint < what_.skeleton.size(); ++joint) {
    const Strip<Transform> local{rest[joint].translation, rest[joint].rotation, rest[joint].scale};
    joints_[joint].rest = in_model[joint].rotation;
    turn(joint, local, scratch, channels);
    move(joint, local, scratch, channels);
    joints_[joint].offset = channels.translation.at(0);
  }
}

void BvhPoser::find_slides() {
  constexpr size_t strips_at_least = 16;
  std::vector<std::atomic<bool>> strays(joints_.size());
  using Strips = tbb::blocked_range<int64_t>;
  tbb::parallel_for(Strips(0, strips_of(what_.recording.frames), strips_at_least), [&](const Strips& strips) {
    JointRooms<BvhStrip> scratch(what_.skeleton);
    Strip<Transform> local;
    BvhChannels channels;
    for (int64_t strip = strips.begin(); strip < strips.end(); ++strip) {
      for (int joint = 0; joint < what_.skeleton.size(); ++joint) {
        kernels_.read_joint(what_.recording.joints[joint], strip * strip_frames, local);
        turn(joint, local, scratch, channels);
        if (move(joint, local, scratch, channels) > still && !strays[joint]) strays[joint] = true;
      }
    }
  });
  for (size_t joint = 0; joint < joints_.size(); ++joint) joints_[joint].slides = strays[joint];
}

void BvhPoser::pose(int64_t first, JointRooms<BvhStrip>& scratch, std::span<BvhChannels> out) const {
  Strip<Transform> local;
  for (int joint = 0; joint < what_.skeleton.size(); ++joint) {
    kernels_.read_joint(what_.recording.joints[joint], first, local);
    turn(joint, local, scratch, out[joint]);
    if (joints_[joint].needs_position) move(joint, local, scratch, out[joint]);
  }
}

}  // namespace posebake
