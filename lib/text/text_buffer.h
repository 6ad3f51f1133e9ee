#pragma once

#include <array>
#include <cstring>
#include <string>
#include <string_view>

namespace posebake {

// Text that is added over and over. A short one is copied in whole words, with no call.
class Snippet {
 public:
  explicit Snippet(std::string text = {}) : text_(std::move(text)) { text_.copy(padded_.data(), padded_.size()); }

 private:
  friend class TextBuffer;

  std::array<char, 32> padded_{};
  std::string text_;
};

// Appends to a string, for rows that are made of hundreds of short pieces: std::string's own `append` is a call for
// each. The string has its true length again once the buffer is gone.
class TextBuffer {
 public:
  explicit TextBuffer(std::string& text) : text_(text), at_(text.data() + text.size()), end_(at_) {}
  ~TextBuffer() { text_.resize(size()); }
  TextBuffer(const TextBuffer&) = delete;
  TextBuffer& operator=(const TextBuffer&) = delete;

  const char* data() const { return text_.data(); }
  size_t size() const { return at_ - text_.data(); }
  void cut_to(size_t size) { at_ = text_.data() + size; }

  // Where up to `bytes` may be written. `keep_to` then says where the text ends.
  char* room_for(size_t bytes) {
    if (static_cast<size_t>(end_ - at_) < bytes) [[unlikely]]
      grow(bytes);
    return at_;
  }
  void keep_to(char* end) { at_ = end; }

  void add(char c) {
    char* const start = room_for(1);
    *start = c;
    keep_to(start + 1);
  }
  void add(std::string_view piece) {
    char* const start = room_for(piece.size());
    keep_to(start + piece.copy(start, piece.size()));
  }
  void add(const Snippet& snippet) {
    const size_t bytes = snippet.text_.size();
    if (bytes > snippet.padded_.size()) return add(snippet.text_);
    char* const start = room_for(snippet.padded_.size());
    std::memcpy(start, snippet.padded_.data(), snippet.padded_.size());
    keep_to(start + bytes);
  }

 private:
  void grow(size_t bytes);

  std::string& text_;
  char* at_;
  char* end_;
};

}  // namespace posebake
