// Sampling and blending in one pass, so that a clip's pose is never stored. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_MIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_MIX_INL_H
#undef POSEBAKE_KERNELS_MIX_INL_H
#else
#define POSEBAKE_KERNELS_MIX_INL_H
#endif

#include "kernels/rotations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

struct Triples {
  Floats x, y, z;
};

HWY_INLINE Triples load_triples(const float* x) { return {load(x), load(x + lanes), load(x + 2 * lanes)}; }

HWY_INLINE Triples toward(const Triples& from, const Triples& to, Floats share) {
  return {toward(from.x, to.x, share), toward(from.y, to.y, share), toward(from.z, to.z, share)};
}

HWY_INLINE Floats series(const float (&terms)[3], Floats closeness) {
  return closeness * (all(terms[0]) + closeness * (all(terms[1]) + closeness * all(terms[2])));
}

HWY_INLINE Rotations sample_rotations(const MixSource& source, int block, int lane) {
  const int32_t offset = source.offsets[block];
  if (offset < 0) return load_rotations(source.still + block * rotation_floats + lane);
  const Rotations from = load_rotations(source.from + offset + lane), to = load_rotations(source.to + offset + lane);
  const Floats closeness = load(source.from + offset + rotation_floats + lane);
  const Floats leaving = series(source.leaving, closeness) - all(source.fraction);
  const Floats arriving = series(source.arriving, closeness) + all(source.fraction);
  return plus(from, plus(times(from, leaving), times(to, arriving)));
}

HWY_INLINE Triples sample_group(const MixSource& source, int unit, int start, int lane) {
  const int32_t offset = source.offsets[unit];
  if (offset < 0) return load_triples(source.still + start + lane);
  return toward(load_triples(source.from + offset + lane), load_triples(source.to + offset + lane),
                all(source.fraction));
}

HWY_INLINE Rotations mix_rotations(std::span<const MixSource> sources, int block, int lane) {
  const Rotations first = sample_rotations(sources[0], block, lane);
  if (sources.size() == 1) return first;
  Rotations sum = times(first, all(sources[0].weight));
  Choice unchanged = hn::FirstN(tag, width);
  for (const MixSource& source : sources.subspan(1)) {
    const Rotations next = sample_rotations(source, block, lane);
    unchanged = hn::And(unchanged, equal(first, next));
    sum = plus(sum, times(next, signed_weight(sum, next, all(source.weight))));
  }
  return choose(unchanged, first, unit(sum));
}

inline void mix(const PoseLayout& layout, std::span<const MixSource> sources, int groups, float* HWY_RESTRICT out) {
  const int blocks = layout.blocks;
  for (int block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < lanes; lane += width) {
      store_rotations(mix_rotations(sources, block, lane), out + block * rotation_floats + lane);
    }
  }
  for (int group = 0; group < groups; ++group) {
    const int start = blocks * rotation_floats + group * group_floats;
    for (int lane = 0; lane < lanes; lane += width) {
      Triples mean = sample_group(sources[0], blocks + group, start, lane);
      for (const MixSource& source : sources.subspan(1)) {
        mean = toward(mean, sample_group(source, blocks + group, start, lane), all(source.share));
      }
      store(mean.x, out + start + lane);
      store(mean.y, out + start + lanes + lane);
      store(mean.z, out + start + 2 * lanes + lane);
    }
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
