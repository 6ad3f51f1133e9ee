#include "commands/trace/row_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "text/json.h"

namespace posebake {
namespace {

constexpr size_t longest_number = 32;

template <class Number>
void add_shortest(TextBuffer& text, Number number) {
  text.keep_to(fmt::format_to(text.room_for(longest_number), FMT_COMPILE("{}"), number));
}

bool needs_no_escape(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

void RowWriter::digits(double number) {
  const auto bits = std::bit_cast<uint64_t>(number);
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  Printed& printed = recent_[bits * golden_ratio >> (64 - recent_bits)];
  if (printed.bits == bits && printed.size > 0) {
    char* const start = room_for(longest_number);
    char copy[longest_number];  // the two may overlap
    std::memcpy(copy, data() + printed.start, longest_number);
    std::memcpy(start, copy, longest_number);
    return keep_to(start + printed.size);
  }
  const size_t start = size();
  add_shortest(*this, number);
  printed = {bits, start, size() - start};
}

void RowWriter::add_not_finite() {
  if (format_ == TraceFormat::jsonl) add("null");
}

void RowWriter::value(float number) { std::isfinite(number) ? add_shortest(*this, number + 0) : add_not_finite(); }

void RowWriter::value(int64_t number) { add_shortest(*this, number); }

void RowWriter::value(std::string_view text) {
  if (format_ == TraceFormat::csv) return add(csv_cell(text));
  if (!std::ranges::all_of(text, needs_no_escape)) return add(json_string(text));
  char* const start = room_for(text.size() + 2);
  *start = '"';
  *std::ranges::copy(text, start + 1).out = '"';
  keep_to(start + text.size() + 2);
}

}  // namespace posebake
