// A pose reflected from left to right. It rounds as Mirror::from_twin does. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_MIRROR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_MIRROR_INL_H
#undef POSEBAKE_KERNELS_MIRROR_INL_H
#else
#define POSEBAKE_KERNELS_MIRROR_INL_H
#endif

#include "kernels/geometry-inl.h"
#include "kernels/mirror.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

template <size_t count>
POSEBAKE_INLINE void gather(const float* pose, const int32_t (&offsets)[count], float (&out)[count]) {
  for (size_t i = 0; i < count; ++i) out[i] = pose[offsets[i]];
}

POSEBAKE_INLINE Vec3s reflected(const Vec3s& v, int side) {
  return {side == 0 ? -v.x : v.x, side == 1 ? -v.y : v.y, side == 2 ? -v.z : v.z};
}

POSEBAKE_INLINE Doubles mirrored_scale(const Doubles& rest, const Doubles& twin, const Doubles& twin_rest) {
  return choose(twin_rest == 0, twin, rest * (twin / twin_rest));
}

POSEBAKE_INLINE Transforms load_transforms(const MirrorTables::Channels<float>& rows, int lane) {
  return {load_vectors(rows.translation + lane), load_quats(rows.rotation + lane), load_vectors(rows.scale + lane)};
}

POSEBAKE_INLINE Transforms choose(const Flags& first, const Transforms& a, const Transforms& b) {
  return {choose(first, a.translation, b.translation), choose(first, a.rotation, b.rotation),
          choose(first, a.scale, b.scale)};
}

POSEBAKE_INLINE Transforms from_twins(const MirrorTables& tables, const MirrorTables::Block& block, int lane,
                                      const Transforms& twin) {
  const Transforms rest = load_transforms(block.rest, lane), twin_rest = load_transforms(block.twin_rest, lane);
  const Quats into_parent = load_quats(block.into_parent + lane);
  const Flags whole = load_doubles(block.reflects_whole_translation + lane) > 0;
  const Vec3s moved = reflected(choose(whole, twin.translation, twin.translation - twin_rest.translation), tables.side);
  const Vec3s axis = reflected(axis_part(inverse(twin.rotation)), tables.side);
  const Transforms own{
      choose(whole, Vec3s{0, 0, 0}, rest.translation) + rotate(into_parent, moved),
      into_parent * Quats{axis.x, axis.y, axis.z, twin.rotation.w} * load_quats(block.correction + lane),
      {mirrored_scale(rest.scale.x, twin.scale.x, twin_rest.scale.x),
       mirrored_scale(rest.scale.y, twin.scale.y, twin_rest.scale.y),
       mirrored_scale(rest.scale.z, twin.scale.z, twin_rest.scale.z)}};
  if (!tables.keeps_rest) return own;
  return choose(equal(twin.translation, twin_rest.translation) && equal(twin.rotation, twin_rest.rotation) &&
                    equal(twin.scale, twin_rest.scale),
                rest, own);
}

inline void mirror(const PoseLayout& layout, const MirrorTables& tables, const float* pose, float* out) {
  int first = 0;
  for (const MirrorTables::Block& block : tables.blocks) {
    MirrorTables::Channels<float> twins;
    gather(pose, block.twin.translation, twins.translation);
    gather(pose, block.twin.rotation, twins.rotation);
    gather(pose, block.twin.scale, twins.scale);
    for (int lane = 0; lane < lanes; lane += double_lanes) {
      const Transforms twin = load_transforms(twins, lane);
      const Transforms own =
          choose(load_doubles(block.has_twin + lane) > 0, from_twins(tables, block, lane, twin), twin);
      store_vectors(own.translation, out + layout.lane_translation(first + lane));
      store_quats(own.rotation, out + PoseLayout::lane_rotation(first + lane));
      store_vectors(own.scale, out + layout.lane_scale(first + lane));
    }
    first += lanes;
  }
  std::copy(pose + layout.curve(layout.curves), pose + layout.pose_floats(), out + layout.curve(layout.curves));
  for (int curve = 0; curve < layout.curves; ++curve)
    out[layout.curve(curve)] = pose[layout.curve(tables.curve_twins[curve])];
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
