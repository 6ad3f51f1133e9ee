// XXH3 of the rows of a pose that can change. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_DIGEST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_DIGEST_INL_H
#undef POSEBAKE_KERNELS_DIGEST_INL_H
#else
#define POSEBAKE_KERNELS_DIGEST_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/digest.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR
inline uint64_t digest(const DigestPart& part, const float* pose) { return part.plain_digest(pose); }
#else
namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<uint64_t, 8>;
using Words = hn::Vec<WordTag>;
constexpr WordTag word_tag;
constexpr int word_lanes = static_cast<int>(hn::MaxLanes(word_tag));
constexpr int row_vectors = 8 / word_lanes;

HWY_INLINE Words load_words(const void* row, int vector) {
  const hn::Repartition<uint8_t, WordTag> bytes;
  return hn::BitCast(word_tag, hn::LoadU(bytes, static_cast<const uint8_t*>(row) + vector * word_lanes * 8));
}

// Of the low halves.
HWY_INLINE Words half_product(Words a, Words b) {
  const hn::Repartition<uint32_t, WordTag> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
}

HWY_INLINE Words scrambled(Words sums, Words secret) {
  const Words keyed = hn::Xor(hn::Xor(sums, secret), hn::ShiftRight<47>(sums)), prime = hn::Set(word_tag, 0x9E3779B1);
  return half_product(keyed, prime) + hn::ShiftLeft<32>(half_product(hn::ShiftRight<32>(keyed), prime));
}

inline uint64_t digest(const DigestPart& part, const float* pose) {
  if (part.rows < DigestPart::least_rows) return part.plain_digest(pose);
  static constexpr DigestPart::Sums initial{0xC2B2AE3D,         0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F,
                                            0x165667B19E3779F9, 0x85EBCA77C2B2AE63, 0x85EBCA77,
                                            0x27D4EB2F165667C5, 0x9E3779B1};
  Words sums[row_vectors];
  for (int i = 0; i < row_vectors; ++i) sums[i] = load_words(initial.data(), i);
  int first_row = 0;
  for (const DigestPart::Sums& resting : part.resting) {
    Words words[row_vectors], products[row_vectors];
    for (int i = 0; i < row_vectors; ++i) {
      words[i] = hn::Zero(word_tag);
      products[i] = load_words(resting.data(), i);
    }
    const auto add_row = [&](int row, const uint8_t* secret) HWY_ATTR {
      for (int i = 0; i < row_vectors; ++i) {
        const Words word = load_words(pose + part.first + row * lanes, i), keyed = hn::Xor(word, load_words(secret, i));
        words[i] += word;
        products[i] += half_product(keyed, hn::ShiftRight<32>(keyed));
      }
    };
    // Only the very last row is out of step with the secret.
    const int end = std::min(first_row + DigestPart::round_rows, part.live_rows),
              in_step = std::min(end, part.rows - 1);
    HWY_UNROLL(2)
    for (int row = first_row; row < in_step; ++row) add_row(row, &part.secret[(row - first_row) * 8]);
    if (in_step < end) add_row(in_step, part.secret_of(in_step));
    first_row += DigestPart::round_rows;
    for (int i = 0; i < row_vectors; ++i) {
      sums[i] += products[i] + hn::Shuffle01(words[i]);
      if (first_row < part.rows) sums[i] = scrambled(sums[i], load_words(part.secret_between_rounds(), i));
    }
  }
  DigestPart::Sums all_sums;
  for (int i = 0; i < row_vectors; ++i) hn::StoreU(sums[i], word_tag, &all_sums[i * word_lanes]);
  return part.merged(all_sums);
}
#endif

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
