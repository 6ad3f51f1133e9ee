#include "engines/godot/files/project.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/path_text.h"
#include "base/text.h"
#include "engines/godot/files/import/model.h"
#include "formats/scene/scene_folder.h"
#include "platform/file_system.h"
#include "platform/folders.h"
#include "platform/input_file.h"

namespace posebake::godot {
namespace {

namespace fs = std::filesystem;

std::string uid_of(const fs::path& path) {
  return stated_uid(start_of_file(is_model(path) ? settings_of(path) : path));
}

// Spelled from the file's own path, so that messages are as short as the command line was.
std::optional<fs::path> project_folder(const fs::path& file) {
  fs::path spelled = file.parent_path();
  for (fs::path folder = normal_path(absolute_path(file)).parent_path();; folder = folder.parent_path()) {
    if (is_regular(folder / "project.godot")) return normal_path(spelled);
    if (folder == folder.parent_path()) return std::nullopt;
    spelled /= "..";
  }
}

const Properties& section_of(const ResourceFile* settings, std::string_view name) {
  static const Properties defaults;
  if (!settings) return defaults;
  const auto found = std::find_if(settings->resources.begin(), settings->resources.end(),
                                  [&](const Resource& section) { return section.type == name; });
  return found == settings->resources.end() ? defaults : found->properties;
}

// Godot's defaults would hold for all that such a file has lost, and give other poses.
void refuse_incomplete(const ResourceFile& settings, const fs::path& path) {
  const auto has = [&](std::string_view name) {
    return std::ranges::find(settings.resources, name, &Resource::type) != settings.resources.end();
  };
  // Only the editor writes [deps], and it ends a scene's settings with `_subresources`.
  const std::string importer = section_of(&settings, "remap").text("importer");
  const bool lacks_end = has("deps") && (importer == "scene" || importer == "animation_library") &&
                         section_of(&settings, "params").find("_subresources") == nullptr;
  if (has("params") && !lacks_end) return;
  if (importer == "keep" || importer == "skip")
    throw Error(Place::of_file(path.string()), "Godot is told not to import this model", "import it as a scene");
  throw Error(Place::of_file(path.string()),
              fmt::format("these import settings are empty or cut short: they have no {}",
                          has("params") ? "`_subresources`" : "[params]"),
              "restore the file, or reimport the model in Godot; without the file, the editor's defaults hold");
}

}  // namespace

fs::path settings_of(fs::path model) { return model += ".import"; }

bool is_model(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".glb" || extension == ".gltf" || extension == ".fbx" || extension == ".vrm" ||
         extension == ".blend" || extension == ".dae" || extension == ".obj";
}

Project::Project(const fs::path& first_file, Paths search_paths, ImportScene import)
    : roots_(std::move(search_paths)), import_(std::move(import)) {
  const std::optional<fs::path> folder = project_folder(first_file);
  has_project_file_ = folder.has_value();
  roots_.insert(roots_.begin(), folder.value_or(first_file.parent_path()));
}

std::optional<fs::path> Project::find_by_path(const Link& link) {
  Paths candidates;
  if (link.path.starts_with("res://")) {
    for (const fs::path& root : roots_) candidates.push_back(root / fs::path(link.path.substr(6)).relative_path());
  } else if (!link.path.empty() && link.path.find("://") == std::string::npos) {
    candidates.push_back(fs::path(link.place.file_name()).parent_path() / fs::path(link.path).relative_path());
  }
  for (const fs::path& candidate : candidates) {
    if (is_regular(candidate)) return normal_path(candidate);
    absent.push_back(normal_path(candidate));
  }
  return std::nullopt;
}

std::optional<fs::path> Project::find_by_uid(const std::string& uid) {
  if (!by_uid_) {
    by_uid_.emplace();
    // A folder with no project.godot may be anything, however large, and is not searched.
    for (size_t i = has_project_file_ ? 0 : 1; i < roots_.size(); ++i) {
      for (const std::string& name : glob_files(roots_[i].empty() ? "." : roots_[i], "**/*")) {
        const fs::path path = normal_path(roots_[i] / name);
        if (is_model(path) || name.ends_with("scn") || name.ends_with("res")) by_uid_->try_emplace(uid_of(path), path);
      }
    }
  }
  const auto found = by_uid_->find(uid);
  return found == by_uid_->end() ? std::nullopt : std::optional(found->second);
}

std::optional<fs::path> Project::find(const Link& link) {
  const std::string& uid = link.path.starts_with("uid://") ? link.path : link.uid;
  std::optional<fs::path> path = find_by_path(link);
  if (uid.empty()) return path;
  if (const std::string stated = path ? uid_of(*path) : ""; path && (stated.empty() || stated == uid)) return path;
  const std::optional<fs::path> moved = find_by_uid(uid);
  return moved ? moved : path;
}

Diagnostic Project::not_found(const Link& link) const {
  return {"missing-file", link.place, fmt::format("{} was not found", link.path.empty() ? link.uid : link.path),
          has_project_file_
              ? fmt::format("res:// is {}; check the file out, or name another folder with --search-path",
                            roots_[0].empty() ? "." : path_text(roots_[0]))
              : "no folder above the scene has a project.godot; name the project's folder with --search-path"};
}

void Project::note_missing(Diagnostic diagnostic) {
  const auto same = [&](const Diagnostic& other) { return other.message == diagnostic.message; };
  if (std::none_of(missing.begin(), missing.end(), same)) missing.push_back(std::move(diagnostic));
}

const Resource* Project::resource(const Variant& value) {
  if (value.is_nil()) return nullptr;
  if (value.kind() != Variant::Kind::link) return &value.resource();
  const std::optional<fs::path> path = find(value.link());
  if (!path) {
    note_missing(not_found(value.link()));
    return nullptr;
  }
  const Resource* main = file(*path).main;
  if (!main) value.fail(fmt::format("{} is a scene, and a resource is needed here", path->string()));
  return main;
}

std::string Project::read(const fs::path& path) {
  add_path(files, path);
  return read_scene_file(path);
}

const ResourceFile& Project::file(const fs::path& path) {
  std::unique_ptr<const ResourceFile>& known = read_[normal_path(path)];
  if (!known) known = is_model(path) ? read_model(path) : read_resource_file(path_text(path), read(path));
  return *known;
}

std::unique_ptr<const ResourceFile> Project::read_model(const fs::path& path) {
  try {
    return convert_model(path);
  } catch (const Error& error) {
    Diagnostic cause = error.diagnostic();
    if (error.fault() != Fault::input || cause.place.file_name() != path_text(settings_of(path))) throw;
    cause.code = "damaged-import";
    throw Error(std::move(cause));
  }
}

std::unique_ptr<const ResourceFile> Project::convert_model(const fs::path& path) {
  const fs::path settings_path = settings_of(path);
  std::unique_ptr<const ResourceFile>& settings = read_[settings_path];
  if (is_regular(settings_path)) {
    settings = read_settings_file(path_text(settings_path), read(settings_path));
    refuse_incomplete(*settings, settings_path);
  } else {
    absent.push_back(normal_path(settings_path));
  }
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".blend" || extension == ".dae" || extension == ".obj") {
    const auto converted = find_by_path({"", section_of(settings.get(), "remap").text("path"), "", {}});
    if (converted) return read_resource_file(converted->string(), read(*converted));
    throw Error(Place::of_file(path.string()), "only Godot can convert this file, and has not done so here",
                "run `godot --headless --import` in the project first, or export the model as glTF");
  }
  const std::shared_ptr<const Scene> scene = import_(path);
  for (const fs::path& part : scene->files) add_path(files, part);
  return import_model(*this, scene, section_of(settings.get(), "params"));
}

}  // namespace posebake::godot
