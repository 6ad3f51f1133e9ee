#include "engines/unity/files/references.h"

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "engines/unity/files/project.h"
#include "platform/input_file.h"

namespace posebake::unity {
namespace {

bool is_prefab(const std::filesystem::path& path) { return same_letters(path.extension().string(), ".prefab"); }

// Those of `key: {fileID: 1, guid: ...}`. A prefab's other keys lead to most of a game, and to nothing of its figure.
std::set<std::string> guids_in(const std::filesystem::path& file) {
  constexpr std::array keys_of_figure{"m_SourcePrefab:", "m_Mesh:", "m_Avatar:", "objectReference:"};
  constexpr std::string_view opening = "{fileID:", guid_label = "guid: ";
  constexpr size_t longest_reference = 200, longest_key = 40, digits = 32;
  std::string bytes;
  try {
    bytes = read_file(file, limits::text_file_bytes);
  } catch (const Error&) {
    return {};  // whatever needs the file reports it
  }
  const std::string_view text = bytes;
  const bool only_figure = is_prefab(file);
  std::set<std::string> guids;
  for (size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at + 1)) {
    const size_t before = std::min(at, longest_key);
    const std::string_view key = trimmed(text.substr(at - before, before)), rest = text.substr(at, longest_reference);
    const auto is_key = [&](const char* name) { return key.ends_with(name); };
    if (only_figure ? std::ranges::none_of(keys_of_figure, is_key) : is_key("m_Script:")) continue;
    const size_t label = rest.substr(0, rest.find('}')).find(guid_label);
    if (label != std::string_view::npos) guids.insert(lower_case(rest.substr(label + guid_label.size(), digits)));
  }
  return guids;
}

}  // namespace

Paths referenced_files(const EngineRequest& request) {
  Project project(request);
  Paths files;
  std::set<std::filesystem::path> seen;
  const auto add = [&](const std::filesystem::path& asset) {
    if (seen.insert(asset).second) files.insert(files.end(), {asset, asset.string() + ".meta"});
  };
  add(request.file);
  for (const std::filesystem::path& prefab : is_prefab(request.file) ? Paths() : project.prefabs_of_controller())
    add(prefab);
  for (size_t next = 0; next < files.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    if (is_model(files[next])) continue;
    const AssetKind kind = is_prefab(files[next]) ? AssetKind::hierarchy : AssetKind::animation;
    for (const std::string& guid : guids_in(files[next])) {
      if (const std::optional<std::filesystem::path> asset = project.find(guid, kind)) add(*asset);
    }
  }
  return files;
}

}  // namespace posebake::unity
