// Adding weighted departures from the rest pose, one source after another. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_SUPERPOSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_SUPERPOSE_INL_H
#undef POSEBAKE_KERNELS_SUPERPOSE_INL_H
#else
#define POSEBAKE_KERNELS_SUPERPOSE_INL_H
#endif

#include "kernels/mix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// The terms are summed in pairs, which halves the chain of dependent steps.
HWY_INLINE Floats cubic_in(Floats x, Floats squared, float c0, float c1, float c2, float c3) {
  return (all(c0) + all(c1) * x) + (all(c2) + all(c3) * x) * squared;
}

// arc / sin(arc) for arcs up to a right angle, from 1 - cos(arc). Like those below, a Chebyshev fit within 4e-7.
HWY_INLINE Floats arc_over_sine(Floats drop) {
  const Floats squared = drop * drop;
  const Floats low = cubic_in(drop, squared, 0.333333147F, 0.133357078F, 0.0566537582F, 0.0291656957F);
  const Floats high = cubic_in(drop, squared, -0.00237361049F, 0.0321926243F, -0.0242560185F, 0.0127232925F);
  return all(1) + drop * (low + high * (squared * squared));
}

// The polynomials reach a right angle, so a weight beyond 1 is halved so often, and its arc doubled again.
HWY_INLINE int halvings_of(float weight) {
  int halvings = 0;
  for (float size = weight < 0 ? -weight : weight; size > 1 && halvings < 30; size *= 0.5F) ++halvings;
  return halvings;
}

// For each joint of a batch, slerp's two weights on the way from the identity to a turn.
struct Arcs {
  alignas(64) float along[batch_blocks * lanes];   // cos(weight * arc); at first the turn's w
  alignas(64) float across[batch_blocks * lanes];  // sin(weight * arc) / sin(arc), negated for a turn with w < 0
};

HWY_INLINE void scale_arcs(const MixSource& source, const float* shares, int count, Arcs& arcs) {
  const int halvings = halvings_of(source.weight);
  const Floats shrink = all(1.0F / static_cast<float>(1 << halvings));
  for (int lane = 0; lane < count; lane += width) {
    const Floats w = load(arcs.along + lane) + all(0), drop = hn::Max(all(1) - hn::Abs(w), all(0));
    const Floats ratio = arc_over_sine(drop) * ((shares ? load(shares + lane) : all(source.weight)) * shrink);
    const Floats arc2 = (ratio * ratio) * (drop * (all(2) - drop)), arc4 = arc2 * arc2;
    Floats along = all(1) + arc2 * cubic_in(arc2, arc4, -0.499999923F, 0.0416656692F, -0.00138686108F, 2.34760866e-5F);
    Floats across =
        ratio + (ratio * arc2) * cubic_in(arc2, arc4, -0.16666666F, 0.00833324214F, -0.000198227395F, 2.63475639e-6F);
    for (int i = 0; i < halvings; ++i) {
      across = (across + across) * along;
      along = (along + along) * along - all(1);
    }
    store(along, arcs.along + lane);
    store(hn::Xor(across, hn::And(w, hn::SignBit(tag))), arcs.across + lane);
  }
}

// As in a mix, each stage runs over a batch of joints, so that their chains of dependent steps overlap.
HWY_INLINE void superpose_batch(const float* rest, std::span<const MixSource> sources, const float* shares,
                                int share_floats, int first_block, int blocks, float* HWY_RESTRICT out) {
  alignas(64) float turns[batch_blocks * rotation_floats];
  Arcs arcs;
  for (size_t i = 0; i < sources.size(); ++i) {
    // The first source starts from the rest pose itself, so it needs neither of the two products.
    for_each_vector(blocks, [&](int block, int lane, int at) HWY_ATTR {
      const Rotations from = load_rotations(rest + at), to = sample_rotations(sources[i], first_block + block, lane);
      if (i == 0) {
        const Floats w = dots(from, to);
        store_rotations(plus(to, times(from, hn::Neg(w))), turns + at);
        store(w, arcs.along + block * lanes + lane);
      } else {
        const Rotations turn = product(inverses(from), to);
        store_rotations(turn, turns + at);
        store(turn.w, arcs.along + block * lanes + lane);
      }
    });
    scale_arcs(sources[i], shares ? shares + i * share_floats + first_block * lanes : nullptr, blocks * lanes, arcs);
    for_each_vector(blocks, [&](int block, int lane, int at) HWY_ATTR {
      const Floats along = load(arcs.along + block * lanes + lane);
      const Rotations part = times(load_rotations(turns + at), load(arcs.across + block * lanes + lane));
      const Rotations sum = i == 0 ? plus(times(load_rotations(rest + at), along), part)
                                   : product(load_rotations(out + at), {part.x, part.y, part.z, along});
      store_rotations(i + 1 == sources.size() ? unit_again(sum) : sum, out + at);
    });
  }
}

inline void superpose(const PoseLayout& layout, const float* rest, std::span<const MixSource> sources,
                      const float* shares, float* HWY_RESTRICT out) {
  const int joint_lanes = layout.blocks * lanes, share_floats = joint_lanes + layout.pose_floats() - layout.curve(0);
  for (int block = 0; block < layout.blocks; block += batch_blocks) {
    superpose_batch(rest + block * rotation_floats, sources, shares, share_floats, block,
                    std::min(batch_blocks, layout.blocks - block), out + block * rotation_floats);
  }
  for (int group = 0; group < layout.active_groups; ++group) {
    const int start = layout.first_group() + group * group_floats;
    // A joint has one share for its three rows, and a curve has its own.
    const bool is_curves = start >= layout.curve(0);
    const int first_share = is_curves ? joint_lanes + start - layout.curve(0) : group % layout.blocks * lanes;
    for (int lane = 0; lane < lanes; lane += width) {
      const Triples from = load_triples(rest + start + lane);
      Triples sum = from;
      for (size_t i = 0; i < sources.size(); ++i) {
        if (group < 64 && (sources[i].groups_at_rest >> group & 1) != 0) continue;
        const Triples to = sample_group(sources[i], layout.blocks + group, start, lane);
        const auto weight = [&](int row) HWY_ATTR {
          if (shares == nullptr) return all(sources[i].weight);
          return load(shares + i * share_floats + first_share + (is_curves ? row * lanes : 0) + lane);
        };
        sum = {sum.x + (to.x - from.x) * weight(0), sum.y + (to.y - from.y) * weight(1),
               sum.z + (to.z - from.z) * weight(2)};
      }
      store_triples(sum, out + start + lane);
    }
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
