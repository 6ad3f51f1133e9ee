#pragma once

#include "engines/godot/files/animation.h"
#include "engines/godot/files/scene_tree.h"

namespace posebake::godot {

// Bits for the channels of a joint.
enum Channel : uint8_t { position_channel = 1, rotation_channel = 2, scale_channel = 4 };

// A key of a method track, named for the method, or of an audio track, named for the node that plays it.
struct ClipEvent {
  std::string name;
  double time = 0;
  std::string track;  // its path, which a filter may name
};

struct CharacterClip {
  std::string name;  // "library/name", or bare; also the name of its take
  Place place;
  double length = 1;
  LoopMode loop_mode = LoopMode::none;
  std::vector<uint8_t> channels;  // for each joint, the Channel bits that it has tracks for
  std::vector<bool> curves;       // for each curve, whether it has a track
  std::vector<ClipEvent> events;  // by time
};

// What an AnimationTree poses, and the clips of its libraries.
struct Character {
  // Its takes are the clips, in order. A take gives Godot's own samples from 0 to the clip's length, with
  // `motion_scale` and the joining of a loop's ends worked in, and is empty for a channel with no track.
  //
  // The skeleton's rest is what Godot blends from: a bone's rest, and for a plain node or a curve, the first key of the
  // RESET clip or else nothing. For a channel that no clip animates it is the scene's pose, so blending from it leaves
  // that alone.
  //
  // Null if no skeleton was found. The clips then have no channels.
  std::shared_ptr<const Scene> scene;

  std::vector<CharacterClip> clips;  // sorted by name
  std::vector<Transform> pose;       // of each joint, as the scene was saved
  std::vector<uint8_t> animated;     // for each joint, the channels that any clip has

  // False if the skeleton, the player or a library was not found, as Project::missing then says. A clip that is not
  // listed may then be in the game all the same.
  bool whole = true;

  // What a filter or `root_motion_track` means by a track's path, such as "Rig/Skeleton3D:hips". As in Godot, a path
  // is here only as some clip spells it.
  std::map<std::string, int, std::less<>> joint_of_track;
  std::map<std::string, int, std::less<>> curve_of_track;
  std::vector<std::string> other_tracks;  // the paths of all further tracks, sorted

  const CharacterClip* find_clip(std::string_view name) const;
};

// `skeleton` may name a scene, glTF or FBX that stands in for a character that the tree's scene lacks.
Character read_character(Project& project, const PlacedNode& animation_tree, const std::filesystem::path& skeleton);

}  // namespace posebake::godot
