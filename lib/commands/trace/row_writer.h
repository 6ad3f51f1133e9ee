#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "text/text_buffer.h"

namespace posebake {

enum class TraceFormat { jsonl, csv };

// Spells a trace's values in its format.
class RowWriter : public TextBuffer {
 public:
  RowWriter(TraceFormat format, std::string& text) : TextBuffer(text), format_(format) {}

  // -0 is written as 0. A number that is not finite is null in JSON, which has no word for it, and nothing in CSV.
  void value(double number) { std::isfinite(number) ? digits(number + 0) : add_not_finite(); }
  void value(float number);
  void value(int64_t number);
  void value(bool truth) { truth ? add("true") : add("false"); }
  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  template <class T>
  void value(const std::optional<T>& maybe) {
    if (maybe) value(*maybe);
  }

  // A member of an object in a JSON array. `lead` is its key, with the marks around it. A number is as it is, even -0.
  template <class Lead, class T>
  void member(const Lead& lead, const T& its_value) {
    add(lead);
    if constexpr (std::is_same_v<T, double>) {
      digits(its_value);
    } else {
      value(its_value);
    }
  }

 private:
  void digits(double number);
  void add_not_finite();

  // Where a number stands in the text. Only keys and commas are ever cut from it.
  struct Printed {
    uint64_t bits = 0;
    size_t start = 0;
    size_t size = 0;
  };

  TraceFormat format_;

  // By a hash of their bits. Most numbers of a row stand earlier in it or in the row before, and printing is slow.
  static constexpr int recent_bits = 8;
  std::array<Printed, 1 << recent_bits> recent_;
};

}  // namespace posebake
