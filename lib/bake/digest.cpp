#include "bake/digest.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "rig/recording.h"

namespace posebake {

static_assert(std::endian::native == std::endian::little, "digests and binary outputs are of little-endian bytes");

std::string digest_text(uint64_t digest) { return fmt::format("v{}:{:016x}", hash_version, digest); }

void DigestSink::encode(std::span<const Frame> frames, std::string& out) const {
  out.resize(frames.size() * sizeof(uint64_t));
  for (size_t i = 0; i < frames.size(); ++i)
    std::memcpy(&out[i * sizeof(uint64_t)], &frames[i].digest, sizeof(uint64_t));
}

}  // namespace posebake
