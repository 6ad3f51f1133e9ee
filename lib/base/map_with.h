#pragma once

#include "base/document.h"

namespace posebake {

// A map of one key, which stands where its value does.
inline Value map_with(const char* key, const Value& value) {
  return Value::map({{Value::scalar(key, value.place()), value}}, value.place());
}

}  // namespace posebake
