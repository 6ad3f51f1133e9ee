#include "text/text_buffer.h"

namespace posebake {

void TextBuffer::grow(size_t bytes) {
  constexpr size_t spare = 4096;
  const size_t used = size();
  text_.resize(used + bytes + spare);
  at_ = text_.data() + used;
  end_ = text_.data() + text_.size();
}

}  // namespace posebake
