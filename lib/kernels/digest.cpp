#include "kernels/digest.h"

#include <algorithm>
#include <cstring>

#define XXH_INLINE_ALL
#include <hwy/base.h>
#include <xxhash.h>

namespace posebake {
namespace {

constexpr size_t row_bytes = lanes * sizeof(float);

uint64_t word_at(const void* bytes, int index) {
  uint64_t word = 0;
  std::memcpy(&word, static_cast<const char*>(bytes) + index * sizeof(word), sizeof(word));
  return word;
}

int head_floats(const PoseLayout& layout) {
  return std::min(layout.pose_floats(), layout.first_group() + group_floats);
}

}  // namespace

DigestPart::DigestPart(const float* rest, int first_float, int end_float, int active_floats)
    : first(first_float),
      rows((end_float - first) / lanes),
      live_rows(std::clamp((active_floats - first) / lanes, 0, rows)),
      resting((rows + round_rows - 1) / round_rows),
      secret() {
  XXH3_generateSecret_fromSeed(secret.data(), 0);
  for (int row = live_rows; row < rows; ++row) {
    Sums& sums = resting[row / round_rows];
    for (int i = 0; i < 8; ++i) {
      const uint64_t word = word_at(rest + first + row * lanes, i), keyed = word ^ word_at(secret_of(row), i);
      sums[i ^ 1] += word;
      sums[i] += (keyed & 0xFFFFFFFF) * (keyed >> 32);
    }
  }
}

uint64_t DigestPart::merged(const Sums& sums) const {
  uint64_t hash = rows * row_bytes * 0x9E3779B185EBCA87;
  for (int i = 0; i < 8; i += 2) {
    uint64_t high = 0;
    const uint64_t low =
        hwy::Mul128(sums[i] ^ word_at(&secret[11], i), sums[i + 1] ^ word_at(&secret[11], i + 1), &high);
    hash += low ^ high;
  }
  hash = (hash ^ hash >> 37) * 0x165667919E3779F9;
  return hash ^ hash >> 32;
}

uint64_t DigestPart::plain_digest(const float* pose) const { return XXH3_64bits(pose + first, rows * row_bytes); }

PoseDigest::PoseDigest(const PoseLayout& layout, const Rows& rest)
    : head_(rest.data(), 0, head_floats(layout), layout.active_floats()),
      tail_(rest.data(), head_floats(layout), layout.pose_floats(), layout.active_floats()),
      resting_tail_(tail_.plain_digest(rest.data())) {}

}  // namespace posebake
