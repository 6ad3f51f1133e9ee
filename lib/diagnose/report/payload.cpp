#include "diagnose/report/payload.h"

#include <fmt/core.h>
#include <zlib.h>

#include <cstdint>
#include <new>

namespace posebake::page {
namespace {

std::string deflated(std::string_view bytes) {
  // Higher levels take several times as long on these bytes, for a percent or two.
  constexpr int level = 4;
  uLongf size = compressBound(bytes.size());
  std::string out(size, '\0');
  const auto* in = reinterpret_cast<const Bytef*>(bytes.data());
  if (compress2(reinterpret_cast<Bytef*>(out.data()), &size, in, bytes.size(), level) != Z_OK) throw std::bad_alloc();
  out.resize(size);
  return out;
}

}  // namespace

std::string Payload::add(std::string_view bytes) {
  bytes_.append((4 - bytes_.size() % 4) % 4, '\0');
  std::string place = fmt::format("[{},{}]", bytes_.size(), bytes.size());
  bytes_ += bytes;
  return place;
}

std::string packed(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  uint32_t bits = 0;
  int held = 0;
  for (const char byte : deflated(bytes)) {
    bits = bits << 8 | static_cast<uint8_t>(byte);
    for (held += 8; held >= 6; held -= 6) text += digits[bits >> (held - 6) & 63];
  }
  if (held > 0) text += digits[bits << (6 - held) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

}  // namespace posebake::page
