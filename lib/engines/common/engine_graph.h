#pragma once

#include <functional>

#include "formats/scene/scene.h"
#include "platform/paths.h"

// What a game engine's own graph file is turned into.
namespace posebake {

struct EngineRequest {
  std::filesystem::path file;
  std::string part;                // what follows `#`
  std::filesystem::path skeleton;  // the character, if the user named one
  Paths search_paths;

  // Reads a glTF, FBX or other scene file, once for all who ask. A copy may be kept, and called from any thread.
  std::function<std::shared_ptr<const Scene>(const std::filesystem::path&)> import;

  // What `make` gives, made once for all the graphs of a run that ask under this key. Empty if nothing is shared.
  using Shared = std::shared_ptr<const void>;
  std::function<Shared(const std::string& key, const std::function<Shared()>& make)> once = {};
};

struct EngineGraph {
  // An ordinary graph, whose places are in the engine's files.
  Value document;

  // Made in memory. A `file` of the document may name one by its key, which messages show as a file's name.
  std::map<std::string, std::shared_ptr<const Scene>> scenes;

  Paths files;        // all that it was made from
  Paths absent;       // looked for in vain, so that it would be another graph if one appeared
  Warnings warnings;  // of what is not honoured

  // A skeleton or clips that were not found. The document has placeholders for them, so only its logic can run.
  Warnings missing;
};

// A skeleton of one joint, and still takes of these names and durations.
std::shared_ptr<const Scene> placeholder_scene(const std::filesystem::path& path, std::vector<TakeInfo> takes);

}  // namespace posebake
