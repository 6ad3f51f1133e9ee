// Differences of poses, and adding them. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_ADDITIVE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_ADDITIVE_INL_H
#undef POSEBAKE_KERNELS_ADDITIVE_INL_H
#else
#define POSEBAKE_KERNELS_ADDITIVE_INL_H
#endif

#include "kernels/hierarchy-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// In a difference, a scale is the ratio less 1, so that no change is 0 in every group.
HWY_INLINE void subtract_groups(const PoseLayout& layout, const float* pose, const float* reference, float* out) {
  const int end = layout.active_floats();
  const int scales = std::min(end, layout.lane_scale(0)), curves = std::min(end, layout.curve(0));
  for (int i = layout.first_group(); i < scales; i += width) store(load(pose + i) - load(reference + i), out + i);
  for (int i = scales; i < curves; i += width) store(load(pose + i) / load(reference + i) - all(1), out + i);
  for (int i = curves; i < end; i += width) store(load(pose + i) - load(reference + i), out + i);
}

HWY_INLINE void add_groups(const PoseLayout& layout, const float* base, const float* difference, Floats weight,
                           float* out) {
  const int end = layout.active_floats();
  const int scales = std::min(end, layout.lane_scale(0)), curves = std::min(end, layout.curve(0));
  for (int i = layout.first_group(); i < scales; i += width) {
    store(load(base + i) + load(difference + i) * weight, out + i);
  }
  for (int i = scales; i < curves; i += width)
    store(load(base + i) * (all(1) + load(difference + i) * weight), out + i);
  for (int i = curves; i < end; i += width) store(load(base + i) + load(difference + i) * weight, out + i);
}

// Marks the joints whose own rotation differs. In mesh space the others only follow their parents, and adding leaves
// their local rotations as they are.
HWY_INLINE Choice mark_turned(const PoseLayout& layout, const float* pose, const float* reference, int lane,
                              float* out) {
  const int at = PoseLayout::lane_rotation(lane);
  const Choice same = same_turn(load_rotations(pose + at), load_rotations(reference + at));
  store(hn::IfThenZeroElse(same, all(1)), out + layout.lane_mark(lane));
  return same;
}

HWY_INLINE Rotations part_of_turn(const float* difference, float weight) {
  const Rotations whole = load_rotations(difference);
  return weight == 1 ? whole : blend(no_rotations(), whole, all(weight));
}

inline void subtract(const PoseLayout& layout, const float* pose, const float* reference, float* out) {
  for (int lane = 0; lane < layout.blocks * lanes; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations turn = product(load_rotations(pose + at), inverses(load_rotations(reference + at)));
    store_rotations(choose(mark_turned(layout, pose, reference, lane, out), no_rotations(), turn), out + at);
  }
  subtract_groups(layout, pose, reference, out);
}

inline void subtract_in_mesh(const PoseLayout& layout, const Hierarchy& tree, const float* pose, const float* reference,
                             const float* reference_in_mesh, float* scratch, float* out) {
  float* mesh = quaternion_list(layout, scratch, 0);
  accumulate(tree, pose, mesh);
  for (int lane = 0; lane < layout.blocks * lanes; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations turn = product(load_listed(mesh, lane), inverses(load_rotations(reference_in_mesh + at)));
    store_rotations(choose(real_joints(layout, lane), turn, no_rotations()), out + at);
    mark_turned(layout, pose, reference, lane, out);
  }
  subtract_groups(layout, pose, reference, out);
}

inline void add(const PoseLayout& layout, const float* base, const float* difference, float weight, float* out) {
  for (int lane = 0; lane < layout.blocks * lanes; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations own = load_rotations(base + at);
    const Rotations turned = unit_again(product(part_of_turn(difference + at, weight), own));
    store_rotations(choose(load(difference + layout.lane_mark(lane)) == all(0), own, turned), out + at);
  }
  add_groups(layout, base, difference, all(weight), out);
}

// `tree` need only list the joints that the difference marks, and their ancestors.
inline void add_in_mesh(const PoseLayout& layout, const Hierarchy& tree, const float* base, const float* difference,
                        float weight, float* scratch, float* out) {
  float* mesh = quaternion_list(layout, scratch, 0);
  float* turned_list = quaternion_list(layout, scratch, 1);
  float* parents = quaternion_list(layout, scratch, 2);
  const int end = tree.needed.empty() ? 0 : tree.needed.back() + 1;
  accumulate(tree, base, mesh);
  add_groups(layout, base, difference, all(weight), out);
  int lane = 0;
  for (; lane < end; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations turned = product(part_of_turn(difference + at, weight), load_listed(mesh, lane));
    store_rotations(turned, out + at);
    store_listed(turned, turned_list, lane);
  }
  list_parents(tree, turned_list, parents);
  for (; lane < layout.blocks * lanes; lane += width) {
    store_rotations(load_rotations(base + PoseLayout::lane_rotation(lane)), out + PoseLayout::lane_rotation(lane));
  }
  for (lane = 0; lane < end; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations local = unit_again(product(inverses(load_listed(parents, lane)), load_rotations(out + at)));
    store_rotations(choose(load(difference + layout.lane_mark(lane)) == all(0), load_rotations(base + at), local),
                    out + at);
  }
}

inline void subtract_in_joint(const PoseLayout& layout, const float* pose, const float* reference, float* out) {
  for (int lane = 0; lane < layout.blocks * lanes; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Rotations own = load_rotations(pose + at), from = load_rotations(reference + at);
    store_rotations(choose(same_turn(own, from), no_rotations(), product(inverses(from), own)), out + at);
  }
  for (int i = layout.first_group(); i < layout.active_floats(); i += width)
    store(load(pose + i) - load(reference + i), out + i);
}

inline void add_in_joint(const PoseLayout& layout, const float* base, const float* difference, const float* shares,
                         float weight, float* out) {
  const int joint_lanes = layout.blocks * lanes, curves = layout.curve(0), end = layout.active_floats();
  const auto add_row = [&](int i, Floats share)
                           HWY_ATTR { store(load(base + i) + load(difference + i) * share, out + i); };
  for (int lane = 0; lane < joint_lanes; lane += width) {
    const int at = PoseLayout::lane_rotation(lane);
    const Floats share = load(shares + lane) * all(weight);
    const Rotations own = load_rotations(base + at), turn = load_rotations(difference + at);
    const Rotations part = unit({turn.x * share, turn.y * share, turn.z * share, turn.w});
    const Choice still = hn::Or(share == all(0), equal(turn, no_rotations()));
    store_rotations(choose(still, own, unit_again(product(own, part))), out + at);
    for (const int first : {layout.lane_translation(lane), layout.lane_scale(lane)}) {
      if (first >= end) break;
      for (int i = first; i < first + group_floats; i += lanes) add_row(i, share);
    }
  }
  for (int i = curves; i < end; i += width) add_row(i, load(shares + joint_lanes + i - curves) * all(weight));
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
