#pragma once

#include "commands/audit/limits.h"
#include "commands/audit/results.h"
#include "formats/scene/scene.h"

namespace posebake::audit {

// A file's skeleton, and what all its clips' measures need to know of it.
struct Figure {
  Figure(const Skeleton& of, const HumanoidHints& hints);

  // Whether the joint is part of the body or carries it, unlike a control or a camera.
  bool matters(int joint) const { return legs.in_body[joint] || hangs_from(skeleton, legs.hips, joint); }

  Skeleton skeleton;
  Legs legs;
  std::vector<double> units;  // metres in one unit of each joint's translation
};

// What a take goes by.
struct ClipNames {
  ClipNames(const Scene& scene, const TakeInfo& of);

  // Whether a glob of `loops` or `one_shots` means it.
  bool fit(std::string_view glob) const;

  std::vector<std::string> telling;  // the take's last part, and its file's stem if that has no other take
  std::string take, file;
};

// One clip under audit.
struct Subject {
  const Figure& figure;
  const Take& take;
  const Limits& limits;
  Place place;
  ClipNames names;
  double rate;  // at which it is sampled and its frames are counted
  Gait gait;

  double size() const { return figure.legs.stature.size; }
  int64_t frame_at(double time) const { return std::llround(time * rate); }
  const std::string& joint_name(int joint) const { return figure.skeleton.joints[joint].name; }

  // The message goes on from the take's name.
  void raise(ClipAudit& clip, Code code, std::string_view message, std::string remedy, std::optional<FrameRange> frames,
             bool may_be_meant = false) const;
};

// In this order; each fills in its measures and raises its findings.
void audit_channels(const Subject& subject, ClipAudit& clip);  // pop, flip, scale-keys
void audit_loop(const Subject& subject, ClipAudit& clip);      // loop-seam, loop-pause
void audit_feet(const Subject& subject, ClipAudit& clip);      // foot-slide, below-floor

// The rate of the frames that a take's keys lie on. Where they are too few to tell, `expected` is tried first.
std::optional<double> rate_of_keys(const Take& take, std::optional<double> expected);

// The clip's poses and feet, as blocks of the audit's page.
std::string page_data_of(const Subject& subject, const ClipAudit& clip);

}  // namespace posebake::audit
