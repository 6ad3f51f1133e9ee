#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/kernels.h"

namespace posebake {

// Some rows of a pose, prepared for XXH3. That hash cuts its input into stripes of 64 bytes, which is a row, and within
// each round of sixteen it only adds up what they give. So the rows that stay at rest are added up once.
struct DigestPart {
  using Sums = std::array<uint64_t, 8>;

  static constexpr int round_rows = 16;
  static constexpr int least_rows = 4;  // a shorter input is hashed in another way

  // Of the floats from `first` to `end`, those from `active_floats` on are taken from `rest`.
  DigestPart(const float* rest, int first_float, int end_float, int active_floats);

  int first;
  int rows;
  int live_rows;
  std::vector<Sums> resting;  // for each round

  // What a row is mixed with: a stretch of XXH3's secret.
  const uint8_t* secret_of(int row) const { return &secret[row == rows - 1 ? 121 : row % round_rows * 8]; }
  const uint8_t* secret_between_rounds() const { return &secret[128]; }
  uint64_t merged(const Sums& sums) const;

  // With the library's own function. The pose must be whole.
  uint64_t plain_digest(const float* pose) const;

  std::array<uint8_t, 192> secret;
};

// A frame's digest is the sum of two. The head has the rotations and the translations of the first block, which has the
// hips. The tail seldom leaves the rest pose, and then is worked out once.
class PoseDigest {
 public:
  PoseDigest(const PoseLayout& layout, const Rows& rest);

  uint64_t of(const float* pose, const Kernels& kernels) const {
    return kernels.digest(head_, pose) + (tail_.live_rows > 0 ? kernels.digest(tail_, pose) : resting_tail_);
  }

 private:
  DigestPart head_, tail_;
  uint64_t resting_tail_;
};

}  // namespace posebake
