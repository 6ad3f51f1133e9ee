#pragma once

#include <mutex>

#include "engines/unity/files/clips.h"
#include "engines/unity/files/figure.h"
#include "rig/root_motion.h"

namespace posebake::unity {

// A figure, with a controller's clips as its takes. Each is converted when it is first asked for.
class CharacterScene : public Scene {
 public:
  CharacterScene(Figure figure, bool is_found, bool plays_humanoid_clips);

  // These add a take, and return its index. Only one thread may call them, before any other has the scene.
  size_t add_clip(const AnimationClip& clip);
  size_t add_reference_pose(size_t clip, std::string name);

  Take take(size_t index, Warnings& warnings) const override;
  Model model(Warnings& warnings, Paths& files_read) const override { return figure_.model(warnings, files_read); }

  const Figure& figure() const { return figure_; }
  bool is_found() const { return is_found_; }

  // nullptr unless it is a humanoid that plays Humanoid clips.
  const Humanoid* body() const { return body_.humanoid ? &*body_.humanoid : nullptr; }

  std::optional<RootMotionSource> root_motion_of(const AnimationClip& clip) const;

 private:
  // What of a clip found no place on the figure.
  struct Unbound {
    std::vector<std::string> names;
    std::string why_all;  // if it plays nothing
  };

  struct Entry {
    AnimationClip clip;
    std::optional<size_t> reference_of;
    mutable std::optional<Take> take;
    mutable Warnings warnings;
    mutable Unbound unbound;
  };

  const Take& converted(size_t index) const;
  const Warnings& unbound_warnings() const;
  int root_joint_of(const AnimationClip& clip) const;
  Take convert_clip(const AnimationClip& clip, Warnings& warnings, Unbound& unbound) const;
  Take convert_reference_pose(size_t index) const;
  Take on_figure(const AnimationClip& clip, const ClipSource& source, double start, double duration, Warnings& warnings,
                 Unbound& unbound) const;
  Take retargeted(const Take& take, const AnimationClip& clip, const ClipSource& source) const;
  void place_body(Take& take, const RootSettings& root, const Take& first) const;

  Figure figure_;
  bool is_found_;
  HumanoidHints hints_;
  HumanoidReading body_;
  std::vector<Entry> entries_;

  mutable std::recursive_mutex mutex_;
  mutable std::optional<Warnings> unbound_warnings_;

  // Many clips are often cut from one long take.
  mutable std::pair<const Scene*, size_t> last_source_{};
  mutable Take last_take_;
};

}  // namespace posebake::unity
