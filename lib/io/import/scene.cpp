#include "io/import/scene.h"

#include "io/import/fbx/fbx.h"
#include "io/import/gltf/gltf.h"
#include "io/import/scene_folder.h"

namespace posebake {

std::shared_ptr<const Scene> import_scene(const std::filesystem::path& path, const ImportOptions& options) {
  std::string bytes = read_scene_file(path);
  const Place place = Place::of_file(path.string());
  if (bytes.empty()) throw Error(place, "the file is empty", "copy or export it again");
  if (gltf::looks_like_gltf(bytes)) return gltf::import_gltf(std::move(bytes), path, options);
  if (fbx::looks_like_fbx(bytes)) return fbx::import_fbx(std::move(bytes), path, options);
  throw Error(place, "this is not a scene of a known format", "give an FBX or glTF file");
}

}  // namespace posebake
