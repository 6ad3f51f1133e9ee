// Blends with a weight for each joint. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_LAYER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_LAYER_INL_H
#undef POSEBAKE_KERNELS_LAYER_INL_H
#else
#define POSEBAKE_KERNELS_LAYER_INL_H
#endif

#include "kernels/hierarchy-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

HWY_INLINE void layer_row(const float* base, const float* pose, Floats share, float* out) {
  const Floats over = load(pose);
  const Floats under = load(base);
  store(hn::IfThenElse(share == all(0), under, hn::IfThenElse(share == all(1), over, toward(under, over, share))), out);
}

HWY_INLINE void copy_joints(const PoseLayout& layout, const float* from, int joint, float* out) {
  store_rotations(load_rotations(from + PoseLayout::rotation(joint)), out + PoseLayout::rotation(joint));
  for (const int first : {layout.translation(joint), layout.scale(joint)}) {
    for (int i = first; i < first + group_floats; i += lanes) store(load(from + i), out + i);
  }
}

inline void layer(const PoseLayout& layout, const float* base, const float* pose, const float* shares, float weight,
                  float* out) {
  const int joint_lanes = layout.blocks * lanes;
  for (int joint = 0; joint < joint_lanes; joint += width) {
    const int at = PoseLayout::rotation(joint);
    const Floats share = load(shares + joint) * all(weight);
    if (const bool all_over = hn::AllTrue(tag, share == all(1)); all_over || hn::AllTrue(tag, share == all(0))) {
      copy_joints(layout, all_over ? pose : base, joint, out);
      continue;
    }
    const Rotations under = load_rotations(base + at), over = load_rotations(pose + at);
    const Choice whole = hn::Or(share == all(1), equal(under, over)), none = share == all(0);
    const Rotations mixed = hn::AllTrue(tag, hn::Or(whole, none)) ? over : blend(under, over, share);
    store_rotations(choose(none, under, choose(whole, over, mixed)), out + at);
    for (const int first : {layout.translation(joint), layout.scale(joint)}) {
      for (int i = first; i < first + group_floats; i += lanes) layer_row(base + i, pose + i, share, out + i);
    }
  }
  const int curves = layout.curve(0), end = layout.pose_floats();
  for (int i = curves; i < end; i += width) {
    layer_row(base + i, pose + i, load(shares + joint_lanes + i - curves) * all(weight), out + i);
  }
}

// A joint that, like its parent, is all base or all layer has the same local rotation in either space. The others are
// done again in mesh space; `tree` need only list them and their ancestors.
inline void layer_in_mesh(const PoseLayout& layout, const Hierarchy& tree, const float* base, const float* pose,
                          const float* shares, float weight, float* scratch, float* out) {
  float* mesh = quaternion_list(layout, scratch, 0);
  float* over = quaternion_list(layout, scratch, 1);
  float* parents = quaternion_list(layout, scratch, 2);
  accumulate(tree, base, mesh);
  accumulate(tree, pose, over);
  layer(layout, base, pose, shares, weight, out);
  if (tree.joints.empty()) return;

  const int end = tree.joints.back() + 1;
  for (int joint = 0; joint < end; joint += width) {
    const Floats share = load(shares + joint) * all(weight);
    store_listed(blend(load_listed(mesh, joint), load_listed(over, joint), share), mesh, joint);
  }
  list_parents(tree, mesh, parents);
  for (int joint = 0; joint < end; joint += width) {
    store_listed(unit(product(inverses(load_listed(parents, joint)), load_listed(mesh, joint))), over, joint);
  }
  for (const int32_t joint : tree.joints) {
    const float share = shares[joint] * weight;
    const float above = tree.parents[joint] < 0 ? share : shares[tree.parents[joint]] * weight;
    if (share == above && (share == 0 || share == 1)) continue;
    for (int i = 0; i < 4; ++i) out[PoseLayout::rotation(joint) + i * lanes] = over[4 * joint + i];
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
