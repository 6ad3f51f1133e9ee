#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace posebake::godot {

// Little-endian fields, with an Error at `place` for one that lies past the end.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, Place place) : bytes_(bytes), place_(std::move(place)) {}

  uint64_t position() const { return at_; }
  bool at_end() const { return at_ == bytes_.size(); }

  [[noreturn]] void damaged(std::string_view why) const {
    throw Error(place_, std::string("the file is damaged: ").append(why), "restore it, or save it again in Godot 4");
  }

  void seek(uint64_t position) {
    if (position > bytes_.size()) damaged("an offset lies past its end");
    at_ = position;
  }

  std::string_view take(uint64_t count) {
    if (count > bytes_.size() - at_) damaged("it ends early");
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  uint64_t field(int size) {
    const std::string_view bytes = take(size);
    uint64_t value = 0;
    while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[size]);
    return value;
  }
  uint32_t u16() { return static_cast<uint32_t>(field(2)); }
  uint32_t u32() { return static_cast<uint32_t>(field(4)); }
  uint64_t u64() { return field(8); }

 private:
  std::string_view bytes_;
  Place place_;
  uint64_t at_ = 0;
};

}  // namespace posebake::godot
