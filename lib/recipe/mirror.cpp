#include "recipe/mirror.h"

namespace posebake {

Mirror::Mirror(const Rig& rig, int side, const std::vector<int>& joint_twins, std::vector<int> curve_twins)
    : side_(side), joints_(joint_twins.size()), curve_twins_(std::move(curve_twins)) {
  const std::vector<ModelJoint> rest = to_model_space(rig.skeleton, rig.skeleton.rest_pose());
  for (size_t joint = 0; joint < joints_.size(); ++joint) {
    Pairing& pairing = joints_[joint];
    pairing.twin = joint_twins[joint];
    if (pairing.twin < 0) continue;
    pairing.correction = normalized(inverse(reflected(rest[pairing.twin].rotation)) * rest[joint].rotation);
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 own;
      own[axis] = 1;
      const Vec3 twins = rotate(pairing.correction, own);
      for (int other = 0; other < 3; ++other) {
        if (std::abs(twins[other]) > 0.9) pairing.scale_axes[axis] = other;
      }
    }
    const auto [x, y, z] = pairing.scale_axes;
    if (x == y || y == z || x == z) pairing.scale_axes = {0, 1, 2};
  }
}

Quat Mirror::reflected(const Quat& q) const {
  Vec3 axis = -q.axis_part();
  axis[side_] = -axis[side_];
  return {axis.x, axis.y, axis.z, q.w};
}

void Mirror::run(PosePass& pass, std::span<const PoseRef> inputs, std::span<const double> /*numbers*/,
                 float* out) const {
  const Rig& rig = pass.rig();
  const float* pose = pass.read(inputs[0]);
  pass.copy({nullptr, pose}, out);
  for (int joint = 0; joint < rig.layout.joints; ++joint) {
    const Pairing& pairing = joints_[joint];
    if (pairing.twin < 0) continue;
    const Transform twin = rig.layout.get(pose, pairing.twin);
    const Transform twin_rest = rig.layout.get(rig.rest.data(), pairing.twin);
    const Quat into_parent = rig.parents[joint] < 0 ? Quat{} : inverse(joints_[rig.parents[joint]].correction);
    Vec3 moved = twin.translation - twin_rest.translation;
    moved[side_] = -moved[side_];
    Transform own = rig.layout.get(rig.rest.data(), joint);
    own.translation = own.translation + rotate(into_parent, moved);
    if (twin.rotation != twin_rest.rotation) own.rotation = into_parent * reflected(twin.rotation) * pairing.correction;
    for (int axis = 0; axis < 3; ++axis) {
      const int from = pairing.scale_axes[axis];
      own.scale[axis] = twin_rest.scale[from] == 0 ? twin.scale[from]
                                                   : own.scale[axis] * (twin.scale[from] / twin_rest.scale[from]);
    }
    rig.layout.set(out, joint, own);
  }
  for (int curve = 0; curve < rig.layout.curves; ++curve) {
    out[rig.layout.curve(curve)] = pose[rig.layout.curve(curve_twins_[curve])];
  }
}

}  // namespace posebake
