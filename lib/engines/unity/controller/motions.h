#pragma once

#include <set>

#include "engines/unity/controller/parameters.h"
#include "engines/unity/files/character.h"

namespace posebake::unity {

// A state's motion as its files have it. It is written out later, since the character is known only from all clips.
struct MotionTree {
  MapWriter keys;
  const AnimationClip* clip = nullptr;
  std::vector<MotionTree> children = {};

  // `additive_on` is nullptr unless its layer is additive.
  Value value(Character* additive_on) const;
};

// Reads clips and blend trees, with an override controller's replacements.
class Motions {
 public:
  Motions(Project& project, Clips& clips, Parameters& parameters)
      : project_(project), clips_(clips), parameters_(parameters) {}

  // An override controller. Those that are added first win.
  void add_overrides(const Object& overrides);

  MotionTree read(const Property& reference, const std::string& state, bool mirrored);

  // References that lead to nothing though their files are there, so that nothing plays.
  const Warnings& dead() const { return dead_; }

 private:
  struct Setting {
    const std::string& state;
    bool mirrored;
    double cycle_offset = 0;
  };

  MotionTree read_motion(const Property& reference, const Setting& setting);
  void read_tree(const Object& tree, const Setting& setting, MotionTree& out);
  Property replacement_of(const Property& reference);

  Project& project_;
  Clips& clips_;
  Parameters& parameters_;
  std::map<Reference, Property> replacements_;
  std::map<const Object*, Property> embedded_replacements_;  // of clips that a controller's own file holds
  std::set<const Object*> open_trees_;
  int count_ = 0;
  Warnings dead_;
};

}  // namespace posebake::unity
