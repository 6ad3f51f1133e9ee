#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "rig/skeleton.h"

// One joint over a few frames in a row, for kernels whose lanes hold frames.
namespace posebake {

constexpr int strip_frames = 32;

constexpr int64_t strips_of(int64_t frames) { return (frames + strip_frames - 1) / strip_frames; }

template <class Value>
struct Strip;

using StripRow = std::array<double, strip_frames>;

// A strip starts as the same value on every frame, and by default as the identity.
template <>
struct alignas(64) Strip<Vec3> {
  StripRow x, y, z;

  Strip(const Vec3& v = {}) {
    for (int frame = 0; frame < strip_frames; ++frame) set(frame, v);
  }
  Vec3 at(int frame) const { return {x[frame], y[frame], z[frame]}; }
  void set(int frame, const Vec3& v) { x[frame] = v.x, y[frame] = v.y, z[frame] = v.z; }
};

template <>
struct alignas(64) Strip<Quat> {
  StripRow x, y, z, w;

  Strip(const Quat& q = {}) {
    for (int frame = 0; frame < strip_frames; ++frame) set(frame, q);
  }
  Quat at(int frame) const { return {x[frame], y[frame], z[frame], w[frame]}; }
  void set(int frame, const Quat& q) { x[frame] = q.x, y[frame] = q.y, z[frame] = q.z, w[frame] = q.w; }
};

template <>
struct Strip<Transform> {
  Strip<Vec3> translation;
  Strip<Quat> rotation;
  Strip<Vec3> scale{Vec3{1, 1, 1}};
};

template <>
struct Strip<Affine> {
  Strip<Vec3> x{Vec3{1, 0, 0}}, y{Vec3{0, 1, 0}}, z{Vec3{0, 0, 1}};
  Strip<Vec3> origin;
};

// Room for each joint's `Placed` on a walk through a skeleton in its order. A joint gives its room up after its last
// child, so a few are enough and they stay in the nearest cache.
template <class Placed>
class JointRooms {
 public:
  explicit JointRooms(const Skeleton& skeleton) : skeleton_(&skeleton), room_of_(skeleton.joints.size()) {
    std::vector<int> last_child(room_of_.size(), -1), vacant;
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      if (const int parent = skeleton.joints[joint].parent; parent >= 0) last_child[parent] = joint;
    }
    int count = 1;  // the first stays as it is made, for the parent of the top joints
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      if (vacant.empty()) vacant.push_back(count++);
      room_of_[joint] = vacant.back();
      if (last_child[joint] >= 0) vacant.pop_back();
      const int parent = skeleton.joints[joint].parent;
      if (parent >= 0 && last_child[parent] == joint) vacant.push_back(room_of_[parent]);
    }
    rooms_.resize(count);
  }

  Placed& of(int joint) { return rooms_[room_of_[joint]]; }
  const Placed& above(int joint) const {
    const int parent = skeleton_->joints[joint].parent;
    return rooms_[parent < 0 ? 0 : room_of_[parent]];
  }

 private:
  const Skeleton* skeleton_;
  std::vector<int> room_of_;
  std::vector<Placed> rooms_;
};

}  // namespace posebake
