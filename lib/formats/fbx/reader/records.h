#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "formats/fbx/reader/arena.h"

// The syntax of FBX: a tree of named records that hold values. Binary and ASCII files give the same tree.
namespace posebake::fbx {

constexpr std::string_view binary_magic{"Kaydara FBX Binary  \0\x1a", 22};

// Still packed, or still text, in the file's bytes.
struct Array {
  std::string_view bytes;
  uint32_t count = 0;
  char element = 0;  // in a binary file: the format's letter for its type
  bool deflated = false;

  bool operator==(const Array&) const = default;
};

// A file has a value for every dozen bytes or so, which is why it is kept small. Each getter gives nothing, or zero,
// for a value of another kind.
class Value {
 public:
  enum class Kind { integer, real, text, array };

  Value() = default;
  static Value of_integer(int64_t number) { return {Kind::integer, {.integer = number}}; }
  static Value of_real(double number) { return {Kind::real, {.real = number}}; }
  static Value of_text(std::string_view text) { return {Kind::text, {.text = text.data()}, text.size()}; }
  static Value of_array(const Array& array) { return {Kind::array, {.array = &array}}; }

  Kind kind() const { return kind_; }
  bool is_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }

  int64_t integer() const { return kind_ == Kind::integer ? held_.integer : 0; }
  double real() const { return kind_ == Kind::real ? held_.real : static_cast<double>(integer()); }  // of either kind
  std::string_view text() const {
    return kind_ == Kind::text ? std::string_view(held_.text, size_) : std::string_view();
  }
  const Array* array() const { return kind_ == Kind::array ? held_.array : nullptr; }

 private:
  union Held {
    int64_t integer;
    double real;
    const char* text;
    const Array* array;
  };

  static_assert(limits::scene_file_bytes <= UINT32_MAX);
  Value(Kind kind, Held held, size_t size = 0) : held_(held), size_(static_cast<uint32_t>(size)), kind_(kind) {}

  Held held_{};
  uint32_t size_ = 0;
  Kind kind_ = Kind::integer;
};

// Its lists lie in the file's arena, so a copy shares them.
struct Record {
  std::string_view name;
  int line = 0;  // in an ASCII file
  std::span<Value> values;
  std::span<Record> children;

  static const Record none;

  // The first child of that name. A missing one is an empty record, so that look-ups can be chained.
  // Inlined, a comparison with a literal takes no call.
  [[gnu::always_inline]] const Record& operator[](std::string_view child) const {
    for (const Record& record : children) {
      if (record.name == child) return record;
    }
    return none;
  }
  explicit operator bool() const { return !name.empty(); }

  // A value that is missing or of another kind gives the fallback, or no text.
  double number(size_t index, double fallback = 0) const {
    return index < values.size() && values[index].is_number() ? values[index].real() : fallback;
  }
  int64_t integer(size_t index, int64_t fallback = 0) const;
  std::string_view text(size_t index) const {
    return index < values.size() ? values[index].text() : std::string_view();
  }
  const Array* array() const { return values.empty() ? nullptr : values[0].array(); }

  // How many numbers File::numbers would give, without decoding them.
  size_t length() const {
    const Array* numbers = array();
    return numbers ? numbers->count : values.size();
  }
};

class File {
 public:
  // Throws Error unless the bytes are a whole FBX 6 or 7 file within the limits.
  File(std::string bytes, std::string name);
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  const Record& root() const { return root_; }
  int version() const { return version_; }
  bool binary() const { return binary_; }

  // Autodesk's SDK writes files so regularly that a gap in one is a sign of damage. Other writers leave out more.
  bool written_by_sdk() const { return written_by_sdk_; }

  // The record's array, whatever its element type. An empty record gives none.
  std::vector<double> numbers(const Record& record) const;

  // The same for arrays of 32-bit integers, signed or not.
  std::vector<int32_t> integers(const Record& record) const;

  // A string as UTF-8, with the ASCII form's escapes undone.
  std::string decoded(std::string_view text) const;

  // The bytes of an embedded file.
  std::string content(const Record& record) const;

  Place place(const Record& record) const { return {place_.file, record.line, record.line > 0 ? 1 : 0}; }
  [[noreturn]] void damaged(const Record& record, const std::string& fault) const;

  // The warning for damage that leaves the file readable.
  Diagnostic sign_of_damage(const Record& record, const std::string& fault) const;

 protected:
  Record& root_to_translate() { return root_; }
  Arena& arena() { return arena_; }

 private:
  friend class BinaryParser;
  friend class AsciiParser;

  void parse_binary();
  void parse_ascii();
  void accept_version(int64_t version);
  void charge(uint64_t bytes) {
    unpacked_bytes_ += bytes;
    if (unpacked_bytes_ > limits::decompressed_bytes) too_large();
  }
  void check_depth(int depth, int parent_line) const {
    if (depth > limits::nesting) too_deep(parent_line);
  }
  [[noreturn]] void too_large() const;
  [[noreturn]] void too_deep(int line) const;
  [[noreturn]] void truncated(int line = 0) const;
  std::vector<double> binary_numbers(const Record& record, const Array& array) const;
  std::vector<double> ascii_numbers(const Record& record, const Array& array) const;

  std::string bytes_;
  Place place_;
  Arena arena_{bytes_.size()};
  Record root_;
  int version_ = 0;
  bool binary_ = false;
  bool big_endian_ = false;
  bool written_by_sdk_ = false;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace posebake::fbx
