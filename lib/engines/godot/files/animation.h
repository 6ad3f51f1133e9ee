#pragma once

#include <functional>

#include "engines/godot/files/variant.h"
#include "rig/take.h"

namespace posebake::godot {

enum class LoopMode { none, linear, ping_pong };

constexpr double shortest_animation = 0.001;

struct Key {
  double time = 0;
  Track::Value value{};
  double easing = 1;  // shapes the way to the next key; 0 holds
};

using Keys = std::vector<Key>;

struct AnimationTrack {
  // The first three are also the numbers of a joint's channels.
  enum Kind { position, rotation, scale, blend_shape, method, audio, other };

  Kind kind = other;
  std::string path;  // "Rig/Skeleton3D:hips"
  Place place;
  bool enabled = true;
  Interpolation interpolation = Interpolation::linear;
  bool loop_wrap = true;
  bool is_compressed = false;  // so it heads for a key past the clip's end, which others ignore

  // A track of a node's property, such as "Door:position" or "Face:blend_shapes/smile", which poses all the same.
  bool is_property = false;
  bool has_euler_keys = false;   // radians about x, y and z
  bool takes_short_way = false;  // between such angles

  // Converts them when called. It needs no file or Project to stay alive.
  std::function<Keys()> keys = {};

  // Of a method track, with the methods' names, or of an audio track, with none.
  std::vector<std::pair<double, std::string>> calls = {};

  bool moves_joint() const { return kind <= scale; }
  int width() const { return kind == rotation ? 4 : kind == blend_shape ? 1 : 3; }
  std::string_view subname() const;  // what follows the colon, or the blend shape's name
};

struct Animation {
  Place place;
  double length = 1;
  LoopMode loop_mode = LoopMode::none;
  std::vector<AnimationTrack> tracks;
  Warnings warnings;  // for when it is played
};

std::shared_ptr<const Animation> read_animation(const Resource& resource);

// The keys of one track of an Animation's `_compression`.
Keys decompress_keys(const Variant& compression, int index, AnimationTrack::Kind kind);

// A key's value, with any rotation as a unit quaternion.
Track::Value posed_value(const AnimationTrack& track, const Track::Value& value);

// A track of ours whose every sample, from 0 to `length`, is Godot's: exact where the keys are held or joined straight,
// and within a few millionths where they are eased or cubic. Empty if Godot would find no key.
Track sample_track(const AnimationTrack& track, double length, LoopMode loop_mode);

inline Track::Value key_value(const Vec3& v) { return {v.x, v.y, v.z, 0}; }
inline Track::Value key_value(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

// One channel of a transform.
Track::Value channel_of(const Transform& transform, int channel);
void set_channel(Transform& transform, int channel, const Track::Value& value);

}  // namespace posebake::godot
