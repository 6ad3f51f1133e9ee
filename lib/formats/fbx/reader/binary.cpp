#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "formats/fbx/reader/records.h"

namespace posebake::fbx {
namespace {

template <class Number>
Number load_number(const char* from, bool big_endian) {
  char bytes[sizeof(Number)];
  std::memcpy(bytes, from, sizeof bytes);
  if (big_endian != (std::endian::native == std::endian::big)) std::reverse(bytes, bytes + sizeof bytes);
  Number number;
  std::memcpy(&number, bytes, sizeof bytes);
  return number;
}

template <class Number>
std::vector<double> widened(std::string_view bytes, bool big_endian) {
  std::vector<double> numbers(bytes.size() / sizeof(Number));
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = static_cast<double>(load_number<Number>(bytes.data() + i * sizeof(Number), big_endian));
  }
  return numbers;
}

constexpr std::string_view footer_magic = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";

uint64_t array_bytes(const Array& array) {
  const char type = array.element;
  return uint64_t{array.count} * (type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1);
}

}  // namespace

class BinaryParser {
 public:
  explicit BinaryParser(File& file) : file_(file), bytes_(file.bytes_) {}

  void run() {
    take(binary_magic.size());
    file_.big_endian_ = read<uint8_t>() != 0;
    file_.accept_version(read<uint32_t>());
    file_.root_.children = read_list(bytes_.size(), 1);
    check_footer();
  }

 private:
  // A hole at the start of a section reads as the end of the last one, but no footer follows it. The footer holds
  // nothing that we need, so a file may do without. FBX 6 has more bytes after it.
  void check_footer() const {
    constexpr size_t longest_footer = 176;
    const std::string_view rest = bytes_.substr(at_);
    if (rest.size() <= longest_footer) return;
    if (rest.substr(0, longest_footer).find(footer_magic) == std::string_view::npos) {
      fail("its records end long before its footer");
    }
  }

  [[gnu::always_inline]] std::string_view take(uint64_t size) {
    if (size > bytes_.size() - at_) file_.truncated();
    at_ += size;
    return {bytes_.data() + at_ - size, size};
  }

  template <class Number>
  [[gnu::always_inline]] Number read() {
    return load_number<Number>(take(sizeof(Number)).data(), file_.big_endian_);
  }

  [[gnu::always_inline]] uint64_t read_size() { return file_.version_ >= 7500 ? read<uint64_t>() : read<uint32_t>(); }

  [[noreturn]] void fail(std::string_view fault) const { file_.damaged({}, fmt::format("{} at byte {}", fault, at_)); }

  struct Header {
    std::string_view name;
    uint64_t values, value_bytes, end;
    bool closes_list;
  };

  [[gnu::always_inline]] Header read_header() {
    const uint64_t stated_end = read_size(), values = read_size(), value_bytes = read_size();
    const std::string_view name = take(read<uint8_t>());
    // Maya has been seen to leave out the end of a record that has no children.
    return {name, values, value_bytes, stated_end == 0 ? at_ + value_bytes : stated_end,
            stated_end == 0 && values == 0 && value_bytes == 0 && name.empty()};
  }

  // A record whose end does not fit counts as the last, and is refused when it is read.
  size_t count_records(uint64_t list_end) {
    const uint64_t start = at_;
    size_t count = 0;
    while (at_ < list_end) {
      const Header header = read_header();
      if (header.closes_list) break;
      ++count;
      if (header.end < at_ || header.end > list_end || header.name.empty()) break;
      at_ = header.end;
    }
    at_ = start;
    return count;
  }

  std::span<Record> read_list(uint64_t end, int depth) {
    const size_t count = count_records(end);
    file_.charge(count * sizeof(Record));
    const std::span<Record> records = file_.arena_.make<Record>(count);
    for (Record& record : records) read_record(record, end, depth);
    // The record that closes it, which only the outermost list must have.
    if (at_ < end || depth == 1) read_header();
    return records;
  }

  void read_record(Record& record, uint64_t parent_end, int depth) {
    const Header header = read_header();
    const uint64_t end = header.end;
    if (header.name.empty() || header.name.find('\0') != std::string_view::npos) fail("a record has no name");
    if (end > bytes_.size()) file_.truncated();
    if (end > parent_end || end < at_ || header.value_bytes > end - at_ || header.values > header.value_bytes) {
      fail("a record's sizes do not fit");
    }
    file_.check_depth(depth, 0);
    file_.charge(header.values * sizeof(Value));

    const uint64_t values_end = at_ + header.value_bytes;
    record.name = header.name;
    record.values = file_.arena_.make<Value>(header.values);
    for (Value& value : record.values) value = read_value();
    if (at_ != values_end) fail("a record's values do not have the length that it states");
    if (at_ < end) record.children = read_list(end, depth + 1);
    if (at_ > end) fail("a record's children overrun it");
    if (at_ < end) fail(fmt::format("the record {} has a hole", record.name));
  }

  [[gnu::always_inline]] Value read_value() {
    switch (const char type = read<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        return Value::of_integer(read<uint8_t>());
      case 'Y':
        return Value::of_integer(read<int16_t>());
      case 'I':
        return Value::of_integer(read<int32_t>());
      case 'L':
        return Value::of_integer(read<int64_t>());
      case 'F':
        return Value::of_real(read<float>());
      case 'D':
        return Value::of_real(read<double>());
      case 'S':
      case 'R':
        return Value::of_text(take(read<uint32_t>()));
      default:
        if (std::string_view("bcilfd").find(type) == std::string_view::npos) fail("a value has an unknown type");
        return read_array(type);
    }
  }

  Value read_array(char type) {
    Array array{.count = read<uint32_t>(), .element = type};
    const uint32_t encoding = read<uint32_t>();
    array.bytes = take(read<uint32_t>());
    array.deflated = encoding == 1;
    file_.charge(array.count * sizeof(double));
    constexpr uint64_t best_deflate_ratio = 1032;
    const bool fits = array.deflated ? array_bytes(array) <= array.bytes.size() * best_deflate_ratio
                                     : array_bytes(array) == array.bytes.size();
    constexpr size_t longest_empty_stream = 16;
    if (encoding > 1 || !fits || (array.count == 0 && array.bytes.size() > longest_empty_stream)) {
      fail("an array's size or encoding is wrong");
    }
    return Value::of_array(file_.arena_.keep({array})[0]);
  }

  File& file_;
  std::string_view bytes_;
  uint64_t at_ = 0;
};

void File::parse_binary() { BinaryParser(*this).run(); }

std::vector<double> File::binary_numbers(const Record& record, const Array& array) const {
  if (array.count == 0) return {};
  std::string_view bytes = array.bytes;
  std::string inflated;
  if (array.deflated) {
    inflated.resize(array_bytes(array));
    uLongf size = inflated.size();
    const int status = uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size,
                                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    if (status != Z_OK || size != inflated.size()) {
      damaged(record, fmt::format("the array {} does not decompress", record.name));
    }
    bytes = inflated;
  }
  switch (array.element) {
    case 'd':
      return widened<double>(bytes, big_endian_);
    case 'f':
      return widened<float>(bytes, big_endian_);
    case 'l':
      return widened<int64_t>(bytes, big_endian_);
    case 'i':
      return widened<int32_t>(bytes, big_endian_);
    default:
      return widened<uint8_t>(bytes, big_endian_);
  }
}

}  // namespace posebake::fbx
