#pragma once

#include "bake/bake.h"
#include "base/hasher.h"

namespace posebake {

// As it is printed: "v1:" and 16 hexadecimal digits.
std::string digest_text(uint64_t digest);

// One digest of the frames' digests.
class DigestSink : public Sink {
 public:
  Needs needs() const override { return {.digests = true}; }
  void encode(std::span<const Frame> frames, std::string& out) const override;
  void consume(std::span<const Frame> /*frames*/, std::string_view encoded) override { hasher_.add(encoded); }

  uint64_t digest() const { return hasher_.value(); }

 private:
  Hasher hasher_;
};

}  // namespace posebake
