#pragma once

#include <catch2/catch.hpp>

#include "engines/godot/files/character.h"
#include "formats/import.h"
#include "support/files.h"

namespace posebake::godot {

// A Godot project in a scratch folder, whose main scene is hero.tscn.
class Game : public test::Scratch {
 public:
  Game() { write("project.godot", ""); }

  // Its sections after the header.
  const PlacedNode& open(const std::string& scene) {
    const std::filesystem::path path = write("hero.tscn", "[gd_scene format=3]\n" + scene);
    project.emplace(path, Paths(), [](const std::filesystem::path& model) { return import_scene(model); });
    return tree.emplace(*project, path).root();
  }

  void load(const std::string& scene, const std::filesystem::path& skeleton = {}) {
    open(scene);
    character = read_character(*project, tree->animation_tree(""), skeleton);
  }

  const Skeleton& skeleton() const { return character.scene->skeleton; }

  int joint(const std::string& name) const {
    const int index = skeleton().find_joint(name);
    REQUIRE(index >= 0);
    return index;
  }

  Take take(const std::string& name) {
    const CharacterClip* clip = character.find_clip(name);
    REQUIRE(clip);
    return character.scene->take(clip - character.clips.data(), played);
  }

  Transform pose(const std::string& clip, const std::string& joint_name, double time) {
    return take(clip).pose_at(time, skeleton())[joint(joint_name)];
  }

  std::optional<Project> project;
  std::optional<SceneTree> tree;
  Character character;
  Warnings played;
};

inline Approx about(double value) { return Approx(value).margin(2e-5); }

}  // namespace posebake::godot
