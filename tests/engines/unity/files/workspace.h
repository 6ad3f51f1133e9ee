#pragma once

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "engines/unity/files/character.h"
#include "support/files.h"

// A Unity project in a scratch folder, whose models are made in memory.
namespace posebake::unity::test {

inline std::string guid(int number) { return fmt::format("{:032x}", number); }

inline std::string reference(int64_t id, int guid_number) {
  return fmt::format("{{fileID: {}, guid: {},\n      type: 3}}", id, guid(guid_number));
}

struct MemoryModel : Scene {
  Take take(size_t index, Warnings& /*warnings*/) const override {
    ++conversions;
    return keys[index];
  }
  Model model(Warnings& /*warnings*/, Paths& /*files_read*/) const override { return {meshes}; }

  // At 10 frames a second.
  Take& add_take(const std::string& name, double duration, double start = 0) {
    takes.push_back({name, duration, 10, start});
    return keys.emplace_back(Take{name, duration, std::vector<JointTracks>(skeleton.joints.size()),
                                  std::vector<Track>(skeleton.curves.size(), Track{1})});
  }

  std::vector<Take> keys;
  std::vector<Mesh> meshes;
  mutable int conversions = 0;
};

// The controller, with the GUID 1, is only a list of references.
class Workspace {
 public:
  std::filesystem::path write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((scratch / name).parent_path());
    return scratch.write(name, text);
  }

  std::filesystem::path asset(const std::string& name, int guid_number, const std::string& text,
                              const std::string& importer = {}) const {
    write(name + ".meta", fmt::format("fileFormatVersion: 2\nguid: {}\n{}", guid(guid_number), importer));
    return write(name, text);
  }

  // Rig (Hips (Arm)), each a metre above its parent, beside a mesh with the shape `smile`.
  MemoryModel& model(const std::string& name, int guid_number, const std::string& settings = {}) {
    const auto made = std::make_shared<MemoryModel>();
    made->path = asset(name, guid_number, "", "ModelImporter:\n" + settings);
    made->skeleton = {{{"Rig", -1, {{0, 1, 0}}}, {"Hips", 0, {{0, 1, 0}}}, {"Arm", 1, {{0, 1, 0}}}}, {{"smile"}}};
    made->top_nodes = 2;
    made->meshes = {{"Body", {}, {{2}}}};
    return *(models_[made->path] = made);
  }

  void open(const std::vector<std::string>& references, const std::string& folder = "Assets/Hero") {
    std::string text = "--- !u!91 &9100000\nAnimatorController:\n  m_Uses:\n";
    for (const std::string& one : references) text += fmt::format("  - {}\n", one);
    request.file = asset(folder + "/Hero.controller", 1, text);
    request.import = [this](const std::filesystem::path& path) { return models_.at(path); };
    project = std::make_unique<Project>(request);
    clips = std::make_unique<Clips>(*project);
    uses = project->main_file().objects()[0]["m_Uses"].items();
  }

  const AnimationClip* clip(size_t use = 0) const { return clips->add(uses[use], "state"); }

  // With the clips that were asked for so far.
  Character& cast(const std::string& skeleton = {}) {
    character = std::make_unique<Character>(*project, *clips, skeleton.empty() ? "" : scratch / skeleton);
    return *character;
  }

  const Scene& finish() {
    graph = {};
    character->add_to(graph);
    return *graph.scenes.begin()->second;
  }

  // Of the first reference.
  Take play(const std::string& skeleton = {}) {
    clip();
    cast(skeleton);
    return finish().take(0, graph.warnings);
  }

  bool warns(std::string_view code, std::string_view words) const {
    for (const Warnings* list : {&graph.warnings, &graph.missing}) {
      for (const Diagnostic& one : *list) {
        if (one.code == code && one.render("warning").find(words) != std::string::npos) return true;
      }
    }
    return false;
  }

  posebake::test::Scratch scratch;
  EngineRequest request;
  std::unique_ptr<Project> project;
  std::unique_ptr<Clips> clips;
  std::unique_ptr<Character> character;
  std::vector<Property> uses;
  EngineGraph graph;

 private:
  std::map<std::filesystem::path, std::shared_ptr<MemoryModel>> models_;
};

inline bool near(const Vec3& a, const Vec3& b) { return length(a - b) < 1e-5; }

}  // namespace posebake::unity::test
