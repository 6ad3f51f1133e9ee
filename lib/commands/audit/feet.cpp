#include <fmt/core.h>

#include <limits>

#include "commands/audit/subject.h"
#include "rig/pose_change.h"
#include "text/wording.h"

namespace posebake::audit {
namespace {

void audit_slide(const Subject& subject, ClipAudit& clip) {
  const Gait& gait = subject.gait;
  const Contacts& contacts = gait.contacts;
  const double metres = measure_slide(gait.times, gait.paths, contacts);
  const double slide = clip.slide.emplace(clip.duration > 0 ? metres / clip.duration : 0);
  const bool slips = contacts.travel_velocity != Vec3{} && std::abs(contacts.slip) > Slip::allowed &&
                     metres > subject.figure.legs.stature.least_travel() / 2;
  const std::optional<double>& limit = subject.limits.slide;
  if (limit ? slide <= *limit : !slips) return;

  size_t worst = 0;
  const auto slide_in = [&](size_t step) { return slide_in_step(gait.times, gait.paths, contacts, step); };
  for (size_t step = 0; step < contacts.support.size(); ++step) worst = slide_in(step) > slide_in(worst) ? step : worst;
  std::string message = fmt::format("slides its planted feet {} m a second, most of all \"{}\"", rounded(slide),
                                    subject.joint_name(subject.figure.legs.joints[contacts.support[worst]].joint));
  const bool walks_on =
      length(on_ground(gait.hips.back() - gait.hips[0])) > 2 * subject.figure.legs.stature.leg_length &&
      gait.landings(false).size() > 2;
  const bool is_gait = slips && contacts.feet_take_turns && (clip.loops || walks_on);
  if (is_gait) {
    const double speed = length(contacts.travel_velocity);
    message += fmt::format(": it travels at {} m/s, but they step at {}", rounded(speed),
                           rounded(speed * (1 - contacts.slip)));
  }
  // A dodge or a fall drags its feet on purpose.
  subject.raise(clip, "foot-slide", message,
                is_gait ? "match the root's travel to the stride"
                        : "lift the feet or hold them still, unless they are meant to drag",
                FrameRange{subject.frame_at(gait.times[worst]), subject.frame_at(gait.times[worst + 1])},
                !limit && !is_gait && !clip.loops);
}

// A foot is under the floor by as much as its lowest joint is, or as all its joints are lower than when it stands.
Farthest depth_of_foot(const Subject& subject, int foot, size_t sample) {
  const Legs& legs = subject.figure.legs;
  double lowest = std::numeric_limits<double>::max(), least_sunk = lowest;
  int joints = 0, lowest_joint = -1;
  for (size_t i = 0; i < legs.joints.size(); ++i) {
    if (legs.joints[i].foot != foot) continue;
    const double height = subject.gait.paths[i].positions[sample].y;
    ++joints;
    if (height < lowest) lowest_joint = legs.joints[i].joint;
    lowest = std::min(lowest, height);
    least_sunk = std::min(least_sunk, legs.joints[i].standing_height - height);
  }
  return {lowest_joint, std::max(legs.floor - lowest, joints > 1 ? least_sunk : 0)};
}

void audit_depth(const Subject& subject, ClipAudit& clip) {
  const Gait& gait = subject.gait;
  const Legs& legs = subject.figure.legs;
  Farthest deepest;
  size_t when = 0;
  for (size_t sample = 0; sample < gait.times.size(); ++sample) {
    for (int foot = 0; foot < static_cast<int>(legs.ankles.size()); ++foot) {
      const auto [joint, depth] = depth_of_foot(subject, foot, sample);
      if (depth > deepest.amount) when = sample;
      deepest.consider(joint, depth);
    }
  }
  clip.below_floor = deepest.amount;
  if (deepest.amount <= subject.limits.floor_metres.value_or(0.02 * subject.size())) return;
  // A swimmer's origin is at the surface, and a character may rise from the ground.
  const bool is_immersed = std::ranges::any_of(gait.hips, [&](const Vec3& hips) { return hips.y < legs.floor; });
  const int64_t frame = subject.frame_at(gait.times[when]);
  subject.raise(clip, "below-floor",
                fmt::format("has \"{}\" {} mm under the floor on frame {}{}", subject.joint_name(deepest.joint),
                            rounded(1000 * deepest.amount), frame, is_immersed ? ", and its hips go under too" : ""),
                "raise the foot, or the whole clip if it is sunk", FrameRange{frame, frame}, is_immersed);
}

}  // namespace

void audit_feet(const Subject& subject, ClipAudit& clip) {
  const Contacts& contacts = subject.gait.contacts;
  const std::vector<int>& ankles = subject.figure.legs.ankles;
  clip.velocity = contacts.velocity();
  clip.in_place = contacts.ground_velocity != Vec3{};
  if (ankles.empty()) return;
  for (size_t foot = 0; foot < ankles.size(); ++foot)
    clip.feet.push_back({subject.joint_name(ankles[foot]), subject.gait.contacts_of(foot)});
  audit_slide(subject, clip);
  audit_depth(subject, clip);
}

}  // namespace posebake::audit
