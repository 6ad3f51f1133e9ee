#include "base/hasher.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace posebake {

struct Hasher::State {
  XXH3_state_t stream;
};

Hasher::Hasher() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->stream); }
Hasher::~Hasher() = default;

void Hasher::add(std::string_view bytes) { XXH3_64bits_update(&state_->stream, bytes.data(), bytes.size()); }

uint64_t Hasher::value() const { return XXH3_64bits_digest(&state_->stream); }

std::string Hasher::wide_hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(&state_->stream);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace posebake
