#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace posebake {

// Seven bits a byte, low ones first; the top bit says that more follow.
inline void pack_number(uint64_t number, std::string& bytes) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

// Takes it off the front of bytes that `pack_number` wrote.
inline uint64_t unpack_number(std::string_view& bytes) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes[0]);
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

}  // namespace posebake
