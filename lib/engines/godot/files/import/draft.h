#pragma once

#include "engines/godot/files/animation.h"
#include "engines/godot/files/project.h"

// A model on its way through the steps of Godot's importer.
namespace posebake::godot {

struct DraftBone {
  std::string name;
  int parent = -1;  // an earlier bone
  Affine rest;
  Transform pose;
  Affine offset;  // as in ModelOrigin::Home
};

struct DraftNode {
  std::string name;
  std::string type;
  int parent = -1;  // an earlier node
  Transform transform = {};
  bool is_unique = false;
  int attached_to = -1;  // a bone of its parent
  std::vector<DraftBone> bones = {};
  double motion_scale = 1;
  std::vector<std::pair<std::string, int>> blend_shapes = {};  // each with the file's curve
};

// A node, or one of its bones or blend shapes.
struct DraftTarget {
  int node = -1;
  int part = -1;

  auto operator<=>(const DraftTarget&) const = default;
};

struct DraftTrack : AnimationTrack {
  DraftTarget target;
};

struct DraftClip {
  std::string name;
  double length = 1;
  LoopMode loop_mode = LoopMode::none;
  std::vector<DraftTrack> tracks = {};
  Warnings warnings = {};
  Variant saved_as = {};  // a link to the file that the editor keeps it in
};

struct Draft {
  Place place;
  std::vector<DraftNode> nodes;
  std::vector<DraftTarget> joints;  // for each of the file's
  std::vector<DraftClip> clips;

  std::string path_of(int node) const;
  Transform pose_of(const DraftTarget& target) const;
};

using ValueMap = std::function<Track::Value(const Track::Value&)>;

// The options under `_subresources` for one node or animation. Nothing if there are none.
std::optional<Properties> options_of(const Properties& settings, std::string_view group, std::string_view name);

// Has the track's keys go through `map` when they are asked for.
void map_keys(AnimationTrack& track, ValueMap map);

DraftTrack still_track(const Draft& draft, const DraftTarget& target, int channel, const Transform& value);

// The steps, in order. Nodes and bones get Godot's names, and bones its numbers.
Draft draft_nodes(const Scene& scene, const Properties& settings);
void rest_in_bind_pose(Draft& draft, const Scene& scene);  // of an FBX
void draft_clips(Draft& draft, const Scene& scene, const Properties& settings);
void complete_tracks(Draft& draft, const Properties& settings);
void apply_bone_map(Draft& draft, int skeleton, const Properties& options, Project& project);
void finish_clips(Draft& draft, const Properties& settings, Warnings& warnings);

// Each with the last number that was tried after it.
using TakenNames = std::map<std::string, int>;

// The name with _ for each forbidden character, and with a number if it is taken.
std::string claim_name(TakenNames& taken, std::string name, std::string_view forbidden,
                       std::string_view before_number = {});

constexpr std::string_view not_in_node_names = ".:@/\"%";

// The editor's Optimizer, which drops a key where the speed and the direction hardly change.
struct KeyThinning {
  double speed_error, direction_error, precision;

  Keys operator()(const Keys& keys, int width) const;
};

}  // namespace posebake::godot
