#pragma once

#include "formats/scene/scene.h"
#include "rig/motion.h"

// Which of some files' takes a starter graph plays.
namespace posebake {

using Scenes = std::vector<std::shared_ptr<const Scene>>;

struct StarterClip {
  std::string name;
  size_t file;
  TakeInfo take;
  TakeMotion motion;  // on the chosen skeleton
  double start = 0;   // of a loop that holds still before its first key
  bool needs_retarget = false;
  Vec3 velocity = {};                     // of a loop, by its travel or its feet
  size_t landings = 0;                    // of its feet, in one loop
  bool has_seam = false;                  // a gait that has to loop all the same
  bool is_one_pose = false;               // the take's first, in place of an idle
  double speed = 0;                       // of a gait
  std::vector<std::string> unbound = {};  // what it moves and the skeleton lacks

  double duration() const { return take.duration - start; }
};

struct StarterClips {
  StarterClips(const Scenes& scenes, Warnings& warnings);

  size_t skeleton = 0;              // its file
  std::vector<StarterClip> gaits;   // by rising speed, and then the strafes; none, or two or more
  std::vector<StarterClip> others;  // a few
  bool measured_speeds = false;
  bool has_strafes = false;
  bool syncs_by_feet = false;
  size_t left_out = 0;  // takes that move too
};

}  // namespace posebake
