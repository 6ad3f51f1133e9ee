#include "engines/unity/files/asset_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <initializer_list>

#include "base/path_text.h"
#include "base/text.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"
#include "platform/input_file.h"

namespace posebake::unity {
namespace {

constexpr size_t guid_digits = 32;
constexpr std::string_view meta_suffix = ".meta", guid_key = "guid: ";

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  const std::string_view own = name.substr(name.rfind('.') + 1);
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](std::string_view one) { return same_letters(own, one); });
}

bool names_a_model(std::string_view name) {
  return has_extension(name, {"fbx", "dae", "glb", "gltf", "vrm", "obj", "3ds", "blend", "ma", "mb", "max", "c4d"});
}

bool is_of_kind(std::string_view name, AssetKind kind) {
  if (kind == AssetKind::script) return has_extension(name, {"cs"});
  if (kind == AssetKind::hierarchy) return has_extension(name, {"prefab"}) || names_a_model(name);
  return has_extension(name, {"anim", "controller", "overrideController", "mask", "asset", "playable"}) ||
         names_a_model(name);
}

bool unity_ignores(std::string_view name) {
  return name.starts_with('.') || name.ends_with('~') || same_letters(name, "cvs");
}

std::string first_guid(std::string_view text) {
  const size_t at = text.find(guid_key);
  return at == std::string_view::npos ? std::string() : lower_case(text.substr(at + guid_key.size(), guid_digits));
}

using FileVisitor = std::function<void(const std::string& folder, std::string_view name)>;

// Skips the folders that are in `scanned`, and adds the others.
void visit_files(const std::string& top, std::set<std::string>& scanned, const FileVisitor& visit) {
  if (scanned.contains(top)) return;
  std::set<std::filesystem::path> followed;
  std::vector<std::string> folders{top};
  for (size_t next = 0; next < folders.size(); ++next) {
    const std::string folder = folders[next];
    FolderListing listing = list_folder(folder);
    for (const std::string& name : listing.files) {
      if (!name.starts_with('.')) visit(folder, name);
    }
    std::sort(listing.linked_folders.begin(), listing.linked_folders.end());
    for (const std::string& name : listing.linked_folders) {
      const std::string target = path_text(real_path(std::filesystem::path(folder) / name));
      if (!is_within(folder, target) && followed.insert(target).second) listing.folders.push_back(name);
    }
    std::sort(listing.folders.begin(), listing.folders.end());
    for (const std::string& name : listing.folders) {
      std::string below = fmt::format("{}/{}", folder, name);
      if (!unity_ignores(name) && !scanned.contains(below)) folders.push_back(std::move(below));
    }
  }
  scanned.insert(folders.begin(), folders.end());
}

// Those that a scan of this folder finds, whatever else has been scanned.
std::set<std::string> visible_below(const std::set<std::string>& paths, const std::string& folder) {
  std::set<std::string> found;
  for (const std::string& path : paths) {
    if (!path.starts_with(folder) || path[folder.size()] != '/') continue;
    const std::vector<std::string_view> parts = split(std::string_view(path).substr(folder.size() + 1), '/');
    if (std::none_of(parts.begin(), parts.end(), unity_ignores)) found.insert(path);
  }
  return found;
}

// An Animator's own key, or a change to that of a nested prefab: either way the next reference is the controller.
std::vector<std::string> controllers_in(const std::string& prefab) {
  constexpr std::string_view key = " m_Controller";
  constexpr size_t longest_entry = 300;
  std::string text;
  scan_file(prefab, [&](std::string_view part) { text += part; });
  std::vector<std::string> guids;
  for (size_t at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
    const std::string_view entry = std::string_view(text).substr(at + key.size(), longest_entry);
    if (entry.find_first_of(":\r\n") == 0) guids.push_back(first_guid(entry.substr(0, entry.find('}'))));
  }
  return guids;
}

}  // namespace

bool is_model(const std::filesystem::path& path) { return names_a_model(path.filename().string()); }

std::string guid_of(const std::filesystem::path& asset) {
  return first_guid(start_of_file(asset.string().append(meta_suffix)));
}

std::optional<std::string> AssetIndex::find(const std::string& guid, AssetKind kind, const std::string& folder) const {
  const std::lock_guard lock(mutex_);
  Shelf& shelf = assets_[kind];
  visit_files(folder, shelf.scanned, [&](const std::string& in, std::string_view name) {
    if (!name.ends_with(meta_suffix)) return;
    name.remove_suffix(meta_suffix.size());
    if (!is_of_kind(name, kind)) return;
    const std::string asset = fmt::format("{}/{}", in, name);
    shelf.by_guid[guid_of(asset)].insert(asset);
  });
  const auto found = shelf.by_guid.find(guid);
  if (found == shelf.by_guid.end()) return std::nullopt;
  for (const std::string& path : visible_below(found->second, folder)) {
    if (is_regular(path)) return path;
  }
  return std::nullopt;
}

std::set<std::string> AssetIndex::prefabs_with(const std::string& controller_guid, const std::string& folder) const {
  const std::lock_guard lock(mutex_);
  visit_files(folder, prefabs_.scanned, [&](const std::string& in, std::string_view name) {
    if (!has_extension(name, {"prefab"})) return;
    const std::string prefab = fmt::format("{}/{}", in, name);
    for (const std::string& guid : controllers_in(prefab)) prefabs_.by_guid[guid].insert(prefab);
  });
  return visible_below(prefabs_.by_guid[controller_guid], folder);
}

}  // namespace posebake::unity
