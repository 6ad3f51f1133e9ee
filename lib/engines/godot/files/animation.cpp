#include "engines/godot/files/animation.h"

#include <fmt/core.h>

#include <algorithm>

namespace posebake::godot {
namespace {

constexpr std::string_view blend_shape_prefix = "blend_shapes/";

std::span<const double> finite_numbers(const Variant& value) { return value.numbers(value.numbers().size()); }

Keys in_time_order(Keys keys, const Variant& written) {
  if (!std::is_sorted(keys.begin(), keys.end(), [](const Key& a, const Key& b) { return a.time < b.time; }))
    written.fail("these keys are not in order of time", "move one of them in Godot's editor, and save again");
  return keys;
}

// Time, easing and value, one key after another.
Keys flat_keys(const Variant& written, int width) {
  const std::span<const double> numbers = finite_numbers(written);
  const size_t stride = 2 + width;
  if (numbers.size() % stride != 0) written.fail(fmt::format("each of these keys needs {} numbers", stride));
  Keys keys(numbers.size() / stride);
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = {numbers[i * stride], {}, numbers[i * stride + 1]};
    std::copy_n(&numbers[i * stride + 2], width, keys[i].value.begin());
  }
  return in_time_order(std::move(keys), written);
}

Keys property_keys(const Variant& written, int width) {
  const std::span<const Variant> values = written.at("values").items();
  const std::span<const double> times = written.at("times").numbers(values.size());
  const Variant* easings = written.find("transitions");
  const std::span<const double> easing = easings ? easings->numbers(values.size()) : std::span<const double>();
  Keys keys(values.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = {times[i], {width == 1 ? values[i].number() : 0}, easings ? easing[i] : 1};
    if (width > 1) std::copy_n(values[i].numbers(width).begin(), width, keys[i].value.begin());
  }
  return in_time_order(std::move(keys), written);
}

void read_property_track(AnimationTrack& track, const Variant& keys) {
  const std::string_view property = track.subname();
  const std::span<const Variant> values = keys.at("values").items();
  if (values.empty()) return;
  // A 2D node's properties have the same names.
  const size_t width = values[0].kind() == Variant::Kind::numbers ? values[0].numbers().size() : 1;
  if (property == "position" && width == 3) track.kind = AnimationTrack::position;
  if (property == "scale" && width == 3) track.kind = AnimationTrack::scale;
  track.has_euler_keys = property == "rotation" && width == 3;
  if (track.has_euler_keys || (property == "quaternion" && width == 4)) track.kind = AnimationTrack::rotation;
  if (property.starts_with(blend_shape_prefix)) track.kind = AnimationTrack::blend_shape;
  track.is_property = true;
  if (const Variant* update = keys.find("update"); update && update->number() == 1)
    track.interpolation = Interpolation::step;
  track.keys = [keys, width] { return property_keys(keys, static_cast<int>(std::min<size_t>(width, 4))); };
}

void read_calls(AnimationTrack& track, const Variant& keys) {
  const bool is_method = track.kind == AnimationTrack::method;
  const std::span<const Variant> calls = keys.at(is_method ? "values" : "clips").items();
  const std::span<const double> times = keys.at("times").numbers(calls.size());
  for (size_t i = 0; i < calls.size(); ++i)
    track.calls.emplace_back(times[i], is_method ? calls[i].at("method").text() : "");
}

AnimationTrack read_track(const Properties& all, const std::string& prefix, const Variant& type) {
  constexpr std::string_view type_names[] = {"position_3d", "rotation_3d", "scale_3d",
                                             "blend_shape", "method",      "audio"};
  // The last two are for angles, and differ only in going the short way round.
  constexpr Interpolation interpolations[] = {Interpolation::step, Interpolation::linear, Interpolation::cubic,
                                              Interpolation::linear, Interpolation::cubic};
  const auto kind = std::find(std::begin(type_names), std::end(type_names), type.text()) - std::begin(type_names);
  const int interpolation = all.integer(prefix + "interp", 0, 4, 1);
  AnimationTrack track{
      static_cast<AnimationTrack::Kind>(kind), all.text(prefix + "path"),     type.place(),
      all.boolean(prefix + "enabled", true),   interpolations[interpolation], all.boolean(prefix + "loop_wrap", true)};
  track.takes_short_way = interpolation > 2;
  track.keys = [] { return Keys(); };
  if (const Variant* index = all.find(prefix + "compressed_track");
      index && track.kind <= AnimationTrack::blend_shape) {
    const Variant* pages = all.find("_compression");
    if (!pages) index->fail("this track is compressed, but its animation has no `_compression`");
    track.interpolation = Interpolation::linear;
    track.loop_wrap = false;
    track.is_compressed = true;
    track.keys = [compression = *pages, number = index->integer(0, 1 << 24), kind = track.kind] {
      return decompress_keys(compression, number, kind);
    };
  } else if (const Variant* keys = all.find(prefix + "keys")) {
    if (track.kind <= AnimationTrack::blend_shape) {
      track.keys = [written = *keys, width = track.width()] { return flat_keys(written, width); };
    } else if (track.kind != AnimationTrack::other) {
      read_calls(track, *keys);
    } else if (type.text() == "value") {
      read_property_track(track, *keys);
    }
  }
  return track;
}

}  // namespace

std::string_view AnimationTrack::subname() const {
  const size_t colon = path.find(':');
  if (colon == std::string::npos) return {};
  const bool has_prefix = is_property && kind == blend_shape;
  return std::string_view(path).substr(colon + 1 + (has_prefix ? blend_shape_prefix.size() : 0));
}

std::shared_ptr<const Animation> read_animation(const Resource& resource) {
  if (resource.imported) return resource.imported;
  if (resource.type != "Animation")
    throw Error(resource.place, fmt::format("a library holds this {}, which is no Animation", resource.type));
  const Properties& all = resource.properties;
  const double length = all.number("length", 1);
  if (length > 1e6) all.find("length")->fail("this length is past the limit of a million seconds");
  auto animation = std::make_shared<Animation>();
  animation->place = resource.place;
  animation->length = static_cast<float>(std::max(length, shortest_animation));
  animation->loop_mode = static_cast<LoopMode>(all.integer("loop_mode", 0, 2, all.boolean("loop", false)));
  while (const Variant* type = all.find(fmt::format("tracks/{}/type", animation->tracks.size())))
    animation->tracks.push_back(read_track(all, fmt::format("tracks/{}/", animation->tracks.size()), *type));
  return animation;
}

Track::Value channel_of(const Transform& transform, int channel) {
  if (channel == AnimationTrack::rotation) return key_value(transform.rotation);
  return key_value(channel == AnimationTrack::position ? transform.translation : transform.scale);
}

void set_channel(Transform& transform, int channel, const Track::Value& value) {
  if (channel == AnimationTrack::rotation) {
    transform.rotation = to_quat(value);
  } else {
    (channel == AnimationTrack::position ? transform.translation : transform.scale) = to_vec3(value);
  }
}

}  // namespace posebake::godot
