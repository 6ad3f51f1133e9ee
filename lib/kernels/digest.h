#pragma once

#include <cstddef>
#include <cstdint>

namespace posebake {

// XXH3, 64 bits. digest.cpp is compiled once for each of these, with that instruction set; all give the same value.
uint64_t digest_baseline(const void* bytes, size_t size);
uint64_t digest_avx2(const void* bytes, size_t size);
uint64_t digest_avx512(const void* bytes, size_t size);

}  // namespace posebake
