#pragma once

#include <deque>

#include "engines/unity/files/project.h"

namespace posebake::unity {

struct ClipSource;

// From a .anim file or a model.
struct AnimationClip {
  struct Event {
    std::string function;
    double time = 0;  // seconds
  };

  std::string name;  // Unity's, numbered if it is taken; it is the clip's name in the graph's `clips`
  Place place;
  double duration = 1;  // seconds; 0 for a single pose
  bool loops = false;
  double cycle_offset = 0;  // its own, as a part of its length; 0 unless it loops. Its keys are not shifted by it.
  bool humanoid = false;
  std::vector<Event> events;

  // It has one or the other. A clip that is missing animates nothing, and lasts a second.
  std::shared_ptr<const ClipSource> source;
  std::optional<Diagnostic> missing;
};

// The clips that a controller plays.
class Clips {
 public:
  explicit Clips(Project& project) : project_(project) {}

  // The same clip for each reference to it. nullptr if the reference is null, or if its file is there and lacks the
  // clip: Unity then plays nothing, and `why_no_clip` says why. A clip whose file is not found or cannot be read
  // stands in under `name_if_missing`, such as its state's name. Blend trees are the caller's to follow.
  const AnimationClip* add(const Property& reference, const std::string& name_if_missing);

  // With left and right swapped. Only a Humanoid clip has such a twin; any other is its own.
  const AnimationClip& mirrored(const AnimationClip& clip);

  const std::deque<AnimationClip>& all() const { return clips_; }

  // Of what the clips have that is not honoured.
  const Warnings& warnings() const { return warnings_; }

 private:
  std::optional<AnimationClip> read(const Property& reference, bool with_reference_clip);
  const AnimationClip& keep(AnimationClip clip);

  Project& project_;
  std::deque<AnimationClip> clips_;
  std::map<std::pair<std::string, int64_t>, const AnimationClip*> by_reference_;
  std::map<const AnimationClip*, const AnimationClip*> twins_;
  std::map<std::string, int> name_uses_{{"rest", 1}};  // a graph has that name for the rest pose
  Warnings warnings_;
};

}  // namespace posebake::unity
