#include "engines/unity/nodes/operations.h"

namespace posebake::unity {

KeyedChannels::KeyedChannels(const Rig& rig, const GraphClip& clip) : clip_(clip), keyed_(rig.layout.pose_floats()) {
  keeps_still_channels_ = true;
  const PoseLayout& layout = rig.layout;
  for (int joint = 0; joint < layout.joints; ++joint) {
    const GraphClip::Keyed& has = clip.keyed[joint];
    if (has.translation) store_vector(&keyed_[layout.translation(joint)], {1, 1, 1});
    if (has.rotation) store_rotation(&keyed_[layout.rotation(joint)], {1, 1, 1, 1});
    if (has.scale) store_vector(&keyed_[layout.scale(joint)], {1, 1, 1});
  }
  for (const int curve : clip.animated_curves) keyed_[layout.curve(curve)] = 1;
}

void KeyedChannels::run(PosePass& pass, Inputs inputs, Numbers /*numbers*/, float* out) const {
  pass.kernels().pick(pass.layout(), pass.read(inputs[0]), pass.read(inputs[1]), keyed_.data(), out);
}

JointOrigin KeyedChannels::origin_of(int joint, const Rig& /*rig*/, Inputs /*inputs*/, Numbers /*numbers*/) const {
  const GraphClip::Keyed& has = clip_.keyed[joint];
  const size_t input = has.translation || has.rotation || has.scale ? 1 : 0;
  return {{{input, 1, joint}}};
}

JointDifference::JointDifference(const GraphClip& reference) : reference_(reference) { keeps_still_channels_ = true; }

void JointDifference::run(PosePass& pass, Inputs inputs, Numbers /*numbers*/, float* out) const {
  pass.kernels().subtract_in_joint(pass.layout(), pass.read(inputs[0]), pass.read(PoseRef::of(*reference_.keys, 0)),
                                   out);
}

JointOrigin JointDifference::origin_of(int joint, const Rig& /*rig*/, Inputs /*inputs*/, Numbers /*numbers*/) const {
  return {{{0, 1, joint}}, "minus " + reference_.name};
}

AddLayer::AddLayer(const Rig& rig, const Rows& shares) : lane_shares_(shares) {
  keeps_still_channels_ = true;
  for (int joint = 0; joint < rig.layout.joints; ++joint) lane_shares_[rig.layout.lane_of[joint]] = shares[joint];
}

void AddLayer::run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const {
  pass.kernels().add_in_joint(pass.layout(), pass.read(inputs[0]), pass.read(inputs[1]), lane_shares_.data(),
                              static_cast<float>(numbers.weight()), out);
}

JointOrigin AddLayer::origin_of(int joint, const Rig& rig, Inputs /*inputs*/, Numbers numbers) const {
  return {{{0, 1, joint}, {1, numbers.weight() * lane_shares_[rig.layout.lane_of[joint]], joint}}};
}

}  // namespace posebake::unity
