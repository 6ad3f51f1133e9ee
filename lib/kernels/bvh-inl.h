// From a joint's local transforms to its channels in a BVH file. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_BVH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_BVH_INL_H
#undef POSEBAKE_KERNELS_BVH_INL_H
#else
#define POSEBAKE_KERNELS_BVH_INL_H
#endif

#include "kernels/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// Under a mirrored parent a turn is seen in the mirror.
inline Quats seen_under(const Vec3s& scale, const Quats& q) {
  const Vec3s flip{choose(scale.x < 0, -1, 1), choose(scale.y < 0, -1, 1), choose(scale.z < 0, -1, 1)};
  return {q.x * flip.y * flip.z, q.y * flip.x * flip.z, q.z * flip.x * flip.y, q.w};
}

POSEBAKE_FLATTEN inline void turn_bvh_joint(const Strip<Transform>& local, const Quat& rest, const Quat& to_file_up,
                                            const BvhStrip& parent, BvhStrip& joint, Strip<Quat>& rotation) {
  const Quats from_rest = inverse(in_each_lane(rest)), up = in_each_lane(to_file_up);
  for (int at = 0; at < strip_frames; at += double_lanes) {
    const Vec3s scale_above = frames_of(parent.scale, at);
    store_frames(scaled(scale_above, frames_of(local.scale, at)), joint.scale, at);
    const Quats in_model = frames_of(parent.rotation, at) * seen_under(scale_above, frames_of(local.rotation, at));
    store_frames(in_model, joint.rotation, at);
    const Quats turn = up * (in_model * from_rest) * inverse(up);
    store_frames(turn, joint.turn, at);
    store_frames(inverse(frames_of(parent.turn, at)) * turn, rotation, at);
  }
}

POSEBAKE_FLATTEN inline double move_bvh_joint(const Strip<Transform>& local, const Vec3& offset, const Quat& to_file_up,
                                              const BvhStrip& parent, BvhStrip& joint, Strip<Vec3>& translation) {
  Doubles furthest = 0;  // squared; a root keeps the order
  for (int at = 0; at < strip_frames; at += double_lanes) {
    const Affines matrix = frames_of(parent.matrix, at) * to_affine(frames_of(local, at));
    store_frames(matrix, joint.matrix, at);
    const Vec3s position = rotate(in_each_lane(to_file_up), matrix.origin);
    store_frames(position, joint.position, at);
    const Vec3s in_parent = rotate(inverse(frames_of(parent.turn, at)), position - frames_of(parent.position, at));
    store_frames(in_parent, translation, at);
    const Vec3s stray = in_parent - in_each_lane(offset);
    furthest = max(furthest, dot(stray, stray));
  }
  return std::sqrt(largest_lane(furthest));
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
