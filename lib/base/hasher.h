#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace posebake {

// XXH3 of all the bytes that were added, however they were split.
class Hasher {
 public:
  Hasher();
  ~Hasher();

  void add(std::string_view bytes);
  uint64_t value() const;

  // The 128-bit hash, as 32 hexadecimal digits.
  std::string wide_hex() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace posebake
