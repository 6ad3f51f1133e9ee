#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace posebake::unity {

// A file's values in the order in which they are written, so that a node's descendants follow it directly. The first
// is a map of the keys at the left margin: a .meta file's settings, or each object's type.
struct YamlTree {
  enum class Kind : uint8_t { scalar, list, map };

  struct Span {
    uint32_t start = 0, size = 0;
  };

  struct Node {
    Span key;
    Span text;         // of a scalar, as written
    uint32_t end = 0;  // one past its last descendant
    int line = 0, column = 0;
    Kind kind = Kind::scalar;
  };

  struct Header {
    int64_t class_id = 0, id = 0;
    bool stripped = false;
    uint32_t node = 0;
  };

  std::shared_ptr<const SourceFile> source;
  std::vector<Node> nodes;
  std::vector<Header> headers;

  std::string_view view(Span span) const { return std::string_view(source->text).substr(span.start, span.size); }
};

constexpr size_t most_yaml_values = 20'000'000;

YamlTree parse_yaml(std::shared_ptr<const SourceFile> source);

// Without its quotes and escapes, and with wrapped lines joined.
std::string scalar_text(std::string_view written);

}  // namespace posebake::unity
