#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace posebake {

struct Token {
  enum class Kind { number, name, symbol, text, end };

  Kind kind;
  std::string_view spelling;  // && || and ! are spelt as words, and text is without its quotes
  uint32_t begin, end;
};

// The last token is the end. They point into `text`.
std::vector<Token> tokenize(std::string_view text, const Place& place);

// Where a byte of an expression is in its file, as far as that can be told.
Place place_within(const Place& place, std::string_view text, size_t offset);

// Whether an expression could name an input or a variable that is called this.
bool is_identifier(std::string_view name);

}  // namespace posebake
