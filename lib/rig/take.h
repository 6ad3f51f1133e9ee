#pragma once

#include <array>
#include <string>
#include <vector>

#include "rig/skeleton.h"

namespace posebake {

enum class Interpolation { step, linear, cubic };

// The keys of one channel, as a file gives them. Before the first key and after the last it holds their values.
struct Track {
  using Value = std::array<double, 4>;

  int width = 0;  // 1 for a curve, 3 for a translation or scale, 4 for a rotation, which `linear` slerps
  Interpolation interpolation = Interpolation::linear;

  // Never decreasing. Two keys at one time make a jump: the first is the value just before, the second from then on.
  std::vector<double> times;

  // `width` numbers a key. A cubic key has three times as many: in-tangent, value and out-tangent, as in glTF.
  std::vector<float> values;

  bool empty() const { return times.empty(); }
  bool constant() const;
  Value key(size_t index) const;

  // A key within the time tolerance counts as reached. Rotations come out with unit length.
  Value at(double time) const;

  // The value as `time` is approached from below; differs from `at` only on a jump.
  Value just_before(double time) const;
};

// An empty track holds the rest pose.
struct JointTracks {
  Track translation{3};
  Track rotation{4};
  Track scale{3};

  Transform at(double time, const Transform& rest) const;
};

// One animation of one skeleton, from time 0 to `duration`, with an entry for each of its joints and curves.
struct Take {
  std::string name;
  double duration = 0;
  std::vector<JointTracks> joints;
  std::vector<Track> curves;

  std::vector<Transform> pose_at(double time, const Skeleton& skeleton) const;
};

inline Vec3 to_vec3(const Track::Value& v) { return {v[0], v[1], v[2]}; }
inline Quat to_quat(const Track::Value& v) { return {v[0], v[1], v[2], v[3]}; }

}  // namespace posebake
