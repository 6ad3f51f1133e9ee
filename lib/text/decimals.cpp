#include "text/decimals.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace posebake {
namespace {

// A number under 1000, as three digits.
struct DigitTriple {
  char digits[4];  // the last is spare, so that they are copied as one word
  uint8_t leading_zeros;
  uint8_t without_last_zeros;
};

constexpr auto digit_triples = [] {
  std::array<DigitTriple, 1000> triples{};
  for (int i = 0; i < 1000; ++i) {
    const auto digit = [i](int place) { return static_cast<char>('0' + i / place % 10); };
    triples[i] = {{digit(100), digit(10), digit(1)},
                  static_cast<uint8_t>((i < 100) + (i < 10)),
                  static_cast<uint8_t>((i != 0) + (i % 100 != 0) + (i % 10 != 0))};
  }
  return triples;
}();

void add_any_six_decimals(TextBuffer& text, double number) {
  std::string digits = fmt::format("{:.6f}", number);
  digits.resize(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  text.add(digits == "-0" ? "0" : digits);
}

}  // namespace

// fmt takes 150 ns for a fixed precision, which would be most of a BVH's time.
void add_six_decimals(TextBuffer& text, double number) {
  const double millionths = std::abs(number) * 1e6;
  if (!(millionths < 1e15)) return add_any_six_decimals(text, number);
  // Each whole number and a half is a double here, and rounding keeps order. So unless the rounded product is one of
  // them, the true product lies between the same two.
  const auto below = static_cast<int64_t>(millionths);
  const double rest = millionths - static_cast<double>(below);
  if (rest == 0.5) return add_any_six_decimals(text, number);
  const uint64_t rounded = below + (rest > 0.5);

  constexpr size_t longest = 24;
  char* const start = text.room_for(longest);
  char* at = start;
  *at = '-';
  at += static_cast<int>(number < 0) & static_cast<int>(rounded != 0);
  const auto whole = static_cast<uint32_t>(rounded / 1'000'000), part = static_cast<uint32_t>(rounded % 1'000'000);
  if (whole < 1000) {
    const DigitTriple& triple = digit_triples[whole];
    std::memcpy(at, reinterpret_cast<const char*>(&triple) + triple.leading_zeros, 4);
    at += 3 - triple.leading_zeros;
  } else {
    at = std::to_chars(at, start + longest, whole).ptr;
  }
  const DigitTriple &high = digit_triples[part / 1000], &low = digit_triples[part % 1000];
  *at = '.';
  std::memcpy(at + 1, high.digits, 4);
  std::memcpy(at + 4, low.digits, 4);
  const int decimals = low.without_last_zeros > 0 ? 3 + low.without_last_zeros : high.without_last_zeros;
  text.keep_to(at + decimals + (decimals > 0));
}

}  // namespace posebake
