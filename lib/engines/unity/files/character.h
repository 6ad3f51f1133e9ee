#pragma once

#include "engines/unity/files/clips.h"

namespace posebake::unity {

// 0 or 1 for each of the skeleton's joints and curves.
struct MaskWeights {
  std::vector<double> joints, curves;
  bool root_motion = true;
};

class CharacterScene;

// What a controller animates. Make it when all clips are added, since they may tell which model that is.
class Character {
 public:
  // `skeleton` is a model or a prefab, or empty for the one that the project ties to the controller.
  Character(Project& project, const Clips& clips, const std::filesystem::path& skeleton);

  // If not, the skeleton is one joint and the clips are still.
  bool is_found() const;

  // Its rest pose has the default values.
  const Skeleton& skeleton() const;

  // The name of another of the graph's clips: a single pose, against which an additive layer measures this clip.
  std::string additive_reference(const AnimationClip& clip);

  // Nothing if the reference is null, or if the mask or the character is not found.
  std::optional<MaskWeights> mask(const Property& reference);

  // Call it last. Adds `skeleton` and `clips` (with loops, notifies and root motion) to the graph's document, which may
  // be null or a map, and adds to its scenes, files (all of the project's), warnings and missing.
  void add_to(EngineGraph& graph);

 private:
  std::string file_of(const AnimationClip& clip) const;
  Value entry_of(const AnimationClip& clip, size_t take) const;
  void warn_of_muscle_space();

  Project& project_;
  const Clips& clips_;
  std::map<std::string, size_t> take_of_;  // by name
  std::map<size_t, size_t> reference_of_;  // from a clip's take to its pose's
  std::shared_ptr<CharacterScene> scene_;
  Warnings warnings_, missing_;
};

}  // namespace posebake::unity
