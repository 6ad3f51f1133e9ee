#include <algorithm>
#include <array>

#include "base/limits.h"
#include "engines/godot/files/animation.h"
#include "engines/godot/files/byte_reader.h"

namespace posebake::godot {
namespace {

// Each part of a value, as a fraction of its range.
using Quantized = std::array<uint16_t, 3>;

// Gives zeros past the end, since the engine may count one key more in a page's last packet than it stores.
class BitReader {
 public:
  explicit BitReader(ByteReader& bytes) : bytes_(bytes) {}

  uint32_t read(uint32_t width) {
    for (; count_ < width; count_ += 8) bits_ |= static_cast<uint32_t>(bytes_.field(bytes_.at_end() ? 0 : 1)) << count_;
    const uint32_t value = bits_ & ((1U << width) - 1);
    bits_ >>= width;
    count_ -= width;
    return value;
  }

 private:
  ByteReader& bytes_;
  uint32_t bits_ = 0, count_ = 0;
};

// An axis folded onto an octahedron, and an angle.
Quat unfolded_rotation(const Vec3& unit) {
  Vec3 axis{unit.x * 2 - 1, unit.y * 2 - 1, 0};
  axis.z = 1 - std::abs(axis.x) - std::abs(axis.y);
  const double fold = std::clamp(-axis.z, 0.0, 1.0);
  for (int i = 0; i < 2; ++i) axis[i] += axis[i] >= 0 ? -fold : fold;
  return axis_angle(normalized(axis), unit.z * 360);
}

Track::Value dequantized(const Quantized& parts, AnimationTrack::Kind kind, std::span<const double> box) {
  constexpr double blend_shape_range = 8;
  const Vec3 unit{parts[0] / 65535.0, parts[1] / 65535.0, parts[2] / 65535.0};
  if (kind == AnimationTrack::rotation) return key_value(unfolded_rotation(unit));
  if (kind == AnimationTrack::blend_shape) return {(unit.x * 2 - 1) * blend_shape_range};
  return {box[0] + unit.x * box[3], box[1] + unit.y * box[4], box[2] + unit.z * box[5]};
}

// A packet is one whole key, and then the differences to up to fifteen more in as few bits as they need.
void read_packet(ByteReader data, uint32_t frame, uint32_t further_keys, int parts,
                 const std::function<void(uint32_t, const Quantized&)>& add_key) {
  Quantized value{};
  for (int i = 0; i < parts; ++i) value[i] = static_cast<uint16_t>(data.u16());
  add_key(frame, value);
  if (further_keys == 0) return;
  const uint32_t widths = data.u16();
  BitReader bits(data);
  for (; further_keys > 0; --further_keys) {
    frame += bits.read((widths >> 12) + 1);
    for (int i = 0; i < parts; ++i) {
      const uint32_t width = (widths >> (4 * i)) & 15;
      if (width == 0) continue;
      const uint32_t size = bits.read(width);
      value[i] = static_cast<uint16_t>(value[i] + (bits.read(1) != 0 ? ~size : size));
    }
    add_key(frame, value);
  }
}

}  // namespace

Keys decompress_keys(const Variant& compression, int index, AnimationTrack::Kind kind) {
  if (compression.at("format_version").number() > 1) {
    compression.fail("this animation is compressed in a way that this release does not know",
                     "turn Compression off in the AnimationPlayer's import settings");
  }
  const double rate = compression.at("fps").integer(1, 1 << 20);
  const std::span<const Variant> boxes = compression.at("bounds").items();
  if (index >= std::ssize(boxes)) compression.fail("a compressed track has no bounds");
  const std::span<const double> box = boxes[index].numbers(6);
  Keys keys;
  for (const Variant& page : compression.at("pages").items()) {
    const double start = page.at("time_offset").number();
    while (!keys.empty() && keys.back().time > start + 0.5 / rate) keys.pop_back();
    // Nothing is interpolated from one page to the next.
    if (!keys.empty() && keys.back().time < start) keys.push_back({start, keys.back().value});
    ByteReader packets(page.at("data").bytes(), page.place());
    packets.seek(uint64_t{12} * index);
    const uint64_t first_packet = packets.u32(), count = packets.u32(), first_data = packets.u32();
    packets.seek(first_packet);
    for (uint64_t i = 0; i < count; ++i) {
      const uint32_t frame = packets.u16(), where = packets.u16();
      ByteReader data = packets;
      data.seek(first_data + uint64_t{where & 0xFFF} * 4);
      read_packet(data, frame, where >> 12, kind == AnimationTrack::blend_shape ? 1 : 3,
                  [&](uint32_t at, const Quantized& value) {
                    const double time = std::max(start + at / rate, keys.empty() ? start : keys.back().time);
                    keys.push_back({time, dequantized(value, kind, box)});
                  });
      if (std::ssize(keys) > limits::keys / 10) packets.damaged("a compressed track has too many keys");
    }
  }
  return keys;
}

}  // namespace posebake::godot
