// Sampling and blending in one pass, so that a clip's pose is never stored. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_MIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_MIX_INL_H
#undef POSEBAKE_KERNELS_MIX_INL_H
#else
#define POSEBAKE_KERNELS_MIX_INL_H
#endif

#include "kernels/mix_source.h"
#include "kernels/rotations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

struct Triples {
  Floats x, y, z;
};

HWY_INLINE Triples load_triples(const float* x) { return {load(x), load(x + lanes), load(x + 2 * lanes)}; }

HWY_INLINE void store_triples(const Triples& v, float* x) {
  store(v.x, x);
  store(v.y, x + lanes);
  store(v.z, x + 2 * lanes);
}

HWY_INLINE Triples toward(const Triples& from, const Triples& to, Floats share) {
  return {toward(from.x, to.x, share), toward(from.y, to.y, share), toward(from.z, to.z, share)};
}

// Of the two keys, for each joint.
struct SlerpWeights {
  Floats leaving, arriving;
};

HWY_INLINE Floats series(const float (&terms)[3][2], int side, Floats closeness) {
  return closeness * (all(terms[0][side]) + closeness * (all(terms[1][side]) + closeness * all(terms[2][side])));
}

HWY_INLINE SlerpWeights slerp_weights(const MixSource& source, ptrdiff_t in_key) {
  const Floats closeness = load(source.from + in_key + rotation_floats);
  return {series(source.terms, 0, closeness) - all(source.fraction),
          series(source.terms, 1, closeness) + all(source.fraction)};
}

HWY_INLINE Rotations between_keys(const MixSource& source, ptrdiff_t in_key, const SlerpWeights& weights) {
  const Rotations from = load_rotations(source.from + in_key), to = load_rotations(source.to + in_key);
  return plus(from, plus(times(from, weights.leaving), times(to, weights.arriving)));
}

// All that `between_keys` would do is turn -0 into 0, unless the closeness is 0 itself. Digests have that sign.
HWY_INLINE Rotations on_key(const MixSource& source, ptrdiff_t in_key) {
  const Floats zero = hn::AndNot(load(source.from + in_key + rotation_floats), hn::SignBit(tag));
  return plus(load_rotations(source.from + in_key), {zero, zero, zero, zero});
}

HWY_INLINE Rotations sample_rotations(const MixSource& source, int block, int lane) {
  if (source.offsets[block] < 0) return load_rotations(source.still + block * rotation_floats + lane);
  const ptrdiff_t in_key = source.offsets[block] + lane;
  return source.is_on_key() ? on_key(source, in_key) : between_keys(source, in_key, slerp_weights(source, in_key));
}

HWY_INLINE Triples sample_triples(const MixSource& source, ptrdiff_t in_key) {
  const Triples from = load_triples(source.from + in_key);
  if (source.is_on_key()) return {from.x + all(0), from.y + all(0), from.z + all(0)};
  return toward(from, load_triples(source.to + in_key), all(source.fraction));
}

HWY_INLINE Triples sample_group(const MixSource& source, int unit, int start, int lane) {
  const int32_t offset = source.offsets[unit];
  return offset < 0 ? load_triples(source.still + start + lane) : sample_triples(source, offset + lane);
}

// Sampling, summing and normalising are each a long chain of dependent steps. Done one after another for a joint, the
// processor would mostly wait; done in turn for a batch of joints, it overlaps them.
constexpr int batch_blocks = 4;

struct Batch {
  alignas(64) float first[batch_blocks * rotation_floats];  // the first source's rotations
  alignas(64) float next[batch_blocks * rotation_floats];
  alignas(64) float differing_bits[batch_blocks * lanes];
};

template <class Work>
HWY_INLINE void for_each_vector(int blocks, Work work) {
  for (int block = 0; block < blocks; ++block) {
    for (int lane = 0; lane < lanes; lane += width) work(block, lane, block * rotation_floats + lane);
  }
}

HWY_INLINE void sample_blocks(const MixSource& source, int first_block, int blocks, float* HWY_RESTRICT out) {
  for_each_vector(blocks, [&](int block, int lane, int at) HWY_ATTR {
    store_rotations(sample_rotations(source, first_block + block, lane), out + at);
  });
}

HWY_INLINE void mix_batch(std::span<const MixSource> sources, int first_block, int blocks, float* HWY_RESTRICT out) {
  Batch batch;
  sample_blocks(sources[0], first_block, blocks, batch.first);
  for (size_t i = 1; i < sources.size(); ++i) {
    sample_blocks(sources[i], first_block, blocks, batch.next);
    for_each_vector(blocks, [&](int block, int lane, int at) HWY_ATTR {
      const Rotations first = load_rotations(batch.first + at), next = load_rotations(batch.next + at);
      const Rotations sum = i == 1 ? times(first, all(sources[0].weight)) : load_rotations(out + at);
      store_rotations(plus(sum, times(next, signed_weight(sum, next, all(sources[i].weight)))), out + at);
      float* differing = batch.differing_bits + block * lanes + lane;
      store(or_differing_bits(i == 1 ? all(0) : load(differing), first, next), differing);
    });
  }
  for_each_vector(blocks, [&](int block, int lane, int at) HWY_ATTR {
    const Choice unchanged = has_no_bits(load(batch.differing_bits + block * lanes + lane));
    store_rotations(choose(unchanged, load_rotations(batch.first + at), unit(load_rotations(out + at))), out + at);
  });
}

HWY_INLINE void mix_group(std::span<const MixSource> sources, int unit, int start, float* HWY_RESTRICT out) {
  for (int lane = 0; lane < lanes; lane += width) {
    Triples mean = sample_group(sources[0], unit, start, lane);
    for (const MixSource& source : sources.subspan(1)) {
      mean = toward(mean, sample_group(source, unit, start, lane), all(source.share));
    }
    store_triples(mean, out + start + lane);
  }
}

inline void mix(const PoseLayout& layout, std::span<const MixSource> sources, MixExtent extent,
                float* HWY_RESTRICT out) {
  if (sources.size() == 1) sample_blocks(sources[0], 0, extent.blocks, out);
  for (int block = 0; sources.size() > 1 && block < extent.blocks; block += batch_blocks) {
    mix_batch(sources, block, std::min(batch_blocks, extent.blocks - block), out + block * rotation_floats);
  }
  uint64_t at_rest = ~uint64_t{0};
  for (const MixSource& source : sources) at_rest &= source.groups_at_rest;
  const float* rest = sources[0].still;
  for (int group = 0; group < layout.active_groups; ++group, at_rest >>= 1) {
    const int start = layout.first_group() + group * group_floats;
    if ((at_rest & 1) == 0) {
      mix_group(sources, layout.blocks + group, start, out);
    } else {
      for (int i = 0; i < group_floats; i += width) store(load(rest + start + i), out + start + i);
    }
  }
  for (int group = layout.groups; group < layout.groups + extent.mark_groups; ++group) {
    mix_group(sources, layout.blocks + group, layout.first_group() + group * group_floats, out);
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
