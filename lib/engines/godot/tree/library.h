#pragma once

#include <set>

#include "engines/common/document.h"
#include "engines/common/engine_graph.h"
#include "engines/godot/files/character.h"

namespace posebake::godot {

Value numbers_value(const std::vector<double>& numbers, const Place& place);

// A character's tracks and clips, as a tree's document names them.
class Library {
 public:
  explicit Library(const Character& character);

  // The clip's name in the document, or nothing if the libraries are all there and lack it.
  std::optional<std::string> use_clip(const std::string& name);
  std::string hint_for(const std::string& clip) const;

  // A node's `filter`, and its `filter_fault` if it has one.
  void write_filter(const Resource& node, const std::string& name, MapWriter& out);

  // These come once the whole tree is written. The first gives the `godot.tree` node its keys.
  void write_mixing(const PlacedNode& tree, MapWriter& out, Warnings& warnings) const;
  void write_sources(const std::filesystem::path& file, const Place& place, MapWriter& document,
                     EngineGraph& graph) const;

 private:
  struct TreeTrack {
    int joint = -1;
    int curve = -1;
  };

  void add_track(const std::string& path);
  int track_at(const std::string& path) const;
  Value facts_of(const CharacterClip& clip) const;
  std::string stray_bones(std::span<const Variant> paths, const std::set<int>& matched) const;

  const Character& character_;
  const Skeleton* skeleton_;  // null if only the logic can run
  std::vector<TreeTrack> tracks_;
  std::map<std::string, int> track_of_path_;
  std::set<std::string> used_;
};

}  // namespace posebake::godot
