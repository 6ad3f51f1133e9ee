#pragma once

#include "io/import/scene.h"

namespace posebake {

// One animation from any file that can be read, with what its format could say about it.
struct Animation {
  std::string name;  // for messages
  Skeleton skeleton;
  Recording recording;

  // In place of the recording's samples, for a file that has keys and not frames.
  std::optional<Take> take;
  std::optional<double> take_start;  // the time of its first key, if it keeps the clock of a longer run

  bool has_rate = true;
  bool has_hierarchy = true;
  bool has_joint_axes = true;  // and scales; in a BVH every joint has the model's axes in the rest pose
  bool has_curves = true;
  bool has_events = true;  // and a tick rate: posebake baked it

  std::shared_ptr<const Scene> scene;  // for its meshes; null for csv
};

// `written` is FILE or FILE#TAKE. A name that ends in .csv is a pose csv.
Animation read_animation(const std::string& written, const ImportOptions& options = {});

// The only take of a scene, or the one of that name.
Animation animation_of(std::shared_ptr<const Scene> scene, const std::string& take_name = {});

struct BakedVersions {
  int64_t format = 0;  // 0 if posebake did not bake the file
  int64_t hash_version = 0;
  bool has_meshes = false;
};

// What a glb says of the posebake that baked it, even if that is a newer one. A broken file says nothing.
BakedVersions read_baked_versions(const std::filesystem::path& path);

}  // namespace posebake
