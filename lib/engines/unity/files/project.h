#pragma once

#include <optional>

#include "engines/common/engine_graph.h"
#include "engines/unity/files/asset_file.h"
#include "engines/unity/files/asset_index.h"

namespace posebake::unity {

// The files that one controller is made from. Each is read once, and lives as long as this does.
class Project {
 public:
  // GUIDs are looked up under the nearest Assets folder above the request's file, the Packages beside that, and the
  // search paths.
  explicit Project(const EngineRequest& request);

  // The request's.
  const AssetFile& main_file() { return open(request_.file); }

  const AssetFile& open(const std::filesystem::path& path);

  // The object that {fileID, guid} names, in the same text asset or another. nullptr if the reference is null or dead,
  // if the file is not found, and if it is a model or a .anim: those go through `Clips`.
  const Object* follow(const Property& reference);

  // For a reference that is not null and led nowhere: why, and the remedy. `what` is as in "this state's motion".
  Diagnostic not_found(const Property& reference, Code code, std::string_view what);

  // Of two files with one GUID, the nearer to the main file.
  std::optional<std::filesystem::path> find(const std::string& guid, AssetKind kind = AssetKind::animation);

  // The class of a behaviour's `m_Script`, from its file's name. Empty if it is not found.
  std::string script_name(const Property& reference);

  // The prefabs that give an Animator the main file.
  Paths prefabs_of_controller();

  // The importer's map in the .meta beside an asset. Absent if there is no such file.
  Property import_settings(const std::filesystem::path& asset);

  // At the size that its import settings give it.
  std::shared_ptr<const Scene> model(const std::filesystem::path& path);

  // All that were read, those that were looked for in vain, and what reading the models warned of.
  Paths files() const { return {files_.begin(), files_.end()}; }
  Paths absent() const { return {absent_.begin(), absent_.end()}; }
  const Warnings& warnings() const { return warnings_; }

 private:
  void check_settings(const Property& settings);
  std::filesystem::path as_shown(const std::filesystem::path& path) const;

  EngineRequest request_;
  std::shared_ptr<const AssetIndex> index_;
  std::filesystem::path working_folder_;
  bool is_in_project_ = false;
  std::vector<std::string> folders_;  // to search, in order
  std::map<std::pair<std::string, AssetKind>, std::optional<std::filesystem::path>> found_;
  std::map<std::filesystem::path, std::shared_ptr<const AssetFile>> opened_;
  std::map<std::filesystem::path, std::shared_ptr<const Scene>> models_;
  std::set<std::filesystem::path> files_, absent_;
  Warnings warnings_;
};

}  // namespace posebake::unity
