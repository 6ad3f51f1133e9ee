#include "engines/unity/files/masks.h"

namespace posebake::unity {
namespace {

// In the order of a mask's words. A side is added to those that have one.
enum BodyPart { root_part, body_part, head_part, leg_part, arm_part = 5, fingers_part = 7, no_part = -1 };

// Each is eight hexadecimal digits.
bool has_part(const std::string& words, int part) {
  const size_t start = static_cast<size_t>(part) * 8;
  return words.size() < start + 8 || words.compare(start, 8, "00000000") != 0;
}

// For each human bone. The hips are the body's position and orientation, which go with the root.
std::vector<int> parts_of(const Humanoid& body, const Skeleton& skeleton) {
  std::vector<int> parts(skeleton.joints.size(), no_part);
  const auto set = [&](const std::vector<int>& joints, int part) {
    for (const int joint : joints) {
      if (joint >= 0) parts[joint] = part;
    }
  };
  set(body.spine, body_part);
  set({body.pelvis, body.chest}, body_part);
  set(body.neck, head_part);
  set({body.head}, head_part);
  for (int joint = body.hips; joint >= 0; joint = skeleton.joints[joint].parent) parts[joint] = root_part;
  for (int side = 0; side < 2; ++side) {
    for (const auto& [limb, part] : {std::pair(&body.arms[side], arm_part), std::pair(&body.legs[side], leg_part)}) {
      set({limb->girdle, limb->upper, limb->middle, limb->end, limb->tip}, part + side);
      for (const TwistBone& twist : limb->twists) set({twist.joint}, part + side);
    }
    for (const Finger& finger : body.fingers[side]) {
      set(finger.joints, fingers_part + side);
      set({finger.metacarpal}, fingers_part + side);
    }
  }
  return parts;
}

}  // namespace

MaskWeights mask_weights(const Property& mask, const Figure& figure, const Humanoid* body) {
  const bool is_clips = static_cast<bool>(mask["maskType"]);
  const std::vector<Property> elements = mask[is_clips ? "transformMask" : "m_Elements"].items();
  const Skeleton& skeleton = figure.skeleton;
  MaskWeights weights{std::vector<double>(skeleton.joints.size(), elements.empty() ? 1 : 0),
                      std::vector<double>(skeleton.curves.size(), 1)};
  std::vector<bool> is_listed(skeleton.joints.size());
  for (const Property& element : elements) {
    const std::string path = element[is_clips ? "path" : "m_Path"].text();
    const bool is_on = element[is_clips ? "weight" : "m_Weight"].number(1) > 0;
    if (path.empty()) weights.root_motion = is_on;
    const int joint = figure.paths.find(path).value_or(-1);
    if (joint < 0) continue;
    // Importing a skeleton again lists its paths twice.
    if (is_on) weights.joints[joint] = 1;
    is_listed[joint] = true;
  }
  if (body == nullptr) return weights;

  const std::string words = mask[is_clips ? "bodyMask" : "m_Mask"].text();
  const std::vector<int> parts = parts_of(*body, skeleton);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    if (parts[joint] != no_part) {
      weights.joints[joint] = has_part(words, parts[joint]) ? 1 : 0;
    } else if (!is_listed[joint] && parent >= 0) {
      weights.joints[joint] = weights.joints[parent];
    }
  }
  weights.root_motion = has_part(words, root_part);
  return weights;
}

}  // namespace posebake::unity
