#include "engines/godot/files/import/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "engines/godot/files/transforms.h"

namespace posebake::godot {
namespace {

class ProfileBuilder {
 public:
  // With no `tail` given, a bone points at the middle of its children.
  void add(std::string name, std::string parent, const Affine& local,
           const std::optional<std::vector<std::string>>& tail = std::nullopt) {
    const Profile::Bone* above = profile.find(parent);
    if (above && follows_children_[above - profile.bones.data()])
      profile.bones[above - profile.bones.data()].tail.push_back(name);
    const Affine pose = above ? above->pose * local : local;
    profile.bones.push_back({std::move(name), std::move(parent), pose, tail.value_or(std::vector<std::string>())});
    follows_children_.push_back(!tail);
  }

  Profile profile;

 private:
  std::vector<bool> follows_children_;
};

Affine offset_by(double x, double y) { return {.origin = {x, y, 0}}; }

// The numbers are the left side's; the right is its mirror image.
void add_humanoid_side(ProfileBuilder& builder, const std::string& side) {
  const Affine flip{.x = {side == "Left" ? 1.0 : -1.0, 0, 0}};
  const auto add = [&](const std::string& name, const std::string& parent, const Affine& local,
                       const char* tail = nullptr) {
    builder.add(side + name, builder.profile.find(parent) ? parent : side + parent, flip * local * flip,
                tail ? std::optional(std::vector{side + tail}) : std::nullopt);
  };
  const auto half_turn = [](double along) { return Affine{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {0, along, 0}}; };
  add("Eye", "Head", {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}, {0.05, 0.15, 0}});
  add("Shoulder", "UpperChest", {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0.05, 0.1, 0}});
  add("UpperArm", "Shoulder", half_turn(0.05));
  add("LowerArm", "UpperArm", {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {0, 0.25, 0}});
  add("Hand", "LowerArm", {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {0, 0.25, 0}}, "MiddleProximal");
  add("ThumbMetacarpal", "Hand", {{0, 0, -1}, {-0.577, 0.816, 0}, {0.816, 0.577, 0}, {-0.025, 0.025, 0}});
  add("ThumbProximal", "ThumbMetacarpal", offset_by(0, 0.043));
  add("ThumbDistal", "ThumbProximal", offset_by(0, 0.043));
  const auto add_finger = [&](const std::string& finger, const Affine& knuckle, double length) {
    add(finger + "Proximal", "Hand", knuckle);
    add(finger + "Intermediate", finger + "Proximal", offset_by(0, length));
    add(finger + "Distal", finger + "Intermediate", offset_by(0, 0.025));
  };
  add_finger("Index", offset_by(-0.025, 0.075), 0.05);
  add_finger("Middle", offset_by(0, 0.075), 0.075);
  add_finger("Ring", offset_by(0.025, 0.075), 0.05);
  add_finger("Little", offset_by(0.05, 0.05), 0.05);
  add("UpperLeg", "Hips", {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0.1, 0, 0}});
  add("LowerLeg", "UpperLeg", half_turn(0.375));
  add("Foot", "LowerLeg", {{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}, {0, 0.375, 0}});
  add("Toes", "Foot", half_turn(0.15));
}

Profile humanoid_profile() {
  using Names = std::vector<std::string>;
  ProfileBuilder builder;
  builder.profile.root = "Root";
  builder.profile.scale_base = "Hips";
  builder.add("Root", "", {});
  builder.add("Hips", "Root", offset_by(0, 0.75), Names{"Spine"});
  builder.add("Spine", "Hips", offset_by(0, 0.1));
  builder.add("Chest", "Spine", offset_by(0, 0.1));
  builder.add("UpperChest", "Chest", offset_by(0, 0.1));
  builder.add("Neck", "UpperChest", offset_by(0, 0.1), Names{"Head"});
  builder.add("Head", "Neck", offset_by(0, 0.1), Names());
  builder.add("Jaw", "Head", {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 0.05, 0.05}});
  add_humanoid_side(builder, "Left");
  add_humanoid_side(builder, "Right");
  return builder.profile;
}

}  // namespace

const Profile::Bone* Profile::find(std::string_view name) const {
  const auto found = std::find_if(bones.begin(), bones.end(), [&](const Bone& bone) { return bone.name == name; });
  return found == bones.end() ? nullptr : &*found;
}

Profile read_profile(const Resource& resource) {
  if (resource.type == "SkeletonProfileHumanoid") return humanoid_profile();
  enum TailDirection { to_children, to_one_child, to_nothing };
  const Properties& all = resource.properties;
  ProfileBuilder builder;
  builder.profile.root = all.text("root_bone");
  builder.profile.scale_base = all.text("scale_base_bone");
  for (int i = 0; i < all.integer("bone_size", 0, 2000, 0); ++i) {
    const auto key = [&](const char* name) { return fmt::format("bones/{}/{}", i, name); };
    const Variant* pose = all.find(key("reference_pose"));
    const int direction = all.integer(key("tail_direction"), to_children, to_nothing, to_children);
    std::optional<std::vector<std::string>> tail;
    if (direction != to_children) tail.emplace(direction == to_one_child ? 1 : 0, all.text(key("bone_tail")));
    const std::string parent = all.text(key("bone_parent"));
    if (!parent.empty() && !builder.profile.find(parent)) {
      throw Error(resource.place, fmt::format("this profile lists a bone before its parent, \"{}\"", parent),
                  "put parents first");
    }
    builder.add(all.text(key("bone_name")), parent, pose ? read_affine(*pose) : Affine(), tail);
  }
  return builder.profile;
}

}  // namespace posebake::godot
