#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "base/text.h"
#include "engines/godot/files/byte_reader.h"
#include "engines/godot/files/readers.h"
#include "formats/scene/scene_folder.h"

namespace posebake::godot {
namespace {

// A compressed file is a table of blocks, each packed by itself. What they hold has no magic number of its own.
std::string decompressed(std::string_view bytes, const Place& place, bool first_block_only) {
  constexpr uint32_t zstd_mode = 2;
  ByteReader table(bytes, place), blocks(bytes, place);
  table.take(4);
  const uint32_t mode = table.u32();
  const uint64_t block_size = table.u32(), total = table.u32();
  if (mode != zstd_mode || block_size == 0) table.damaged("it is not compressed as Godot 4 compresses resources");
  MemoryBudget(place, "this file").spend(total, 1);
  blocks.seek(table.position() + (total / block_size + 1) * 4);
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string plain;
  while (plain.size() < (first_block_only ? 1 : total)) {
    const std::string_view block = blocks.take(table.u32());
    const size_t start = plain.size(), size = std::min(block_size, total - start);
    if (size == 0 || ZSTD_getFrameContentSize(block.data(), block.size()) != size)
      table.damaged("a compressed block has the wrong size");
    plain.resize(start + size);
    if (ZSTD_decompressDCtx(context.get(), &plain[start], size, block.data(), block.size()) != size)
      table.damaged("a compressed block cannot be unpacked");
  }
  return plain;
}

std::string uid_text(uint64_t id) {
  if (static_cast<int64_t>(id) < 0) return {};
  constexpr std::string_view digits = "abcdefghijklmnopqrstuvwxy012345678";
  std::string text;
  do {
    text.insert(text.begin(), digits[id % digits.size()]);
    id /= digits.size();
  } while (id != 0);
  return text.insert(0, "uid://");
}

enum class Scalar { real, float32, float64, int32, int64 };

// The types that are only numbers: so many of one kind, or a count and then so many for each element.
struct NumericType {
  uint32_t tag;
  Scalar scalar;
  int width;
  bool is_packed = false;
};

constexpr NumericType numeric_types[] = {
    {10, Scalar::real, 2},           // Vector2
    {11, Scalar::real, 4},           // Rect2
    {12, Scalar::real, 3},           // Vector3
    {13, Scalar::real, 4},           // Plane
    {14, Scalar::real, 4},           // Quaternion
    {15, Scalar::real, 6},           // AABB
    {16, Scalar::real, 9},           // Basis
    {17, Scalar::real, 12},          // Transform3D
    {18, Scalar::real, 6},           // Transform2D
    {20, Scalar::float32, 4},        // Color
    {23, Scalar::int32, 1},          // RID
    {32, Scalar::int32, 1, true},    // PackedInt32Array
    {33, Scalar::float32, 1, true},  // PackedFloat32Array
    {35, Scalar::real, 3, true},     // PackedVector3Array
    {36, Scalar::float32, 4, true},  // PackedColorArray
    {37, Scalar::real, 2, true},     // PackedVector2Array
    {45, Scalar::int32, 2},          // Vector2i
    {46, Scalar::int32, 4},          // Rect2i
    {47, Scalar::int32, 3},          // Vector3i
    {48, Scalar::int64, 1, true},    // PackedInt64Array
    {49, Scalar::float64, 1, true},  // PackedFloat64Array
    {50, Scalar::real, 4},           // Vector4
    {51, Scalar::int32, 4},          // Vector4i
    {52, Scalar::real, 16},          // Projection
    {53, Scalar::real, 4, true},     // PackedVector4Array
};

enum ValueTag : uint32_t {
  nil_tag = 1,
  bool_tag = 2,
  int32_tag = 3,
  real_tag = 4,
  string_tag = 5,
  node_path_tag = 22,
  object_tag = 24,
  dictionary_tag = 26,
  array_tag = 30,
  byte_array_tag = 31,
  string_array_tag = 34,
  int64_tag = 40,
  float64_tag = 41,
  callable_tag = 42,
  signal_tag = 43,
  string_name_tag = 44,
};

class BinaryParser {
 public:
  BinaryParser(std::string_view bytes, const Place& place, bool header_only)
      : place_(place),
        unpacked_(bytes.starts_with("RSCC") ? decompressed(bytes, place, header_only) : std::string()),
        in_(bytes.starts_with("RSCC") ? unpacked_ : bytes, place),
        budget_(place, "its values") {
    if (bytes.starts_with("RSRC")) in_.take(4);
    read_header();
  }

  const std::string& uid() const { return uid_; }

  const std::vector<Link>& read_links() {
    for (uint32_t count = in_.u32(); count > 0; --count) names_.push_back(text(in_.u32()));
    for (uint32_t count = in_.u32(); count > 0; --count)
      links_.push_back({text(in_.u32()), text(in_.u32()), flags_ & has_uids ? uid_text(in_.u64()) : "", place_});
    return links_;
  }

  std::unique_ptr<const ResourceFile> resource_file() {
    read_links();
    std::vector<uint64_t> offsets;
    for (uint32_t count = in_.u32(); count > 0; --count) {
      text(in_.u32());
      offsets.push_back(in_.u64());
    }
    if (offsets.empty()) in_.damaged("it holds no resource");
    for (const uint64_t offset : offsets) {
      if (offset < in_.position()) in_.damaged("its resources overlap");
      in_.seek(offset);
      Resource resource{text(in_.u32()), place_};
      for (uint32_t count = in_.u32(); count > 0; --count) {
        const std::string property = name();
        resource.properties.set(property, value(0));
      }
      file_->resources.push_back(std::move(resource));
    }
    const Resource& last = file_->resources.back();
    if (const Variant* bundle = last.properties.find("_bundled"); bundle && last.type == "PackedScene") {
      file_->nodes = unpack_scene(*bundle);
    } else {
      file_->main = &last;
    }
    return std::move(file_);
  }

 private:
  enum Flag : uint32_t { has_uids = 2, has_doubles = 4, has_script_class = 8 };
  static constexpr uint32_t high_bit = 0x80000000;

  void read_header() {
    if (in_.u32() != 0) throw Error(place_, "this resource is big-endian", "save it again in Godot 4's editor");
    in_.u32();
    const uint32_t major_version = in_.u32();
    in_.u32();
    const uint32_t format = in_.u32();
    if (major_version < 4) refuse_godot3(place_);
    if (format > 6) refuse_newer_format(place_, static_cast<int>(format));
    text(in_.u32());
    in_.u64();
    flags_ = in_.u32();
    const uint64_t id = in_.u64();
    if (flags_ & has_uids) uid_ = uid_text(id);
    if (flags_ & has_script_class) text(in_.u32());
    in_.take(44);  // reserved
  }

  std::string text(uint32_t size) {
    const std::string_view bytes = in_.take(size);
    budget_.spend(1, size + sizeof(Link));
    return valid_utf8(bytes.substr(0, bytes.find('\0')));
  }

  std::string name() {
    const uint32_t id = in_.u32();
    if (id & high_bit) return text(id & ~high_bit);
    if (id >= names_.size()) in_.damaged("a name is not in its table");
    budget_.spend(2, names_[id].size());
    return names_[id];
  }

  double scalar(Scalar kind) {
    if (kind == Scalar::int32) return static_cast<int32_t>(in_.u32());
    if (kind == Scalar::int64) return static_cast<double>(static_cast<int64_t>(in_.u64()));
    if (kind == Scalar::float64 || (kind == Scalar::real && flags_ & has_doubles))
      return std::bit_cast<double>(in_.u64());
    return std::bit_cast<float>(in_.u32());
  }

  Variant numbers(uint32_t tag) {
    const auto* type = std::find_if(std::begin(numeric_types), std::end(numeric_types),
                                    [&](const NumericType& known) { return known.tag == tag; });
    if (type == std::end(numeric_types)) in_.damaged(fmt::format("a value has the unknown type {}", tag));
    const uint64_t count = uint64_t{type->is_packed ? in_.u32() : 1} * type->width;
    ByteReader(in_).take(count * 4);
    budget_.spend(count, sizeof(double));
    std::vector<double> all(count);
    for (double& number : all) number = scalar(type->scalar);
    return Variant::of_numbers(std::move(all), place_);
  }

  Variant node_path() {
    const uint32_t names = in_.u16(), subnames = in_.u16();
    std::string path = subnames & 0x8000 ? "/" : "";
    for (uint32_t i = 0; i < names; ++i) path.append(i == 0 ? "" : "/").append(name());
    for (uint32_t i = 0; i < (subnames & 0x7FFF); ++i) path.append(":").append(name());
    return Variant::of_text(std::move(path), place_);
  }

  Variant object() {
    enum Form : uint32_t { none, by_path, own, by_index };
    const uint32_t form = in_.u32();
    if (form == none) return Variant::nil(place_);
    if (form == by_path) return Variant::of_link({text(in_.u32()), text(in_.u32()), "", place_}, place_);
    const uint32_t index = in_.u32();
    if (form == own && index < file_->resources.size()) return Variant::of_resource(file_->resources[index], place_);
    if (form != by_index || index >= links_.size()) in_.damaged("a value names a resource that is not there");
    budget_.spend(1, links_[index].path.size() + links_[index].type.size());
    return Variant::of_link(links_[index], place_);
  }

  Variant array(bool of_strings, int depth) {
    std::vector<Variant> items;
    for (uint32_t count = in_.u32() & ~high_bit; count > 0; --count)
      items.push_back(of_strings ? Variant::of_text(text(in_.u32()), place_) : value(depth));
    return Variant::of_array(std::move(items), place_);
  }

  Variant dictionary(int depth) {
    std::vector<Variant::Entry> entries;
    for (uint32_t count = in_.u32() & ~high_bit; count > 0; --count)
      entries.push_back({value(depth).as_key(), value(depth)});
    return Variant::of_dictionary(std::move(entries), place_);
  }

  Variant byte_array() {
    const uint32_t size = in_.u32();
    const std::string_view bytes = in_.take(size);
    in_.take((4 - size % 4) % 4);
    return Variant::of_bytes(std::string(bytes), place_);
  }

  Variant value(int depth) {
    if (++depth > limits::nesting) in_.damaged(fmt::format("values nest past the limit of {}", limits::nesting));
    budget_.spend(1, 2 * sizeof(Variant::Entry));
    switch (const uint32_t tag = in_.u32()) {
      case nil_tag:
      case callable_tag:
      case signal_tag:
        return Variant::nil(place_);
      case bool_tag:
        return Variant::of_boolean(in_.u32() != 0, place_);
      case int32_tag:
        return Variant::of_number(scalar(Scalar::int32), place_);
      case int64_tag:
        return Variant::of_number(scalar(Scalar::int64), place_);
      case real_tag:
        return Variant::of_number(scalar(Scalar::real), place_);
      case float64_tag:
        return Variant::of_number(scalar(Scalar::float64), place_);
      case string_tag:
      case string_name_tag:
        return Variant::of_text(text(in_.u32()), place_);
      case node_path_tag:
        return node_path();
      case object_tag:
        return object();
      case dictionary_tag:
        return dictionary(depth);
      case array_tag:
      case string_array_tag:
        return array(tag == string_array_tag, depth);
      case byte_array_tag:
        return byte_array();
      default:
        return numbers(tag);
    }
  }

  Place place_;
  std::string unpacked_;
  ByteReader in_;
  MemoryBudget budget_;
  uint32_t flags_ = 0;
  std::string uid_;
  std::vector<std::string> names_;
  std::vector<Link> links_;
  std::unique_ptr<ResourceFile> file_ = std::make_unique<ResourceFile>();
};

}  // namespace

bool is_binary_resource(std::string_view bytes) { return bytes.starts_with("RSRC") || bytes.starts_with("RSCC"); }

std::unique_ptr<const ResourceFile> read_binary_resource(const std::string& name, std::string_view bytes) {
  return BinaryParser(bytes, Place::of_file(name), false).resource_file();
}

std::vector<Link> links_of_binary_resource(std::string_view bytes, const Place& place) {
  return BinaryParser(bytes, place, false).read_links();
}

std::string uid_of_binary_resource(std::string_view start) { return BinaryParser(start, {}, true).uid(); }

}  // namespace posebake::godot
