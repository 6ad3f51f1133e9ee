#pragma once

#include <array>
#include <cstddef>

// The coefficients behind functions.h, which its vector twins in the kernels share.
namespace posebake::math {

// 1 / first!, 1 / (first + step)!, ...
template <size_t count>
constexpr std::array<double, count> inverse_factorials(int first, int step) {
  std::array<double, count> terms{};
  for (size_t i = 0; i < count; ++i) {
    double factorial = 1;
    for (int k = 2; k <= first + step * static_cast<int>(i); ++k) factorial *= k;
    terms[i] = 1 / factorial;
  }
  return terms;
}

// 1, 1/3, 1/5, ...: the series of atan and atanh.
constexpr auto inverse_odds = [] {
  std::array<double, 12> terms{};
  for (size_t i = 0; i < terms.size(); ++i) terms[i] = 1.0 / static_cast<double>(2 * i + 1);
  return terms;
}();

constexpr auto sine_terms = inverse_factorials<9>(1, 2);
constexpr auto cosine_terms = inverse_factorials<10>(0, 2);

}  // namespace posebake::math
