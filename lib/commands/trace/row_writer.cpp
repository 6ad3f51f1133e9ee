#include "commands/trace/row_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.h"
#include "text/json.h"

namespace posebake {
namespace {

template <class Number>
void add_shortest(TextBuffer& text, Number number) {
  constexpr size_t longest = 32;
  char* const start = text.room_for(longest);
  text.keep(fmt::format_to(start, FMT_COMPILE("{}"), number) - start);
}

bool needs_no_escape(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

}  // namespace

void RowWriter::digits(double number) {
  const auto bits = std::bit_cast<uint64_t>(number);
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  Printed& printed = recent_[bits * golden_ratio >> (64 - recent_bits)];
  if (printed.bits != bits) {
    printed.bits = bits;
    printed.size = fmt::format_to(printed.text, FMT_COMPILE("{}"), number) - printed.text;
  }
  std::memcpy(room_for(sizeof(printed.text)), printed.text, sizeof(printed.text));
  keep(printed.size);
}

void RowWriter::value(double number) {
  if (std::isfinite(number)) return digits(number + 0);
  if (format_ == TraceFormat::jsonl) add("null");
}

void RowWriter::value(float number) { std::isfinite(number) ? add_shortest(*this, number + 0) : value(double{number}); }

void RowWriter::value(int64_t number) { add_shortest(*this, number); }

void RowWriter::value(std::string_view text) {
  if (format_ == TraceFormat::csv) return add(csv_cell(text));
  if (!std::ranges::all_of(text, needs_no_escape)) return add(json_string(text));
  char* const start = room_for(text.size() + 2);
  *start = '"';
  *std::ranges::copy(text, start + 1).out = '"';
  keep(text.size() + 2);
}

}  // namespace posebake
