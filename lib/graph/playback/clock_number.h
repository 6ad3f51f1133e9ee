#pragma once

#include <fmt/core.h>

#include "expression/expression.h"

namespace posebake {

constexpr double most_clock_number = 1e12;

// A rate or a time for a clock, which must be small enough that no count of loops overflows.
inline double clock_number(const Expression& expression, const Values& values) {
  const double number = expression.number(values);
  if (std::abs(number) <= most_clock_number) return number;
  throw Error(expression.place,
              fmt::format("`{}` is {} on frame {}, past the limit of {} for a rate or a time", expression.text, number,
                          values.frame, most_clock_number),
              "keep it within a range, as with clamp");
}

inline bool stands_still(const Expression& rate) { return rate.is_constant() && rate.terms.back().value == 0; }

}  // namespace posebake
