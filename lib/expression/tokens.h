#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace posebake {

struct Token {
  enum class Kind { number, name, quoted_name, symbol, text, end };

  Kind kind;
  std::string_view spelling;  // && || and ! are spelt as words; text is without its quotes, a name with its backticks
  uint32_t begin, end;
};

// The last token is the end. They point into `text`.
std::vector<Token> tokenize(std::string_view text, const Place& place);

// Where a byte of an expression is in its file, as far as that can be told.
Place place_within(const Place& place, std::string_view text, size_t offset);

// Whether it is letters, digits and _ alone, and does not start with a digit.
bool is_identifier(std::string_view name);

// Whether expressions have a meaning of their own for it, as for `time` and `not`.
bool is_reserved_word(std::string_view name);

// A name as an expression, or a key of `inputs`, spells it: in backticks unless it is a free identifier.
std::string quoted_name(std::string_view name);

// The name that such a spelling stands for.
std::string unquoted_name(std::string_view spelling);

// In the order of their slots.
inline const std::vector<std::string> built_in_names{"time", "dt", "state_time", "time_remaining"};

}  // namespace posebake
