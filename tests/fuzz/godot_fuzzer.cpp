#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <fstream>

#include "engines/godot/files/character.h"
#include "formats/import.h"

namespace {

// The scene, and an empty file for the model that it may instance.
struct Folder {
  std::filesystem::path path = std::filesystem::temp_directory_path() / ("godot_fuzzer." + std::to_string(getpid()));

  Folder() {
    std::filesystem::create_directory(path);
    write("project.godot", "");
    write("mannequin.glb", "");
  }
  ~Folder() { std::filesystem::remove_all(path); }

  void write(const char* name, std::string_view bytes) const { std::ofstream(path / name, std::ios::binary) << bytes; }
};

}  // namespace

// Any bytes must load or be refused with an Error. They are a text or binary scene and, from "[remap]" on, the import
// settings of res://mannequin.glb.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace posebake;
  static const Folder folder;
  static const auto mannequin =
      import_scene(std::filesystem::path(__FILE__).parent_path() / "../../examples/mannequin.glb");
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::string_view scene = bytes.substr(0, bytes.find("[remap]"));
  folder.write("hero.tscn", scene);
  folder.write("mannequin.glb.import", bytes.substr(scene.size()));
  try {
    godot::stated_uid(scene);
    godot::Project project(folder.path / "hero.tscn", {}, [](const std::filesystem::path&) { return mannequin; });
    const godot::SceneTree tree(project, folder.path / "hero.tscn");
    const godot::Character character = read_character(project, tree.animation_tree(""), {});
    if (!character.scene) return 0;
    Warnings warnings;
    for (size_t i = 0; i < character.clips.size() && i < 4; ++i)
      character.scene->take(i, warnings).pose_at(character.clips[i].length / 3, character.scene->skeleton);
    character.scene->model(warnings, project.files);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
