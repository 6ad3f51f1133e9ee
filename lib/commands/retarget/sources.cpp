#include "commands/retarget/sources.h"

#include <algorithm>

#include "base/text.h"
#include "platform/file_system.h"
#include "platform/folders.h"

namespace posebake {
namespace {

bool has_scene_extension(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return std::ranges::count(std::array{".fbx", ".glb", ".gltf", ".vrm", ".bvh", ".dae"}, extension) > 0;
}

// Whether a file of the folder is `other`, or lies in a folder below that is.
bool is_or_lies_in(const std::filesystem::path& folder, std::filesystem::path file,
                   const std::filesystem::path& other) {
  for (; !file.empty() && !other.empty(); file = file.parent_path()) {
    if (same_file(folder / file, other)) return true;
  }
  return false;
}

}  // namespace

std::vector<SourceScene> find_source_scenes(const std::vector<std::string>& named,
                                            const std::filesystem::path& skeleton,
                                            const std::filesystem::path& output) {
  std::vector<SourceScene> sources;
  for (const std::filesystem::path path : named) {
    if (!is_folder(path)) {
      sources.push_back({path, path.filename()});
      continue;
    }
    if (same_file(path, output)) {
      throw Error(Place::of_file(path.string()), "the results would be sources of the next run",
                  "write them to another folder");
    }
    const size_t before = sources.size();
    // An output that is a file may be an old result or a source that is about to be lost, so it stays an input.
    const std::filesystem::path results = is_folder(output) ? output : "";
    for (const std::string& file : glob_files(path, "**/*")) {
      const bool is_source =
          has_scene_extension(file) && !same_file(path / file, skeleton) && !is_or_lies_in(path, file, results);
      if (is_source) sources.push_back({path / file, file, true});
    }
    if (sources.size() == before)
      throw Error(Place::of_file(path.string()), "this folder has no FBX, glTF, BVH or Collada file");
  }
  return sources;
}

std::vector<size_t> choose_takes(const Scene& scene, const std::vector<std::string>& globs) {
  std::vector<size_t> chosen;
  for (size_t take = 0; take < scene.takes.size(); ++take) {
    const std::string& name = scene.takes[take].name;
    const auto fits = [&](const std::string& glob) {
      return matches_glob(glob, name) || matches_glob(glob, name.substr(name.rfind('|') + 1));
    };
    if (globs.empty() || std::ranges::any_of(globs, fits)) chosen.push_back(take);
  }
  return chosen;
}

}  // namespace posebake
