#include "engines/unity/files/project.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/path_text.h"
#include "base/text.h"
#include "engines/unity/files/root_scale.h"
#include "formats/scene/source_space.h"
#include "platform/file_system.h"
#include "platform/input_file.h"

namespace posebake::unity {
namespace {

namespace fs = std::filesystem;

fs::path whole_path(const fs::path& path) {
  const fs::path whole = normal_path(absolute_path(path));
  return whole.has_filename() ? whole : whole.parent_path();
}

bool has_suffix(const fs::path& path, std::string_view extension) {
  return same_letters(path.extension().string(), extension);
}

// The nearest Assets at or above a folder, or else the nearest Packages. Empty if there is neither.
fs::path top_folder_of(const fs::path& folder) {
  for (const char* name : {"Assets", "Packages"}) {
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
      if (above.filename() == name) return above;
    }
  }
  return {};
}

// Unity's defaults would hold for all that they have lost, and give other poses.
[[noreturn]] void refuse_settings(const Place& place, const char* state) {
  throw Error(Diagnostic{"damaged-import", place, fmt::format("these import settings are {}", state),
                         "restore the file, or set the model up again in Unity"});
}

}  // namespace

Project::Project(const EngineRequest& request) : request_(request), working_folder_(working_folder()) {
  const auto make = [] { return std::make_shared<const AssetIndex>(); };
  index_ = request.once ? std::static_pointer_cast<const AssetIndex>(request.once("unity assets", make)) : make();
  const fs::path own_folder = whole_path(request.file).parent_path(), top = top_folder_of(own_folder);
  is_in_project_ = !top.empty();
  if (is_in_project_) {
    // Clips mostly lie near their controller, so a search that works outwards seldom sees much of the project.
    for (fs::path folder = own_folder; folder != top; folder = folder.parent_path())
      folders_.push_back(path_text(folder));
    folders_.push_back(path_text(top));
    folders_.push_back(path_text(top.parent_path() / (top.filename() == "Assets" ? "Packages" : "Assets")));
  }
  for (const fs::path& folder : request.search_paths) folders_.push_back(path_text(whole_path(folder)));
}

fs::path Project::as_shown(const fs::path& path) const {
  return is_absolute_path(request_.file) ? path : path.lexically_proximate(working_folder_);
}

const AssetFile& Project::open(const fs::path& path) {
  std::shared_ptr<const AssetFile>& file = opened_[normal_path(joined_path(working_folder_, path))];
  if (!file) {
    file = std::make_shared<AssetFile>(path, read_file(path, limits::text_file_bytes));
    files_.insert(path);
  }
  return *file;
}

std::optional<fs::path> Project::find(const std::string& guid, AssetKind kind) {
  if (guid.empty()) return std::nullopt;
  const auto [entry, is_new] = found_.try_emplace({guid, kind});
  std::optional<fs::path>& path = entry->second;
  if (!is_new) return path;
  for (const std::string& folder : folders_) {
    const std::optional<std::string> found = index_->find(guid, kind, folder);
    if (!found) continue;
    path = as_shown(*found);
    if (kind != AssetKind::script) files_.insert(as_shown(*found + ".meta"));
    break;
  }
  return path;
}

const Object* Project::follow(const Property& reference) {
  const Reference target = reference.reference();
  if (target.is_null()) return nullptr;
  if (target.guid.empty()) {
    const Object* object = reference.file().find(target.id);
    if (object == nullptr) {
      warnings_.push_back({"missing-object", reference.place(),
                           fmt::format("nothing in this file has the id {}, so what it was is left out", target.id),
                           "the file may be cut short or badly merged; restore it, or save it again from Unity"});
    }
    return object;
  }
  const std::optional<fs::path> path = find(target.guid);
  return !path || is_model(*path) || has_suffix(*path, ".anim") ? nullptr : open(*path).find(target.id);
}

Diagnostic Project::not_found(const Property& reference, Code code, std::string_view what) {
  const Reference target = reference.reference();
  const std::optional<fs::path> path = target.guid.empty() ? reference.file().path() : find(target.guid);
  if (path) {
    return {
        code, reference.place(),
        fmt::format("{} is no longer in {}: nothing there has the id {}", what, path->filename().string(), target.id),
        is_model(*path) ? "assign it again in Unity, or export the model with the take that it was cut from"
                        : "assign it again in Unity"};
  }
  return {
      code, reference.place(), fmt::format("{} is not found: no asset has the GUID {}", what, shortened(target.guid)),
      is_in_project_ ? "restore it with its .meta, or add its folder with --search-path, as for Library/PackageCache"
                     : "this file is under no Assets folder: name the project's with --search-path"};
}

std::string Project::script_name(const Property& reference) {
  const std::optional<fs::path> path = find(reference.reference().guid, AssetKind::script);
  return path ? path->stem().string() : std::string();
}

Paths Project::prefabs_of_controller() {
  const std::string guid = guid_of(request_.file);
  if (guid.empty()) return {};
  std::set<std::string> prefabs;
  for (const std::string& folder : folders_) prefabs.merge(index_->prefabs_with(guid, folder));
  Paths paths;
  paths.reserve(prefabs.size());
  for (const std::string& prefab : prefabs) paths.push_back(as_shown(prefab));
  return paths;
}

Property Project::import_settings(const fs::path& asset) {
  const fs::path meta = asset.string() + ".meta";
  if (is_regular(meta)) {
    const std::vector<Property> entries = open(meta).settings().items();
    if (entries.empty()) refuse_settings(Place::of_file(meta.string()), "empty");
    for (const Property& entry : entries) {
      if (entry.key().ends_with("Importer")) return entry;
    }
  } else {
    absent_.insert(meta);
  }
  return {};
}

void Project::check_settings(const Property& settings) {
  // The editor writes the first of these keys before all that bear on poses, and the second after them.
  if (settings.key() == "ModelImporter" && settings["serializedVersion"] && !settings["animationType"])
    refuse_settings(settings.place(), "cut short: they have no `animationType`");
  if (const Property baked = settings["meshes"]["bakeAxisConversion"]; baked.flag()) {
    warnings_.push_back({"not-honoured", baked.place(),
                         "Bake Axis Conversion is not honoured: joints keep the file's axes, so their local poses, and "
                         "what a prefab or a .anim file sets on them, may be turned from Unity's",
                         "turn it off, and export the model with Y up"});
  }
}

std::shared_ptr<const Scene> Project::model(const fs::path& path) {
  std::shared_ptr<const Scene>& scene = models_[normal_path(joined_path(working_folder_, path))];
  if (scene) return scene;
  for (const char* extension : {".blend", ".ma", ".mb", ".max", ".c4d"}) {
    if (!has_suffix(path, extension)) continue;
    throw Error(Place::of_file(path.string()), "Unity has another program convert this file, and posebake cannot",
                "export it as FBX, and use that in Unity");
  }
  const std::shared_ptr<const Scene> stated = with_root_scales(request_.import(path));
  const Property settings = import_settings(path), meshes = settings["meshes"];
  check_settings(settings);
  const double factor = meshes["globalScale"].number(1);
  if (factor < 1e-9 || factor > 1e9) meshes["globalScale"].fail("this scale factor cannot be used", "make it positive");
  scene = in_source_space(stated, {factor * (meshes["useFileScale"].flag(true) ? stated->metres_per_unit : 1)});
  files_.insert(scene->files.begin(), scene->files.end());
  warnings_.insert(warnings_.end(), scene->import_warnings.begin(), scene->import_warnings.end());
  return scene;
}

}  // namespace posebake::unity
