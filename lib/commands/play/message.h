#pragma once

#include <string>
#include <string_view>

#include "text/json.h"

namespace posebake::play {

// What the server answers with: the length of some JSON in four bytes, low ones first; the JSON; and bytes that it
// points into. web/connection.ts reads it.
inline std::string message_of(const JsonValue& head, std::string_view bytes = {}) {
  const std::string json = compact_json(head);
  std::string message;
  for (int shift = 0; shift < 32; shift += 8) message += static_cast<char>(json.size() >> shift);
  return message.append(json).append(bytes);
}

}  // namespace posebake::play
