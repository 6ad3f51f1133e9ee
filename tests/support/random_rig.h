#pragma once

#include <algorithm>
#include <cstring>
#include <random>

#include "math/functions.h"
#include "recipe/pose_pass.h"

namespace posebake::test {

// Seeded rigs and poses.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(engine_()) / 4294967296.0;
  }
  int below(int count) { return static_cast<int>(engine_() % count); }
  Vec3 point(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  Quat rotation(double most = 180) {
    const Vec3 axis = normalized(point(1));
    return axis_angle(axis, between(-most, most));
  }
  Transform transform() { return {point(1), rotation(), Vec3{1, 1, 1} + point(0.3)}; }

  Rig rig(int joints) {
    Skeleton skeleton{{}, {{"a"}, {"b"}}};
    for (int i = 0; i < joints; ++i)
      skeleton.joints.push_back({std::to_string(i), i == 0 ? -1 : below(i), transform()});
    sort_joints(skeleton.joints);
    return Rig(skeleton);
  }

  Rows pose(const Rig& rig) {
    Rows made = rig.rest;
    for (int joint = 0; joint < rig.layout.joints; ++joint) rig.layout.set(made.data(), joint, transform());
    for (int curve = 0; curve < rig.layout.curves; ++curve)
      made[rig.layout.curve(curve)] = static_cast<float>(between(0, 1));
    return made;
  }

 private:
  std::mt19937 engine_;
};

inline Rows evaluated(const Rig& rig, const Recipe& recipe, const PoseRef& pose,
                      const Kernels& kernels = available_kernels().front()) {
  Rows out(rig.layout.stride());
  PosePass(rig, kernels).evaluate(recipe, pose, out.data());
  return out;
}

inline bool same_bits(const Rows& a, const Rows& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

// The largest difference of any joint's rotation in radians, translation or scale.
inline double distance(const std::vector<Transform>& a, const std::vector<Transform>& b) {
  double most = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    most = std::max({most, math::radians(angle_between(a[i].rotation, b[i].rotation)),
                     length(a[i].translation - b[i].translation), length(a[i].scale - b[i].scale)});
  }
  return most;
}

inline double distance(const Rig& rig, const Rows& a, const Rows& b) {
  return distance(rig.layout.transforms(a.data()), rig.layout.transforms(b.data()));
}

}  // namespace posebake::test
