#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engines/godot/files/import/draft.h"
#include "engines/godot/files/import/profile.h"
#include "engines/godot/files/transforms.h"

namespace posebake::godot {
namespace {

Affine basis_of(Affine matrix) {
  matrix.origin = {};
  return matrix;
}

Affine looking_along(const Vec3& direction, const Vec3& up) {
  const Vec3 z = -normalized(direction), side = cross(up, z);
  const Vec3 x = length(side) < 1e-5 ? perpendicular(up) : normalized(side);
  return {x, cross(z, x), z, {}};
}

// What a bone map does to a skeleton and its tracks on import.
class BoneMapping {
 public:
  BoneMapping(Draft& draft, int node, const Properties& options, const Resource& map, Profile profile)
      : draft_(draft), node_(node), bones_(draft.nodes[node].bones), options_(options), profile_(std::move(profile)) {
    std::map<std::string, const Profile::Bone*> by_own_name;
    for (const Profile::Bone& role : profile_.bones)
      by_own_name.try_emplace(map.properties.text(fmt::format("bone_map/{}", role.name)), &role);
    for (const DraftBone& bone : bones_) {
      const Profile::Bone* role = roles_.emplace_back(by_own_name[bone.name]);
      if (role) bone_in_role_[role->name] = static_cast<int>(roles_.size()) - 1;
    }
  }

  void apply(Warnings& warnings) {
    remove_tracks(warnings);
    if (is_on("bone_renamer/rename_bones")) rename();
    if (is_on("rest_fixer/apply_node_transforms")) absorb_node_transforms();
    add_rotation_tracks();
    if (is_on("rest_fixer/fix_silhouette/enable", false)) fix_silhouette();
    const int base = bone_of(profile_.scale_base);
    const double height = base < 0 ? 0 : std::abs(model_rests()[base].origin.y);
    const int method =
        options_.integer("retarget/rest_fixer/retarget_method", 0, 2, is_on("rest_fixer/overwrite_axis"));
    if (method == 2) {
      warnings.push_back({"not-honoured", options_.find("retarget/rest_fixer/retarget_method")->place(),
                          "Use Retarget Modifier is taken as Overwrite Axis, so the bones have the profile's axes",
                          "choose Overwrite Axis for the same local poses as in the game"});
    }
    if (method > 0) overwrite_axes();
    if (height > 0 && is_on("rest_fixer/normalize_position_tracks")) normalize_positions(height);
    if (!is_on("rest_fixer/reset_all_bone_poses_after_import")) return;
    for (DraftBone& bone : bones_) bone.pose = take_apart(bone.rest);
  }

 private:
  bool is_on(std::string_view option, bool otherwise = true) const {
    return options_.boolean(fmt::format("retarget/{}", option), otherwise);
  }

  int bone_of(const std::string& role) const {
    const auto found = bone_in_role_.find(role);
    return found == bone_in_role_.end() ? -1 : found->second;
  }

  bool moves_bone(const DraftTrack& track) const { return track.target.node == node_ && track.moves_joint(); }

  std::vector<Affine> model_rests() const {
    std::vector<Affine> rests;
    rests.reserve(bones_.size());
    for (const DraftBone& bone : bones_) rests.push_back(bone.parent < 0 ? bone.rest : rests[bone.parent] * bone.rest);
    return rests;
  }

  // Rewrites each bone's pose and tracks. `map_for` is given a bone and a channel.
  void rewrite(const std::function<ValueMap(int, int)>& map_for) {
    std::vector<ValueMap> maps;
    maps.reserve(bones_.size() * 3);
    for (int bone = 0; bone < std::ssize(bones_); ++bone) {
      for (int channel = 0; channel < 3; ++channel) {
        Transform& pose = bones_[bone].pose;
        set_channel(pose, channel, maps.emplace_back(map_for(bone, channel))(channel_of(pose, channel)));
      }
    }
    for (DraftClip& clip : draft_.clips) {
      for (DraftTrack& track : clip.tracks) {
        if (moves_bone(track)) map_keys(track, maps[track.target.part * 3 + track.kind]);
      }
    }
  }

  // Keeps the mesh where the bones had it, at `before`.
  void keep_mesh(const std::vector<Affine>& before) {
    const std::vector<Affine> after = model_rests();
    for (size_t i = 0; i < bones_.size(); ++i) bones_[i].offset = inverse(after[i]) * before[i] * bones_[i].offset;
  }

  void remove_tracks(Warnings& warnings) {
    const bool positions = is_on("remove_tracks/unimportant_positions");
    const bool others = is_on("remove_tracks/except_bone_transform", false);
    const Variant* unmapped = options_.find("retarget/remove_tracks/unmapped_bones");
    if (unmapped && unmapped->number() == 2) {
      warnings.push_back({"not-honoured", unmapped->place(), "the separate library of unmapped bones is left out",
                          "set Unmapped Bones to None to keep their tracks"});
    }
    for (DraftClip& clip : draft_.clips) {
      std::erase_if(clip.tracks, [&](const DraftTrack& track) {
        if (!moves_bone(track)) return others;
        const Profile::Bone* role = roles_[track.target.part];
        if (!role) return unmapped && unmapped->boolean();
        return positions && track.kind == AnimationTrack::position && role->name != profile_.root &&
               role->name != profile_.scale_base;
      });
    }
  }

  void rename() {
    TakenNames taken;
    for (const DraftBone& bone : bones_) taken[bone.name] = 1;
    for (size_t i = 0; i < bones_.size(); ++i) {
      std::string& name = bones_[i].name;
      if (roles_[i]) {
        name = roles_[i]->name;
      } else if (bone_of(name) >= 0) {
        name = claim_name(taken, name, "");
      }
    }
    if (!is_on("bone_renamer/unique_node/make_unique")) return;
    draft_.nodes[node_].name = options_.text("retarget/bone_renamer/unique_node/skeleton_name", "GeneralSkeleton");
    draft_.nodes[node_].is_unique = true;
  }

  // The turn and the scale of the nodes above go into the bones, and their translation is dropped.
  void absorb_node_transforms() {
    Affine above;
    for (int node = node_; node >= 0; node = draft_.nodes[node].parent)
      above = to_affine(std::exchange(draft_.nodes[node].transform, {})) * above;
    above.origin = {};
    const Quat turn = take_apart(above).rotation;
    const Vec3 scale{length({above.x.x, above.y.x, above.z.x}), length({above.x.y, above.y.y, above.z.y}),
                     length({above.x.z, above.y.z, above.z.z})};
    std::vector<Affine> before = model_rests();
    for (Affine& rest : before) rest = above * rest;
    for (DraftBone& bone : bones_) {
      if (bone.parent < 0) bone.rest = to_affine({{}, turn}) * bone.rest;
      bone.rest.origin = scaled(bone.rest.origin, scale);
    }
    keep_mesh(before);
    rewrite([&](int bone, int channel) -> ValueMap {
      return [=, is_top = bones_[bone].parent < 0](const Track::Value& value) {
        if (channel == AnimationTrack::position)
          return key_value(is_top ? above.direction(to_vec3(value)) : scaled(to_vec3(value), scale));
        return channel == AnimationTrack::rotation && is_top ? key_value(turn * to_quat(value)) : value;
      };
    });
  }

  // So that a bone with no track is not moved by a change of its rest.
  void add_rotation_tracks() {
    for (DraftClip& clip : draft_.clips) {
      std::vector<bool> turns(bones_.size());
      bool moves_any = false;
      for (const DraftTrack& track : clip.tracks) {
        moves_any = moves_any || moves_bone(track);
        if (moves_bone(track) && track.kind == AnimationTrack::rotation) turns[track.target.part] = true;
      }
      for (int bone = 0; bone < std::ssize(bones_) && moves_any; ++bone) {
        if (roles_[bone] && !turns[bone])
          clip.tracks.push_back(
              still_track(draft_, {node_, bone}, AnimationTrack::rotation, take_apart(bones_[bone].rest)));
      }
    }
  }

  void point_like(const Profile::Bone& role, int bone) {
    const std::vector<Affine> rests = model_rests();
    Vec3 own, wanted;
    for (const std::string& tail : role.tail) {
      if (bone_of(tail) < 0) return;
      own = own + rests[bone_of(tail)].origin - rests[bone].origin;
      wanted = wanted + profile_.find(tail)->pose.origin - role.pose.origin;
    }
    const double threshold = options_.number("retarget/rest_fixer/fix_silhouette/threshold", 15);
    if (length(own) == 0 || length(wanted) == 0 || angle_between(own, wanted) <= threshold) return;
    int flattest = std::abs(own.x) < std::abs(own.y) ? 0 : 1;
    if (std::abs(own.z) <= std::abs(own[flattest])) flattest = 2;
    Vec3 up;
    up[flattest] = 1;
    const Affine parent = bones_[bone].parent < 0 ? Affine() : basis_of(rests[bones_[bone].parent]);
    Affine& rest = bones_[bone].rest;
    const Vec3 origin = rest.origin;
    rest = inverse(parent) * looking_along(wanted, up) * inverse(looking_along(own, up)) * parent * rest;
    rest.origin = origin;
  }

  void fix_silhouette() {
    std::set<std::string> spared;
    if (const Variant* filter = options_.find("retarget/rest_fixer/fix_silhouette/filter")) {
      for (const Variant& name : filter->items()) spared.insert(name.as_key());
    }
    for (const Profile::Bone& role : profile_.bones) {
      if (bone_of(role.name) >= 0 && !spared.contains(role.name)) point_like(role, bone_of(role.name));
    }
    const double lift = options_.number("retarget/rest_fixer/fix_silhouette/base_height_adjustment", 0);
    const int base = bone_of(profile_.scale_base);
    if (base < 0) return;
    bones_[base].rest.origin.y += lift;
    rewrite([&](int bone, int channel) -> ValueMap {
      return [by = bone == base && channel == AnimationTrack::position ? lift : 0](Track::Value value) {
        value[1] += by;
        return value;
      };
    });
  }

  // Mapped bones take the profile's axes, those between them their parent's, and the rest may keep their own.
  void overwrite_axes() {
    const std::vector<Affine> before = model_rests();
    std::vector<bool> leads_to_role(bones_.size());
    for (int bone = static_cast<int>(bones_.size()) - 1; bone >= 0; --bone) {
      if (bones_[bone].parent >= 0 && (roles_[bone] || leads_to_role[bone])) leads_to_role[bones_[bone].parent] = true;
    }
    const bool keeps = is_on("rest_fixer/keep_global_rest_on_leftovers") && is_on("bone_renamer/rename_bones");
    std::vector<Affine> after(bones_.size());
    const auto parent_in = [&](const std::vector<Affine>& rests, size_t bone) {
      return bones_[bone].parent < 0 ? Affine() : rests[bones_[bone].parent];
    };
    for (size_t i = 0; i < bones_.size(); ++i) {
      after[i] = roles_[i] ? roles_[i]->pose : keeps && !leads_to_role[i] ? before[i] : parent_in(after, i);
      after[i].origin = before[i].origin;
    }
    rewrite([&](int bone, int channel) {
      const Affine rest = inverse(parent_in(after, bone)) * after[bone];
      return change_of_axes(channel, parent_in(before, bone), bones_[bone].rest, parent_in(after, bone), rest);
    });
    for (size_t i = 0; i < bones_.size(); ++i) bones_[i].rest = inverse(parent_in(after, i)) * after[i];
    keep_mesh(before);
  }

  static ValueMap change_of_axes(int channel, const Affine& old_parent, const Affine& old_rest, const Affine& parent,
                                 const Affine& rest) {
    const Affine left = basis_of(inverse(parent) * old_parent);
    if (channel == AnimationTrack::position) {
      return [left, from = old_rest.origin, to = rest.origin](const Track::Value& value) {
        return key_value(left.direction(to_vec3(value) - from) + to);
      };
    }
    if (channel == AnimationTrack::scale) {
      return [left, right = inverse(old_rest) * inverse(left) * rest](const Track::Value& value) {
        return key_value(take_apart(left * to_affine({{}, {}, to_vec3(value)}) * right).scale);
      };
    }
    const Quat turn = inverse(take_apart(parent).rotation) * take_apart(old_parent).rotation;
    const Quat right = inverse(take_apart(old_rest).rotation) * inverse(turn) * take_apart(rest).rotation;
    return [turn, right](const Track::Value& value) { return key_value(turn * to_quat(value) * right); };
  }

  void normalize_positions(double height) {
    draft_.nodes[node_].motion_scale = height;
    for (DraftClip& clip : draft_.clips) {
      for (DraftTrack& track : clip.tracks) {
        if (moves_bone(track) && track.kind == AnimationTrack::position)
          map_keys(track, [height](const Track::Value& value) { return key_value(to_vec3(value) / height); });
      }
    }
  }

  Draft& draft_;
  int node_;
  std::vector<DraftBone>& bones_;
  const Properties& options_;
  Profile profile_;
  std::vector<const Profile::Bone*> roles_;  // for each bone, or null
  std::map<std::string, int> bone_in_role_;
};

}  // namespace

void apply_bone_map(Draft& draft, int skeleton, const Properties& options, Project& project) {
  const Variant* written = options.find("retarget/bone_map");
  const Resource* map = written ? project.resource(*written) : nullptr;
  const Variant* profile = map ? map->properties.find("profile") : nullptr;
  if (const Resource* resource = profile ? project.resource(*profile) : nullptr)
    BoneMapping(draft, skeleton, options, *map, read_profile(*resource)).apply(project.warnings);
}

}  // namespace posebake::godot
