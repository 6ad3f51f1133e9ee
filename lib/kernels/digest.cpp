#include "kernels/digest.h"

// Everything in xxhash.h becomes static, so no code built for a wide instruction set leaks into the rest.
#define XXH_INLINE_ALL
#include <xxhash.h>

#ifndef POSEBAKE_DIGEST
#define POSEBAKE_DIGEST digest_baseline
#endif

namespace posebake {

uint64_t POSEBAKE_DIGEST(const void* bytes, size_t size) { return XXH3_64bits(bytes, size); }

}  // namespace posebake
