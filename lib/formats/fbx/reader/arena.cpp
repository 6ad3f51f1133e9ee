#include "formats/fbx/reader/arena.h"

#include <algorithm>

#include "platform/machine.h"

namespace posebake::fbx {

// Page faults are a third of an import, so a block is mapped in one go. It is small enough that little is left over.
void Arena::add_block(size_t least_bytes) {
  constexpr size_t usual_bytes = size_t{256} << 10;
  const size_t bytes = std::max({least_bytes, std::min(file_bytes_, usual_bytes), bytes_in_blocks_ / 8});
  free_ = {blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get(), bytes};
  prefault(free_.data(), bytes);
  bytes_in_blocks_ += bytes;
}

}  // namespace posebake::fbx
