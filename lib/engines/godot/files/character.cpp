#include "engines/godot/files/character.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "engines/godot/files/character_rig.h"

namespace posebake::godot {
namespace {

struct BoundTrack {
  const AnimationTrack* track;
  int index;  // of a joint or a curve
  double scale = 1;
};

struct BoundClip {
  std::shared_ptr<const Animation> animation;
  std::vector<BoundTrack> tracks = {};
  Warnings warnings = {};
};

class CharacterScene final : public Scene {
 public:
  Take take(size_t index, Warnings& warnings) const override {
    const BoundClip& clip = clips.at(index);
    const Animation& animation = *clip.animation;
    warnings.insert(warnings.end(), clip.warnings.begin(), clip.warnings.end());
    Take result{takes[index].name, animation.length, std::vector<JointTracks>(skeleton.joints.size()),
                std::vector<Track>(skeleton.curves.size(), Track{1})};
    MemoryBudget budget(animation.place, "this animation");
    for (const auto& [source, target, scale] : clip.tracks) {
      Track track = sample_track(*source, animation.length, animation.loop_mode);
      budget.spend(track.values.size(), 4 * sizeof(float));
      for (float& value : track.values) value = static_cast<float>(std::clamp(value * scale, -1e38, 1e38));
      if (!source->moves_joint()) {
        result.curves[target] = std::move(track);
        continue;
      }
      JointTracks& joint = result.joints[target];
      *std::array{&joint.translation, &joint.rotation, &joint.scale}[source->kind] = std::move(track);
    }
    return result;
  }

  Model model(Warnings& warnings, Paths& files_read) const override { return meshes.model(warnings, files_read); }

  std::vector<BoundClip> clips;
  MeshBinding meshes;
};

// They are saved as one dictionary, or as a property each.
std::map<std::string, Variant> libraries_of(const PlacedNode& mixer) {
  std::map<std::string, Variant> libraries;
  if (const Variant* all = mixer.properties.find("libraries")) {
    for (const auto& [name, value] : all->entries()) libraries[name] = value;
  }
  for (const auto& [name, value] : mixer.properties.all()) {
    if (name.starts_with("libraries/")) libraries[name.substr(name.find('/') + 1)] = value;
  }
  return libraries;
}

class CharacterReader {
 public:
  CharacterReader(Project& project, const PlacedNode& tree) : project_(project), tree_(tree) {}

  Character read(const std::filesystem::path& skeleton_file) {
    if (!skeleton_file.empty()) stand_in_.emplace(project_, skeleton_file);
    read_libraries(find_mixer());
    CharacterRig rig(root_ ? *root_ : tree_, find_parts(), project_.warnings);
    scene_->skeleton = rig.skeleton;
    scene_->meshes = rig.meshes;
    character_.pose = rig.pose;
    character_.animated.resize(rig.pose.size());
    if (const auto reset = animations_.find("RESET"); reset != animations_.end()) {
      for (const AnimationTrack& track : reset->second->tracks)
        reset_tracks_.try_emplace({track.path, track.kind}, &track);
    }
    MemoryBudget(tree_.place, "its clips").spend(animations_.size(), rig.pose.size() + rig.skeleton.curves.size());
    for (const auto& [name, animation] : animations_) add_clip(name, animation, rig);
    set_rests();
    if (character_.whole && !unbound_tracks_.empty()) warn_of_unbound_tracks();
    character_.other_tracks.assign(other_tracks_.begin(), other_tracks_.end());
    if (rig.pose.empty() && character_.whole) {
      lacks({"missing-skeleton", tree_.place, "this tree's clips move no bone and no 3D node",
             "name the character's scene or model with --skeleton"});
    }
    scene_->path = tree_.place.file_name();
    scene_->format = "Godot 4 scene";
    scene_->files = project_.files;
    if (!rig.pose.empty()) character_.scene = scene_;
    return std::move(character_);
  }

 private:
  void lacks(Diagnostic diagnostic) {
    character_.whole = false;
    project_.note_missing(std::move(diagnostic));
  }

  // A node that the tree cannot do without. One in a missing instance is returned if the scene has changes to it.
  const PlacedNode* follow(const PlacedNode& from, const char* property, const char* otherwise) {
    const std::string path = from.properties.text(property, otherwise);
    const Diagnostic* obstacle = nullptr;
    const PlacedNode* node = from.find(path, &obstacle);
    if (stand_in_ || (node && !obstacle)) return node;
    const Variant* written = from.properties.find(property);
    lacks(obstacle ? *obstacle
                   : Diagnostic{"missing-skeleton", written ? written->place() : from.place,
                                fmt::format("this scene has no node at {}, the tree's `{}`", path, property),
                                "name the scene that has both, or name the character's with --skeleton"});
    return node;
  }

  // The node that has the libraries. A tree that names a player takes that player's root too.
  const PlacedNode* find_mixer() {
    const PlacedNode* mixer = tree_.properties.text("anim_player").empty() ? &tree_ : follow(tree_, "anim_player", "");
    if (!stand_in_) {
      root_ = mixer ? follow(*mixer, "root_node", "..") : tree_.find(tree_.properties.text("root_node", ".."));
      return mixer ? mixer : &tree_;
    }
    root_ = &stand_in_->root();
    const std::vector<const PlacedNode*> players = root_->all_of_type("AnimationPlayer", true);
    if (mixer && !libraries_of(*mixer).empty()) return mixer;
    if (players.empty()) return &tree_;
    root_ = players[0]->find(players[0]->properties.text("root_node", ".."));
    return players[0];
  }

  const Resource* needed(const Variant& value) {
    const Resource* resource = project_.resource(value);
    if (!resource && !value.is_nil()) character_.whole = false;
    return resource;
  }

  void read_libraries(const PlacedNode* mixer) {
    const auto libraries = libraries_of(*mixer);
    if (libraries.empty() && stand_in_) {
      lacks({"missing-skeleton", stand_in_->root().place, "neither this file nor the tree's scene has any clips",
             "give --skeleton a scene or model with an AnimationPlayer"});
    }
    std::map<const Resource*, std::shared_ptr<const Animation>> known;
    MemoryBudget budget(mixer->place, "its libraries");
    for (const auto& [prefix, value] : libraries) {
      const Resource* library = needed(value);
      if (library && library->type != "AnimationLibrary") value.fail("this is no AnimationLibrary");
      const Variant* clips = library ? library->properties.find("_data") : nullptr;
      for (const auto& [name, clip] : clips ? clips->entries() : std::span<const Variant::Entry>()) {
        const Resource* resource = needed(clip);
        if (!resource) continue;
        std::shared_ptr<const Animation>& animation = known[resource];
        if (!animation) animation = read_animation(*resource);
        budget.spend(animation->tracks.size() + 1, sizeof(AnimationTrack));
        animations_[prefix.empty() ? name : fmt::format("{}/{}", prefix, name)] = animation;
      }
    }
  }

  const PlacedNode* first_skeleton() {
    if (!root_) return nullptr;
    if (!skeletons_) skeletons_ = root_->all_of_type("Skeleton3D", true);
    return skeletons_->empty() ? nullptr : skeletons_->front();
  }

  // What a track poses, or for any other kind, its node. No node if the scene has none there.
  NodePart target_of(const AnimationTrack& track) {
    const bool poses = track.kind <= AnimationTrack::blend_shape;
    const bool names_bone = track.moves_joint() && !track.is_property && !track.subname().empty();
    const Diagnostic* obstacle = nullptr;
    const PlacedNode* node = root_ ? root_->find(track.path.starts_with(':') ? "." : track.path, &obstacle) : nullptr;
    if (obstacle && poses) lacks(*obstacle);
    if (!node && stand_in_ && names_bone) node = first_skeleton();
    // What a stand-in or a missing instance lacks is taken to be in the game.
    if (!poses) return {node || !(obstacle || stand_in_) ? node : root_, ""};
    if (!node || node->type.empty()) return {};
    const bool has_part = track.kind == AnimationTrack::blend_shape || (names_bone && node->type == "Skeleton3D");
    return {node, std::string(has_part ? track.subname() : "")};
  }

  CharacterRig::Parts find_parts() {
    CharacterRig::Parts parts;
    std::set<NodePart> seen;
    for (const auto& entry : animations_) {
      for (const AnimationTrack& track : entry.second->tracks) {
        if (track.kind > AnimationTrack::blend_shape) continue;
        const NodePart target = target_of(track);
        if (!target.first) continue;
        if (!track.moves_joint()) {
          parts.blend_shapes.push_back(target);
        } else if (seen.insert(target).second) {
          (target.second.empty() ? parts.moved_nodes : parts.skeletons).push_back(target.first);
        }
      }
    }
    if (const PlacedNode* skeleton = parts.skeletons.empty() ? first_skeleton() : nullptr)
      parts.skeletons.push_back(skeleton);
    return parts;
  }

  // Godot blends a plain node or a blend shape from its key in RESET. Of a node's transform tracks, it looks there only
  // for the first that it meets.
  void note_start(const AnimationTrack& track, int index) {
    if (!started_.insert(track.path).second) return;
    const AnimationTrack* reset = reset_tracks_[{track.path, track.kind}];
    const Keys keys = reset ? reset->keys() : Keys();
    if (!track.moves_joint()) {
      scene_->skeleton.curves[index].rest = keys.empty() ? 0 : keys[0].value[0];
    } else if (!keys.empty()) {
      set_channel(scene_->skeleton.joints[index].rest, track.kind, posed_value(track, keys[0].value));
    }
  }

  // False if the clip has a track for that channel already.
  bool bind(const AnimationTrack& track, const NodePart& target, int index, CharacterClip& clip, BoundClip& bound) {
    const bool is_bone = track.moves_joint() && !target.second.empty();
    (track.moves_joint() ? character_.joint_of_track : character_.curve_of_track)[track.path] = index;
    if (!is_bone) note_start(track, index);
    const auto bit = static_cast<uint8_t>(1 << track.kind);
    if (track.moves_joint()) character_.animated[index] |= bit;
    if (!track.enabled) return true;
    if (track.moves_joint() ? (clip.channels[index] & bit) != 0 : clip.curves[index]) return false;
    if (track.moves_joint()) {
      clip.channels[index] |= bit;
    } else {
      clip.curves[index] = true;
    }
    const bool is_scaled = is_bone && track.kind == AnimationTrack::position;
    const double scale = is_scaled ? target.first->properties.number("motion_scale", 1) : 1;
    bound.tracks.push_back({&track, index, scale > 0 ? scale : 1});
    return true;
  }

  void add_clip(const std::string& name, const std::shared_ptr<const Animation>& animation, const CharacterRig& rig) {
    CharacterClip clip{name,
                       animation->place,
                       animation->length,
                       animation->loop_mode,
                       std::vector<uint8_t>(rig.pose.size()),
                       std::vector<bool>(rig.skeleton.curves.size()),
                       {}};
    BoundClip bound{animation, {}, animation->warnings};
    std::set<std::string> left_out, angles;
    for (const AnimationTrack& track : animation->tracks) {
      const NodePart target = target_of(track);
      const bool poses = track.kind <= AnimationTrack::blend_shape;
      const int index = !poses ? -1 : track.moves_joint() ? rig.joint_of(target) : rig.curve_of(target);
      if (index >= 0) {
        if (!bind(track, target, index, clip, bound)) left_out.insert(track.path);
        if (track.has_euler_keys) angles.insert(track.path);
        continue;
      }
      if (target.first) other_tracks_.insert(track.path);
      if (!track.enabled) continue;
      if (poses) {
        unbound_tracks_.insert(track.path);
        unbound_clips_.insert(name);
      }
      if (!target.first) continue;
      if (track.kind == AnimationTrack::other) left_out.insert(track.path);
      for (const auto& [time, method] : track.calls) {
        const std::string player = std::string(split(track.path, '/').back());
        clip.events.push_back({method.empty() ? player.substr(player.starts_with('%')) : method, time, track.path});
      }
    }
    const auto warn = [&](const std::set<std::string>& paths, const char* what, const char* remedy) {
      if (!paths.empty())
        bound.warnings.push_back({"not-honoured", clip.place,
                                  fmt::format("\"{}\" {}: {}", name, what, listed({paths.begin(), paths.end()}, 8)),
                                  remedy});
    };

    warn(left_out, "has tracks that are left out", "poses come from one 3D or blend shape track for each channel");
    warn(angles, "has angles that Godot blends one by one, and that are blended here as rotations",
         "a clip by itself is not affected; use a 3D rotation track for the same blends");
    std::stable_sort(clip.events.begin(), clip.events.end(),
                     [](const auto& a, const auto& b) { return a.time < b.time; });
    scene_->takes.push_back({name, clip.length});
    scene_->clips.push_back(std::move(bound));
    character_.clips.push_back(std::move(clip));
  }

  // One for all, since a library that was made for another rig has the same tracks in every clip.
  void warn_of_unbound_tracks() {
    project_.warnings.push_back(
        {"unbound-channel", tree_.place,
         fmt::format("the scene lacks {}, animated in {}", listed({unbound_tracks_.begin(), unbound_tracks_.end()}, 8),
                     listed({unbound_clips_.begin(), unbound_clips_.end()}, 3)),
         "Godot skips these tracks too; check `root_node` and the names"});
  }

  void set_rests() {
    for (size_t joint = 0; joint < character_.pose.size(); ++joint) {
      for (int channel = 0; channel < 3; ++channel) {
        if ((character_.animated[joint] & (1 << channel)) == 0)
          set_channel(scene_->skeleton.joints[joint].rest, channel, channel_of(character_.pose[joint], channel));
      }
    }
  }

  Project& project_;
  const PlacedNode& tree_;
  std::optional<SceneTree> stand_in_;
  const PlacedNode* root_ = nullptr;
  std::optional<std::vector<const PlacedNode*>> skeletons_;
  std::map<std::pair<std::string, int>, const AnimationTrack*> reset_tracks_;  // by path and kind
  std::map<std::string, std::shared_ptr<const Animation>> animations_;
  std::set<std::string> started_, other_tracks_, unbound_tracks_, unbound_clips_;
  std::shared_ptr<CharacterScene> scene_ = std::make_shared<CharacterScene>();
  Character character_;
};

}  // namespace

const CharacterClip* Character::find_clip(std::string_view name) const {
  const auto found =
      std::partition_point(clips.begin(), clips.end(), [&](const auto& clip) { return clip.name < name; });
  return found != clips.end() && found->name == name ? &*found : nullptr;
}

Character read_character(Project& project, const PlacedNode& animation_tree, const std::filesystem::path& skeleton) {
  return CharacterReader(project, animation_tree).read(skeleton);
}

}  // namespace posebake::godot
