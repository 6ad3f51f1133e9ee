#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "engines/godot/files/resource_file.h"
#include "formats/scene/scene.h"
#include "platform/paths.h"

namespace posebake::godot {

using ImportScene = std::function<std::shared_ptr<const Scene>(const std::filesystem::path&)>;

// The files of a Godot project, each read once and only when asked for. `res://` is the nearest folder above the first
// file that has a project.godot, and then each search path.
class Project {
 public:
  Project(const std::filesystem::path& first_file, Paths search_paths, ImportScene import);

  // The resource that a value holds or links to. Null for nil, and for a file that is not there, which is then noted
  // in `missing`.
  const Resource* resource(const Variant& value);

  // By its path, unless its uid shows that it has moved.
  std::optional<std::filesystem::path> find(const Link& link);
  Diagnostic not_found(const Link& link) const;

  // A model is converted as its .import says.
  const ResourceFile& file(const std::filesystem::path& path);

  // Adds it to `missing` unless it is there.
  void note_missing(Diagnostic diagnostic);

  Paths files;        // all that were read
  Paths absent;       // all that were looked for in vain
  Warnings warnings;  // what is not honoured
  Warnings missing;   // what the tree needs, and was not found

 private:
  std::string read(const std::filesystem::path& path);
  std::optional<std::filesystem::path> find_by_path(const Link& link);
  std::optional<std::filesystem::path> find_by_uid(const std::string& uid);
  std::unique_ptr<const ResourceFile> read_model(const std::filesystem::path& path);
  std::unique_ptr<const ResourceFile> convert_model(const std::filesystem::path& path);

  Paths roots_;
  bool has_project_file_ = false;
  ImportScene import_;
  std::map<std::filesystem::path, std::unique_ptr<const ResourceFile>> read_;
  std::optional<std::map<std::string, std::filesystem::path>> by_uid_;
};

// Whether it is a file that Godot imports, such as a glTF, and not one of its own.
bool is_model(const std::filesystem::path& path);

// The path of a model's .import.
std::filesystem::path settings_of(std::filesystem::path model);

}  // namespace posebake::godot
