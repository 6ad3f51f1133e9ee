#include "engines/godot/files/links.h"

#include <set>

#include "base/path_text.h"
#include "base/text.h"
#include "engines/godot/files/readers.h"
#include "formats/scene/scene_folder.h"

namespace posebake::godot {
namespace {

// Each line is looked at alone, so that a fault hides nothing on the others.
std::vector<Link> links_in_text(std::string_view text, const Place& place) {
  std::vector<Link> links;
  for (const std::string_view line : split(text, '\n')) {
    if (line.find("://") == std::string_view::npos && line.find("path=") == std::string_view::npos) continue;
    const size_t first = links.size();
    std::string_view before, uid;
    for (const std::string_view piece : split(line, '"')) {
      if (before.ends_with("uid=")) {
        uid = piece;
      } else if (before.ends_with(" path=") || piece.starts_with("res://") || piece.starts_with("uid://")) {
        links.push_back({"", std::string(piece), "", place});
      }
      before = piece;
    }
    if (links.size() == first + 1) links.back().uid = uid;
  }
  return links;
}

std::vector<Link> links_in(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (!extension.ends_with("scn") && !extension.ends_with("res") && extension != ".import") return {};
  // The editor's conversion of a model may be large, and links to no other model.
  if (file.parent_path().parent_path().filename() == ".godot") return {};
  const std::string bytes = read_scene_file(file);
  const Place place = Place::of_file(file.string());
  return is_binary_resource(bytes) ? links_of_binary_resource(bytes, place) : links_in_text(bytes, place);
}

}  // namespace

Paths linked_files(Project& project, const std::filesystem::path& file) {
  Paths files{normal_path(file)};
  std::set<std::filesystem::path> seen{files[0]};
  const auto add = [&](const std::filesystem::path& path) {
    if (seen.insert(path).second) files.push_back(path);
  };
  for (size_t next = 0; next < files.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    if (is_model(files[next])) add(settings_of(files[next]));
    try {
      for (const Link& link : links_in(files[next])) {
        if (const std::optional<std::filesystem::path> path = project.find(link)) add(*path);
      }
    } catch (const Error&) {
      continue;  // whatever needs the file reports it
    }
  }
  for (const std::filesystem::path& path : project.absent) add(path);
  return files;
}

}  // namespace posebake::godot
