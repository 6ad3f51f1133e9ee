#pragma once

#include <cstring>
#include <string>
#include <string_view>

namespace posebake {

// Appends to a string, for rows that are made of hundreds of short pieces: std::string's own `append` is a call for
// each. The string has its true length again once the buffer is gone.
class TextBuffer {
 public:
  explicit TextBuffer(std::string& text) : text_(text), size_(text.size()) {}
  ~TextBuffer() { text_.resize(size_); }
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;

  size_t size() const { return size_; }
  void cut_to(size_t size) { size_ = size; }

  // Where up to `bytes` may be written. `keep` then says how many of them count.
  char* room_for(size_t bytes) {
    constexpr size_t growth = 4096;
    if (text_.size() - size_ < bytes) text_.resize(size_ + bytes + growth);
    return text_.data() + size_;
  }
  void keep(size_t bytes) { size_ += bytes; }

  void add(char c) {
    *room_for(1) = c;
    keep(1);
  }
  void add(std::string_view piece) {
    std::memcpy(room_for(piece.size()), piece.data(), piece.size());
    keep(piece.size());
  }

 private:
  std::string& text_;
  size_t size_;
};

}  // namespace posebake
