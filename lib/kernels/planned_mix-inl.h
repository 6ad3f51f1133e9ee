// Neighbouring frames that mix the same clips, with only the work that their plan leaves open. It takes one vector of
// joints through all the frames: they share its keys and its facts, and their chains of dependent steps overlap.
// Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_PLANNED_MIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_PLANNED_MIX_INL_H
#undef POSEBAKE_KERNELS_PLANNED_MIX_INL_H
#else
#define POSEBAKE_KERNELS_PLANNED_MIX_INL_H
#endif

#include "kernels/mix-inl.h"
#include "kernels/mix_plan.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// With their count known, the loops over the sources unroll, and a sum stays in registers.
template <size_t count>
class PlannedMix {
 public:
  HWY_INLINE PlannedMix(const MixPlan& plan, std::span<const MixFrame> frames) : plan_(plan), frames_(frames) {}

  HWY_INLINE void run() {
    const float* still = frames_[0].sources[0].still;
    for (const MixPlan::Vector& vector : plan_.moving_rotations) mix_moving(vector);
    for (const MixPlan::Vector& vector : plan_.still_rotations) mix_still(vector);
    for (const MixPlan::Vector& vector : plan_.triples) mix_triples(vector);
    for (const ptrdiff_t at : plan_.same_rotations) {
      const Rotations same = load_rotations(still + at);
      for (const MixFrame& frame : frames_) store_rotations(same, frame.out + at);
    }
    for (const ptrdiff_t at : plan_.same_triples) {
      const Triples same = load_triples(still + at);
      for (const MixFrame& frame : frames_) store_triples(same, frame.out + at);
    }
  }

 private:
  // The first source's says which joints are still; the others' are signs.
  HWY_INLINE Floats fact(size_t source, const MixPlan::Vector& vector) const {
    return load(&plan_.facts[vector.facts + source * width]);
  }

  HWY_INLINE void keep_sum(size_t frame, const Rotations& sum) {
    sums_[frame] = sum;
    squares_[frame] = dots(sum, sum);
  }

  HWY_INLINE void normalise_sums(const MixPlan::Vector& vector) {
    for (size_t f = 0; f < frames_.size(); ++f) squares_[f] = all(1) / hn::Sqrt(squares_[f]);
    const ptrdiff_t at = vector.at;
    if (!vector.has_same) {
      for (size_t f = 0; f < frames_.size(); ++f) store_rotations(times(sums_[f], squares_[f]), frames_[f].out + at);
      return;
    }
    const Choice is_same = fact(0, vector) < all(0);
    const Rotations same = load_rotations(frames_[0].sources[0].still + at);
    for (size_t f = 0; f < frames_.size(); ++f)
      store_rotations(choose(is_same, same, times(sums_[f], squares_[f])), frames_[f].out + at);
  }

  HWY_INLINE void mix_still(const MixPlan::Vector& vector) {
    Rotations held[count];
    for (size_t i = 0; i < count; ++i) {
      held[i] = load_rotations(frames_[0].sources[i].still + vector.at);
      if (i > 0) held[i] = times(held[i], hn::Or(all(1), fact(i, vector)));
    }
    for (size_t f = 0; f < frames_.size(); ++f) {
      const MixSource* sources = frames_[f].sources;
      Rotations sum = times(held[0], all(sources[0].weight));
      for (size_t i = 1; i < count; ++i) sum = plus(sum, times(held[i], all(sources[i].weight)));
      keep_sum(f, sum);
    }
    normalise_sums(vector);
  }

  HWY_INLINE void mix_moving(const MixPlan::Vector vector) {
    SlerpWeights weights[MixFrame::most][count];
    for (size_t i = 0; i < count; ++i) {
      const ptrdiff_t in_key = vector.in_key[i];
      for (size_t f = 0; in_key >= 0 && f < frames_.size(); ++f) {
        const MixSource& source = frames_[f].sources[i];
        if (!source.is_on_key()) weights[f][i] = slerp_weights(source, in_key);
      }
    }
    const auto sample = [&](size_t frame, size_t index) HWY_ATTR {
      const MixSource& source = frames_[frame].sources[index];
      const ptrdiff_t in_key = vector.in_key[index];
      if (HWY_UNLIKELY(in_key < 0)) return load_rotations(source.still + vector.at);
      return source.is_on_key() ? on_key(source, in_key) : between_keys(source, in_key, weights[frame][index]);
    };
    // Two rotations whose w differs are not the same, which spares a look at x, y and z but on a tie.
    Choice tied = hn::FirstN(tag, 0);
    for (size_t f = 0; f < frames_.size(); ++f) {
      const Rotations first = sample(f, 0);
      Rotations sum = times(first, all(frames_[f].sources[0].weight));
      Floats differing_bits = fact(0, vector);
      HWY_UNROLL(4)
      for (size_t i = 1; i < count; ++i) {
        const Rotations next = sample(f, i);
        const Floats weight = all(frames_[f].sources[i].weight);
        sum = plus(sum, times(next, HWY_LIKELY(vector.knows_signs) ? hn::Xor(weight, fact(i, vector))
                                                                   : signed_weight(sum, next, weight)));
        differing_bits = hn::Or(differing_bits, hn::Xor(first.w, next.w));
      }
      sums_[f] = sum;
      tied = hn::Or(tied, has_no_bits(differing_bits));
    }
    for (size_t f = 0; f < frames_.size(); ++f) squares_[f] = dots(sums_[f], sums_[f]);
    normalise_sums(vector);
    for (size_t f = 0; HWY_UNLIKELY(!hn::AllFalse(tag, tied)) && f < frames_.size(); ++f) {
      const Rotations first = sample(f, 0);
      Floats differing_bits = all(0);
      for (size_t i = 1; i < count; ++i) differing_bits = or_differing_bits(differing_bits, first, sample(f, i));
      float* out = frames_[f].out + vector.at;
      store_rotations(choose(has_no_bits(differing_bits), first, load_rotations(out)), out);
    }
  }

  HWY_INLINE void mix_triples(const MixPlan::Vector vector) const {
    for (const MixFrame& frame : frames_) {
      const auto sample = [&](size_t i) HWY_ATTR {
        const MixSource& source = frame.sources[i];
        return HWY_UNLIKELY(vector.in_key[i] < 0) ? load_triples(source.still + vector.at)
                                                  : sample_triples(source, vector.in_key[i]);
      };
      Triples mean = sample(0);
      HWY_UNROLL(4)
      for (size_t i = 1; i < count; ++i) mean = toward(mean, sample(i), all(frame.sources[i].share));
      store_triples(mean, frame.out + vector.at);
    }
  }

  Rotations sums_[MixFrame::most];
  Floats squares_[MixFrame::most];  // of the sums' lengths
  const MixPlan& plan_;
  std::span<const MixFrame> frames_;
};

template <size_t count>
HWY_NOINLINE HWY_FLATTEN void mix_so_many(const MixPlan& plan, std::span<const MixFrame> frames) {
  PlannedMix<count>(plan, frames).run();
}

inline void mix_as_planned(const MixPlan& plan, std::span<const MixFrame> frames) {
  static_assert(MixPlan::most_clips == 4);
  if (plan.clip_count == 2) return mix_so_many<2>(plan, frames);
  if (plan.clip_count == 3) return mix_so_many<3>(plan, frames);
  mix_so_many<4>(plan, frames);
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
