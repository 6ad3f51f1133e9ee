#include "rig/pose_change.h"

#include <array>

#include "base/time.h"

namespace posebake {
namespace {

// The furthest that a joint turns, moves and grows between two poses.
std::array<Farthest, 3> leap_between(const Anatomy& body, const LocalPose& a, const LocalPose& b) {
  std::array<Farthest, 3> leap;
  for (int joint = 0; joint < body.joints(); ++joint) {
    leap[SeamJump::turn].consider(joint, angle_between(a[joint].rotation, b[joint].rotation));
    leap[SeamJump::shift].consider(joint, body.shift(a, b, joint));
    leap[SeamJump::growth].consider(joint, scale_change(a[joint].scale, b[joint].scale));
  }
  return leap;
}

}  // namespace

double scale_change(const Vec3& a, const Vec3& b) { return length(a - b) / std::max({length(a), length(b), 1e-9}); }

std::optional<SeamJump> find_seam_jump(const Anatomy& body, double duration,
                                       const std::function<LocalPose(double time)>& pose_at) {
  // A loop that leaves out its last frame jumps by one frame of its own, which at 24 a second is more than 1/30 s.
  constexpr double step_seconds = 1.0 / 30, allowance = 1.3;
  const double unseen[] = {1, 0.003 * body.size, 0.01};
  LocalPose before = pose_at(0);
  const std::array<Farthest, 3> seam = leap_between(body, before, pose_at(duration));
  double usual[3] = {};
  const auto first_excess = [&] {
    int kind = 0;
    while (kind < 3 && seam[kind].amount <= std::max(unseen[kind], allowance * usual[kind])) ++kind;
    return kind;
  };
  const double step = std::max(step_seconds, duration / 100'000);
  for (int i = 1; first_excess() < 3 && !reached((i - 1) * step, duration); ++i) {
    LocalPose pose = pose_at(std::min(i * step, duration));
    const std::array<Farthest, 3> leap = leap_between(body, before, pose);
    for (int kind = 0; kind < 3; ++kind) usual[kind] = std::max(usual[kind], leap[kind].amount);
    before = std::move(pose);
  }
  const int kind = first_excess();
  if (kind == 3) return std::nullopt;
  return SeamJump{static_cast<SeamJump::Kind>(kind), seam[kind].joint, seam[kind].amount, usual[kind]};
}

}  // namespace posebake
