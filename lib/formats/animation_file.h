#pragma once

#include "formats/scene/animation.h"

namespace posebake {

// `written` is FILE or FILE#TAKE. A name that ends in .csv is a pose csv.
class AnimationFile {
 public:
  explicit AnimationFile(std::string written, const ImportOptions& options = {});

  const std::string& name() const { return written_; }
  const std::shared_ptr<const Scene>& scene() const { return scene_; }  // null for a csv

  // Those that there are to choose from: none in a csv, or if one is named.
  std::vector<std::string> takes() const;

  Animation read() const;  // the only one, or the one that is named
  Animation read(const std::string& take) const;

 private:
  std::string written_;
  std::filesystem::path path_;
  std::string take_;
  std::shared_ptr<const Scene> scene_;
};

inline Animation read_animation(const std::string& written, const ImportOptions& options = {}) {
  return AnimationFile(written, options).read();
}

// The only take of a scene, or the one of that name.
Animation animation_of(std::shared_ptr<const Scene> scene, const std::string& take_name = {});

struct BakedVersions {
  int64_t format = 0;  // 0 if posebake did not bake the file
  int64_t hash_version = 0;
  bool is_delivery = false;  // it has what no golden has: meshes, several takes or reduced keys
  std::vector<std::string> corrections = {};
};

// What a glb says of the posebake that baked it, even if that is a newer one. A broken file says nothing.
BakedVersions read_baked_versions(const std::filesystem::path& path);

}  // namespace posebake
