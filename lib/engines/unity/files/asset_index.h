#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>

#include "platform/paths.h"

namespace posebake::unity {

// Most of a project is textures, sounds and materials, whose .meta files need never be read.
enum class AssetKind {
  animation,  // what can hold a clip, a tree, a mask or a controller
  hierarchy,  // a model or a prefab
  script,
};

bool is_model(const std::filesystem::path& path);

// The GUID in the .meta beside an asset; empty if there is none.
std::string guid_of(const std::filesystem::path& asset);

// Which file has which GUID. It looks into a folder only when that is asked for, and then only once. Threads may share
// it. Paths are absolute.
class AssetIndex {
 public:
  // Among the files below a folder. Of two with one GUID it gives the first by name.
  std::optional<std::string> find(const std::string& guid, AssetKind kind, const std::string& folder) const;

  // The prefabs below a folder in which an Animator is given this controller.
  std::set<std::string> prefabs_with(const std::string& controller_guid, const std::string& folder) const;

 private:
  struct Shelf {
    std::set<std::string> scanned;  // folders, with all below them
    std::unordered_map<std::string, std::set<std::string>> by_guid;
  };

  mutable std::mutex mutex_;
  mutable std::map<AssetKind, Shelf> assets_;
  mutable Shelf prefabs_;
};

}  // namespace posebake::unity
