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

HWY_INLINE Rotations layer_rotations(const Rotations& under, const Rotations& over, Floats share) {
  const Choice whole = hn::Or(share == all(1), equal(under, over)), none = share == all(0);
  const Rotations mixed = hn::AllTrue(tag, hn::Or(whole, none)) ? over : blend(under, over, share);
  return choose(none, under, choose(whole, over, mixed));
}

// Without `blends_rotations`, a joint that is not wholly the layer's gets the base's rotation.
template <bool blends_rotations>
HWY_INLINE void layer_rows(const PoseLayout& layout, const float* base, const float* pose, const float* shares,
                           float weight, float* out) {
  const int joint_lanes = layout.blocks * lanes, curves = layout.curve(0), end = layout.active_floats();
  for (int lane = 0; lane < joint_lanes; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Floats share = load(shares + lane) * all(weight);
    const Rotations under = load_rotations(base + at), over = load_rotations(pose + at);
    store_rotations(blends_rotations ? layer_rotations(under, over, share) : choose(share == all(1), over, under),
                    out + at);
    for (const int first : {layout.lane_translation(lane), layout.lane_scale(lane)}) {
      if (first >= end) break;
      for (int i = first; i < first + group_floats; i += lanes) layer_row(base + i, pose + i, share, out + i);
    }
  }
  for (int i = curves; i < end; i += width) {
    layer_row(base + i, pose + i, load(shares + joint_lanes + i - curves) * all(weight), out + i);
  }
}

inline void layer(const PoseLayout& layout, const float* base, const float* pose, const float* shares, float weight,
                  float* out) {
  layer_rows<true>(layout, base, pose, shares, weight, out);
}

inline void pick(const PoseLayout& layout, const float* base, const float* pose, const float* wanted, float* out) {
  for (int i = 0; i < layout.active_floats(); i += width)
    store(hn::IfThenElse(load(wanted + i) == all(0), load(base + i), load(pose + i)), out + i);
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
  layer_rows<false>(layout, base, pose, shares, weight, out);
  if (tree.needed.empty()) return;

  const int end = tree.needed.back() + 1;
  for (int lane = 0; lane < end; lane += width) {
    const Floats share = load(shares + lane) * all(weight);
    store_listed(between(load_listed(mesh, lane), load_listed(over, lane), share), mesh, lane);
  }
  list_parents(tree, mesh, parents);
  for (int lane = 0; lane < end; lane += width) {
    store_listed(unit(product(inverses(load_listed(parents, lane)), load_listed(mesh, lane))), over, lane);
  }
  for (const int32_t lane : tree.needed) {
    const float share = shares[lane] * weight;
    const float above = tree.parents[lane] < 0 ? share : shares[tree.parents[lane]] * weight;
    if (share == above && (share == 0 || share == 1)) continue;
    for (int i = 0; i < 4; ++i) out[PoseLayout::lane_rotation(lane) + i * lanes] = over[4 * lane + i];
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
