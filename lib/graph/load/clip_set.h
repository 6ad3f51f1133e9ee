#pragma once

#include <functional>

#include "graph/load/clip_fitting.h"
#include "recipe/mirror.h"

namespace posebake {

// For a clip that has some.
Diagnostic unbound_channels_of(const GraphClip& clip);

// The clips that a graph declares. All are checked at once, but a take is converted only when a node asks for it.
class ClipSet {
 public:
  // Opens the files of `skeleton`, `libraries` and `clips`.
  ClipSet(const Fields& graph, const Facing& facing, Assets& assets, Warnings& warnings);

  // The skeleton file's joints, with the curves of all the files.
  const Skeleton& skeleton() const { return skeleton_; }

  const HumanoidHints& skeleton_hints() const { return fitter_.skeleton_hints(); }

  std::vector<std::string> names() const;
  bool has(const std::string& name) const { return entries_.contains(name); }

  // Whether it is named in `clips`, and not just a take of a library.
  bool declares(const std::string& name) const { return has(name) && entries_.at(name).declared; }

  const GraphClip& use(const Value& name, const Rig& rig, const std::function<const Mirror&()>& mirror);
  std::vector<std::unique_ptr<const GraphClip>> release_used();

 private:
  struct Entry : ClipRecipe {
    bool declared = false;
    std::string also_in;  // another library that has a take of this name
  };

  void add_library(const Value& path, const std::shared_ptr<const TakeFile>& file, const Renames& renames,
                   const std::vector<std::pair<std::string, size_t>>& names);
  void make_keys(const ClipRecipe& recipe, const Rig& rig, const std::function<const Mirror&()>& mirror);

  Warnings& warnings_;
  Skeleton skeleton_;
  ClipFitter fitter_;
  std::map<std::string, Entry> entries_;
};

}  // namespace posebake
