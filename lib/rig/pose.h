#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include "rig/skeleton.h"

namespace posebake {

// Joints are stored sixteen to a block whatever the processor's vector width, so that a pose has the same bytes
// everywhere. Spare lanes hold the identity.
constexpr int lanes = 16;
constexpr int rotation_floats = 4 * lanes;  // a block's x, y, z and w rows
constexpr int group_floats = 3 * lanes;     // a block's translations or scales, or 48 curves

// Where each channel lies among a pose's floats: all rotation blocks, then the groups that blend linearly
// (translations, scales, curves). A difference of two poses has further groups that mark the joints it turns.
//
// Joints take their lanes in order of depth. A body then shares the first blocks, and the fingers and face, which most
// clips hold still, have blocks of their own.
struct PoseLayout {
  int joints = 0;
  int curves = 0;
  int blocks = 0;
  int groups = 0;
  int mark_groups = 0;
  std::vector<int32_t> lane_of;  // each joint; a parent's lane is before its children's

  // The kernels neither read nor write a pose's groups from this one on.
  int active_groups = 0;

  PoseLayout() = default;
  explicit PoseLayout(const Skeleton& skeleton);

  int first_group() const { return blocks * rotation_floats; }
  int pose_floats() const { return first_group() + groups * group_floats; }
  int active_floats() const { return first_group() + active_groups * group_floats; }
  int stride() const { return pose_floats() + mark_groups * group_floats; }

  // Of the x component; the others follow `lanes` apart.
  static int lane_rotation(int lane) { return lane / lanes * rotation_floats + lane % lanes; }
  int lane_translation(int lane) const { return first_group() + lane / lanes * group_floats + lane % lanes; }
  int lane_scale(int lane) const { return lane_translation(lane) + blocks * group_floats; }
  int lane_mark(int lane) const { return pose_floats() + lane; }

  int rotation(int joint) const { return lane_rotation(lane_of[joint]); }
  int translation(int joint) const { return lane_translation(lane_of[joint]); }
  int scale(int joint) const { return lane_scale(lane_of[joint]); }
  int mark(int joint) const { return lane_mark(lane_of[joint]); }
  int curve(int index) const { return first_group() + 2 * blocks * group_floats + index; }

  // A unit is a rotation block or a group, counting blocks first.
  int unit_of(int offset) const {
    return offset < first_group() ? offset / rotation_floats : blocks + (offset - first_group()) / group_floats;
  }
  int unit_start(int unit) const {
    return unit < blocks ? unit * rotation_floats : first_group() + (unit - blocks) * group_floats;
  }
  int unit_floats(int unit) const { return unit < blocks ? rotation_floats : group_floats; }

  Transform get(const float* pose, int joint) const;
  void set(float* pose, int joint, const Transform& transform) const;
  std::vector<Transform> transforms(const float* pose) const;
};

inline Vec3 load_vector(const float* x) { return {x[0], x[lanes], x[2 * lanes]}; }
inline Quat load_rotation(const float* x) { return {x[0], x[lanes], x[2 * lanes], x[3 * lanes]}; }

inline void store_vector(float* x, const Vec3& v) {
  for (int axis = 0; axis < 3; ++axis) x[axis * lanes] = static_cast<float>(v[axis]);
}

inline void store_rotation(float* x, const Quat& q) {
  store_vector(x, q.axis_part());
  x[3 * lanes] = static_cast<float>(q.w);
}

template <class T>
struct RowAligned {
  using value_type = T;
  static constexpr std::align_val_t alignment{lanes * sizeof(float)};

  RowAligned() = default;
  template <class Other>
  explicit RowAligned(const RowAligned<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* block, size_t /*count*/) { ::operator delete(block, alignment); }
  bool operator==(const RowAligned&) const = default;
};

// Floats that vector code can load whole rows from.
using Rows = std::vector<float, RowAligned<float>>;

// No rotation, no translation, scale 1 and curves at 0.
Rows identity_pose(const PoseLayout& layout);
Rows rest_pose(const PoseLayout& layout, const Skeleton& skeleton);

}  // namespace posebake
