#pragma once

#include "analysis/findings.h"
#include "rig/gait.h"

// What an audit finds out.
namespace posebake::audit {

// Sums of a clip's samples under random signs. Two clips' differ by about the root mean square of their difference.
using Fingerprint = std::array<double, 4>;

struct ClipAudit {
  struct Foot {
    std::string joint;
    std::vector<Gait::Interval> contacts;
  };

  std::string take;
  double duration = 0;
  std::optional<double> fps;  // a single pose may have none
  bool loops = false;
  double seam_metres = 0, seam_degrees = 0;
  Vec3 velocity;
  bool in_place = false;  // the velocity is what its feet imply
  std::vector<Foot> feet;
  std::optional<double> slide, below_floor;  // only with feet
  int64_t worst_frame = 0;
  Findings findings;

  std::optional<Fingerprint> fingerprint;  // of one that moves
  std::string page_id;
  std::string page_data;  // if a page is asked for
};

struct FileAudit {
  std::string path;
  std::vector<std::string> missing_joints, extra_joints;
  Findings findings;  // those that are about no one clip
  std::vector<ClipAudit> clips;
  bool system_failed = false;
};

}  // namespace posebake::audit
