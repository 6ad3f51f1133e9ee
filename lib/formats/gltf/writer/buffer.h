#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/json.h"

namespace posebake::gltf_out {

// Returns the item's index.
int append(JsonList& list, JsonValue item);

// glTF forbids an empty list.
void add_if_any(JsonObject& object, std::string_view key, JsonList list);

using ByteSink = std::function<void(std::string_view)>;

// A part of the buffer. It is produced only as the file is written, so what it refers to must live until then.
struct Payload {
  uint64_t bytes = 0;
  int component_bytes = 1;
  bool floats = false;
  std::function<void(const ByteSink&)> write;
};

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class Container>
Payload borrowed(const Container& values) {
  using T = typename Container::value_type;
  const std::string_view bytes = bytes_of<T>(values);
  return {bytes.size(), sizeof(T), std::is_floating_point_v<T>, [bytes](const ByteSink& sink) { sink(bytes); }};
}

// `value(i)` is called for each `i` below `count`, in order.
template <class T, class Function>
Payload generated(size_t count, const Function& value) {
  const auto write = [count, value](const ByteSink& sink) {
    std::array<T, 4096> block;
    for (size_t start = 0; start < count; start += block.size()) {
      const size_t filled = std::min(block.size(), count - start);
      for (size_t i = 0; i < filled; ++i) block[i] = static_cast<T>(value(start + i));
      sink(bytes_of<T>({block.data(), filled}));
    }
  };
  return {count * sizeof(T), sizeof(T), std::is_floating_point_v<T>, write};
}

// glTF keeps data of different uses in different buffer views.
enum class Use { vertices, indices, bind_matrices, keys, image };

// The file's one buffer, with its views and accessors.
class Buffer {
 public:
  // `width` is the components in an element. Only times and positions state their `least` and `most`.
  int add_accessor(Use use, int width, Payload payload, JsonList least = {}, JsonList most = {});
  int add_view(Use use, Payload payload);

  uint64_t size() const { return size_; }
  const JsonList& accessors() const { return accessors_; }
  JsonList views() const;
  void write(const ByteSink& sink) const;

 private:
  struct View {
    Use use;
    uint64_t offset;
    uint64_t bytes;
  };

  std::vector<View> views_;
  std::vector<Payload> payloads_;
  JsonList accessors_;
  uint64_t size_ = 0;
};

// The bytes that pad `size` to a multiple of four.
constexpr size_t padding(uint64_t size) { return (4 - size % 4) % 4; }

}  // namespace posebake::gltf_out
