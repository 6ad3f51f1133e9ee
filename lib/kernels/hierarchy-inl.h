// Rotations down the joint tree. A child needs its parent first, so here a vector holds one quaternion, and lists of
// them are transposed to and from the poses' rows. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_HIERARCHY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_HIERARCHY_INL_H
#undef POSEBAKE_KERNELS_HIERARCHY_INL_H
#else
#define POSEBAKE_KERNELS_HIERARCHY_INL_H
#endif

#include <cstring>

#include "kernels/rotations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// One of the three lists in the scratch: four floats a joint, and the identity at index -1 for the top joints' parent.
HWY_INLINE float* quaternion_list(const PoseLayout& layout, float* scratch, int index) {
  float* list = scratch + index * (layout.first_group() + lanes) + lanes;
  list[-4] = list[-3] = list[-2] = 0;
  list[-1] = 1;
  return list;
}

HWY_INLINE Rotations load_listed(const float* list, int joint) {
  Floats x, y, z, w;
  hn::LoadInterleaved4(tag, list + 4 * joint, x, y, z, w);
  return {x, y, z, w};
}

HWY_INLINE void store_listed(const Rotations& q, float* list, int joint) {
  hn::StoreInterleaved4(q.x, q.y, q.z, q.w, tag, list + 4 * joint);
}

// out = parent * local. Both forms multiply and add in the same order.
HWY_INLINE void accumulate_one(const float* parent, const float* local, float* out) {
  const float x = local[0], y = local[lanes], z = local[2 * lanes], w = local[3 * lanes];
#if HWY_TARGET == HWY_SCALAR
  const float px = parent[0], py = parent[1], pz = parent[2], pw = parent[3];
  out[0] = (px * w + pw * x) + (pz * -y + py * z);
  out[1] = (py * w + pz * x) + (pw * y + px * -z);
  out[2] = (pz * w + py * -x) + (px * y + pw * z);
  out[3] = (pw * w + px * -x) + (py * -y + pz * -z);
#else
  const hn::FixedTag<float, 4> four;
  alignas(16) static constexpr float signs[3][4] = {{0, 0, -0.0F, -0.0F}, {-0.0F, 0, 0, -0.0F}, {0, -0.0F, 0, -0.0F}};
  const auto p = hn::Load(four, parent);
  const auto by_x = hn::Shuffle0123(p) * hn::Xor(hn::Set(four, x), hn::Load(four, signs[0]));
  const auto by_y = hn::Shuffle1032(p) * hn::Xor(hn::Set(four, y), hn::Load(four, signs[1]));
  const auto by_z = hn::Shuffle2301(p) * hn::Xor(hn::Set(four, z), hn::Load(four, signs[2]));
  hn::Store((p * hn::Set(four, w) + by_x) + (by_y + by_z), four, out);
#endif
}

HWY_INLINE void accumulate(const Hierarchy& tree, const float* pose, float* list) {
  for (const int32_t joint : tree.joints) {
    const auto index = static_cast<uint32_t>(joint);
    accumulate_one(list + 4 * tree.parents[index], pose + index / lanes * rotation_floats + index % lanes,
                   list + 4 * index);
  }
}

HWY_INLINE void list_parents(const Hierarchy& tree, const float* list, float* parents) {
  for (const int32_t joint : tree.joints) {
    std::memcpy(parents + 4 * joint, list + 4 * tree.parents[joint], 4 * sizeof(float));
  }
}

// Lanes past the last joint hold the identity in every output.
HWY_INLINE Choice real_joints(const PoseLayout& layout, int joint) {
  return hn::Iota(tag, static_cast<float>(joint)) < all(static_cast<float>(layout.joints));
}

inline void to_mesh(const PoseLayout& layout, const Hierarchy& tree, const float* pose, float* scratch, float* out) {
  float* mesh = quaternion_list(layout, scratch, 0);
  accumulate(tree, pose, mesh);
  for (int joint = 0; joint < layout.blocks * lanes; joint += width) {
    store_rotations(choose(real_joints(layout, joint), load_listed(mesh, joint), no_rotations()),
                    out + PoseLayout::rotation(joint));
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
