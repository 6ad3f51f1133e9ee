#pragma once

#include "engines/unity/files/asset_file.h"
#include "rig/take.h"

// The curves of a .anim file, in our handedness: Unity's X is mirrored.
namespace posebake::unity {

inline Vec3 right_handed(const Vec3& position) { return {0 - position.x, position.y, position.z}; }
inline Quat right_handed(const Quat& q) { return {q.x, 0 - q.y, 0 - q.z, q.w}; }

constexpr double longest_clip = 1e6;  // seconds

struct TextCurve {
  enum class Kind { position, rotation, euler, scale, blend_shape };

  Kind kind = Kind::position;
  std::string path;   // of a transform, from the Animator's
  std::string shape;  // a blend shape's name
  Property keys;

  // A blend shape's is from 0 to 1.
  Track track() const;
};

// Those that can be played and have keys.
std::vector<TextCurve> curves_of(const Property& clip);

struct UnplayedCurves {
  Property first;
  std::string what;  // as in "has muscle curves, which ..."
  std::string remedy;
};

std::vector<UnplayedCurves> unplayed_curves(const Property& clip);

}  // namespace posebake::unity
