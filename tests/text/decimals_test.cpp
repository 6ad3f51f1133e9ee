#include "text/decimals.h"

#include <catch2/catch.hpp>
#include <cmath>
#include <cstdio>
#include <random>

namespace posebake::test {
namespace {

std::string six_decimals(double number) {
  std::string text;
  {
    TextBuffer buffer(text);
    add_six_decimals(buffer, number);
  }
  return text;
}

std::string six_decimals_by_printf(double number) {
  char digits[400];
  std::string text(digits, std::snprintf(digits, sizeof(digits), "%.6f", number));
  while (text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
  return text == "-0" ? "0" : text;
}

}  // namespace

TEST_CASE("six decimals lose their last zeros, and zero its sign") {
  CHECK(six_decimals(-0.0) == "0");
  CHECK(six_decimals(-4e-7) == "0");
  CHECK(six_decimals(-6e-7) == "-0.000001");
  CHECK(six_decimals(100) == "100");
  CHECK(six_decimals(10.05) == "10.05");
  CHECK(six_decimals(999.9999996) == "1000");
  CHECK(six_decimals(-1e20) == "-100000000000000000000");
  CHECK(six_decimals(1.0 / 128) == "0.007812");  // a true tie goes to the even digit
  CHECK(six_decimals(3.0 / 128) == "0.023438");
}

TEST_CASE("six decimals are rounded as printf rounds them, next to a tie too") {
  std::mt19937_64 random(19);
  for (int round = 0; round < 5000; ++round) {
    const auto millionths = static_cast<double>(random() >> (10 + random() % 54)) * (round % 2 == 0 ? 1 : -1);
    const double tie = (millionths + 0.5) / 1e6;
    for (const double number : {millionths / 1e6, millionths / 1e3, millionths / 7e6, tie, std::nextafter(tie, 1e300),
                                std::nextafter(tie, -1e300)}) {
      if (six_decimals(number) != six_decimals_by_printf(number)) FAIL(six_decimals_by_printf(number));
    }
  }
  SUCCEED();
}

TEST_CASE("a text buffer appends to what is there, and can take a piece back") {
  std::string text = "a";
  const std::string long_piece(10'000, 'b');
  {
    TextBuffer buffer(text);
    buffer.add(long_piece);
    const size_t size = buffer.size();
    buffer.add("gone");
    buffer.cut_to(size);
    buffer.add('c');
    for (const size_t length : {0, 32, 33}) buffer.add(Snippet(std::string(length, 'd')));
  }
  CHECK(text == 'a' + long_piece + 'c' + std::string(65, 'd'));
}

}  // namespace posebake::test
