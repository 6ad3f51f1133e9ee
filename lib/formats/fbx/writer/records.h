#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "math/transform.h"
#include "platform/system.h"

// Builds the tree of records of a binary FBX file. Arrays are not deflated, since zlib's bytes vary with its version.
namespace posebake::fbx {

constexpr int written_version = 7400;

// Bytes that are no text, such as an image.
struct Blob {
  std::string_view bytes;
};

// An array that is made only as it is written, so that a file's keys are never all in memory.
template <class Number>
struct LateArray {
  size_t count = 0;
  std::function<void(size_t first, std::span<Number> part)> fill;
};

// Throws an Error if a file cannot be that large.
void check_file_size(uint64_t bytes, const OutputFile& out);

class OutRecord {
 public:
  template <class... Values>
  OutRecord& add(std::string_view name, const Values&... values) {
    OutRecord& child = add_child(name, sizeof...(values));
    (child.put(values), ...);
    return child;
  }

  // For a Properties70 record. The flags are "A" for animatable, "+" for animated and "U" for the user's own.
  template <class... Values>
  void property(std::string_view name, std::string_view type, std::string_view label, std::string_view flags,
                const Values&... values) {
    add("P", name, type, label, flags, values...);
  }

  // Writes a file that has this record's children.
  void write_file(OutputFile& out) const;

 private:
  OutRecord& add_child(std::string_view name, uint32_t value_count);
  void put(bool value);
  void put(int32_t value);
  void put(int64_t value);
  void put(double value);
  void put(const char* text) { put(std::string_view(text)); }
  void put(std::string_view text);
  void put(Blob blob);
  void put(std::span<const int32_t> array);
  void put(std::span<const int64_t> array);
  void put(std::span<const float> array);
  void put(std::span<const double> array);
  void put(const Affine& matrix);

  // It must be the record's last value. For int64_t and float.
  template <class Number>
  void put(const LateArray<Number>& array);

  bool has_end_mark() const;
  uint64_t size() const;
  void write(uint64_t start, OutputFile& out) const;

  std::string name_;
  uint32_t value_count_ = 0;
  std::string values_;
  uint64_t late_bytes_ = 0;
  std::function<void(OutputFile&)> write_late_;
  std::list<OutRecord> children_;
};

}  // namespace posebake::fbx
