#include "formats/fbx/writer/records.h"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>

#include "base/error.h"
#include "formats/fbx/reader/records.h"

namespace posebake::fbx {
namespace {

using namespace std::string_view_literals;

constexpr size_t record_head_bytes = 13;

template <class Number>
void append_little_endian(std::string& bytes, Number number) {
  auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if constexpr (std::endian::native == std::endian::big) std::reverse(raw.begin(), raw.end());
  bytes.append(raw.data(), raw.size());
}

template <class Number>
std::string_view bytes_of_array(std::span<const Number> array) {
  static_assert(std::endian::native == std::endian::little, "arrays are written as they lie in memory");
  return {reinterpret_cast<const char*>(array.data()), array.size_bytes()};
}

void append_array_head(std::string& bytes, char type, size_t count, size_t its_bytes) {
  bytes += type;
  for (const size_t field : {count, size_t{0}, its_bytes}) append_little_endian(bytes, static_cast<uint32_t>(field));
}

template <class Number>
void append_array(std::string& bytes, char type, std::span<const Number> array) {
  bytes.reserve(bytes.size() + record_head_bytes + array.size_bytes());
  append_array_head(bytes, type, array.size(), array.size_bytes());
  bytes += bytes_of_array(array);
}

void append_string(std::string& bytes, char type, std::string_view text) {
  append_little_endian(bytes += type, static_cast<uint32_t>(text.size()));
  bytes += text;
}

}  // namespace

void check_file_size(uint64_t bytes, const OutputFile& out) {
  if (bytes <= UINT32_MAX) return;
  throw Error(Place::of_file(out.path().string()), "the bake is over FBX's limit of 4 GB",
              "bake a shorter range, or use --reduce");
}

OutRecord& OutRecord::add_child(std::string_view name, uint32_t value_count) {
  OutRecord& child = children_.emplace_back();
  child.name_ = std::string(name);
  child.value_count_ = value_count;
  return child;
}

void OutRecord::put(bool value) { values_ += {'C', static_cast<char>(value)}; }
void OutRecord::put(int32_t value) { append_little_endian(values_ += 'I', value); }
void OutRecord::put(int64_t value) { append_little_endian(values_ += 'L', value); }
void OutRecord::put(double value) { append_little_endian(values_ += 'D', value); }
void OutRecord::put(std::string_view text) { append_string(values_, 'S', text); }
void OutRecord::put(Blob blob) { append_string(values_, 'R', blob.bytes); }
void OutRecord::put(std::span<const int32_t> array) { append_array(values_, 'i', array); }
void OutRecord::put(std::span<const int64_t> array) { append_array(values_, 'l', array); }
void OutRecord::put(std::span<const float> array) { append_array(values_, 'f', array); }
void OutRecord::put(std::span<const double> array) { append_array(values_, 'd', array); }

template <class Number>
void OutRecord::put(const LateArray<Number>& array) {
  late_bytes_ = array.count * sizeof(Number);
  append_array_head(values_, std::is_same_v<Number, float> ? 'f' : 'l', array.count, late_bytes_);
  write_late_ = [array](OutputFile& out) {
    constexpr size_t part_bytes = 128 << 10;
    std::vector<Number> part(std::min(array.count, part_bytes / sizeof(Number)));
    for (size_t first = 0; first < array.count; first += part.size()) {
      part.resize(std::min(part.size(), array.count - first));
      array.fill(first, part);
      out.write(bytes_of_array<Number>(part));
    }
  };
}
template void OutRecord::put(const LateArray<int64_t>&);
template void OutRecord::put(const LateArray<float>&);

void OutRecord::put(const Affine& matrix) {
  const auto& [x, y, z, origin] = matrix;
  const std::array<double, 16> columns{x.x, x.y, x.z, 0, y.x,      y.y,      y.z,      0,
                                       z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1};
  put(std::span<const double>(columns));
}

// Autodesk's reader wants one after a layer, even though that has no children.
bool OutRecord::has_end_mark() const { return !children_.empty() || value_count_ == 0 || name_ == "AnimationLayer"; }

uint64_t OutRecord::size() const {
  uint64_t bytes =
      record_head_bytes + name_.size() + values_.size() + late_bytes_ + (has_end_mark() ? record_head_bytes : 0);
  for (const OutRecord& child : children_) bytes += child.size();
  return bytes;
}

void OutRecord::write(uint64_t start, OutputFile& out) const {
  if (!name_.empty()) {
    const uint64_t value_bytes = values_.size() + late_bytes_;
    std::string head;
    for (const uint64_t field : {start + size(), uint64_t{value_count_}, value_bytes}) {
      append_little_endian(head, static_cast<uint32_t>(field));
    }
    head += static_cast<char>(name_.size()) + name_;
    out.write(head);
    out.write(values_);
    if (write_late_) write_late_(out);
    start += head.size() + value_bytes;
  }
  for (const OutRecord& child : children_) {
    child.write(start, out);
    start += child.size();
  }
  if (has_end_mark()) out.write(std::string(record_head_bytes, '\0'));
}

void OutRecord::write_file(OutputFile& out) const {
  std::string head(binary_magic);
  append_little_endian(head += '\0', uint32_t{written_version});
  const uint64_t end = head.size() + size() - record_head_bytes;
  check_file_size(end, out);
  out.write(head);
  write(head.size(), out);

  // The first 16 bytes belong with the FileId and CreationTime records; Autodesk's reader checks that the three agree.
  std::string foot("\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e\0\0\0\0"sv);
  foot.append(16 - (end + foot.size()) % 16, '\0');
  append_little_endian(foot, uint32_t{written_version});
  foot.append(120, '\0');
  out.write(foot += "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b");
}

}  // namespace posebake::fbx
