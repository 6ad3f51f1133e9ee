#include "engines/unity/files/based_upon.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rig/model_pose.h"

namespace posebake::unity {

void warn_of_based_upon(const RootSettings& settings, const Take& take, const Figure& figure, int root,
                        const Humanoid* body, Warnings& warnings) {
  constexpr double least_metres = 0.001, least_foot_metres = 0.01, least_degrees = 0.5;
  if (!settings.height_basis && !settings.ground_basis && !settings.heading_basis) return;
  const auto warn_if = [&](bool would_move, const Property& basis, const char* of_what) {
    if (!basis || !would_move) return;
    warnings.push_back({"not-honoured", basis.place(),
                        fmt::format("the clip \"{}\" bases its root's {} upon something other than Original, which is "
                                    "not honoured: it starts as the file has it",
                                    take.name, of_what),
                        "set that Based Upon to Original, and place the character in the animation itself"});
  };
  const Skeleton& skeleton = figure.skeleton;
  const ModelPose rest = pose_in_model(skeleton, skeleton.rest_pose());
  const ModelPose first = pose_in_model(skeleton, take.pose_at(0, skeleton));
  if (body != nullptr) {
    const auto lower_ankle = [&](const ModelPose& pose) {
      return std::min(pose[body->legs[0].end].position().y, pose[body->legs[1].end].position().y);
    };
    // Feet that start on the ground stay as they are, unless their height becomes root motion.
    const bool stands = settings.height_is_of_feet && !settings.axes[1] &&
                        std::abs(lower_ankle(first) - lower_ankle(rest)) < least_foot_metres;
    return warn_if(!stands, settings.height_basis, "height");
  }
  const int top = figure.paths.root();
  const Vec3 offset = first[root].position() - (top < 0 || top == root ? Vec3{} : first[top].position());
  const Quat turn = first[root].rotation * inverse(rest[root].rotation);
  warn_if(std::abs(offset.y) > least_metres, settings.height_basis, "height");
  warn_if(length(Vec3{offset.x, 0, offset.z}) > least_metres, settings.ground_basis, "position over the ground");
  warn_if(angle_between(normalized(Quat{0, turn.y, 0, turn.w}), {}) > least_degrees, settings.heading_basis,
          "rotation");
}

}  // namespace posebake::unity
