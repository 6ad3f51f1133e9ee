#include "project/output_sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "platform/folders.h"
#include "project/graph_outline.h"

namespace posebake {
namespace {

std::set<std::string> names_under(const Value& document, const char* key) {
  std::set<std::string> names;
  if (const Value* map = document.find(key)) {
    for (const Value::Entry& entry : map->entries()) names.insert(entry.name());
  }
  return names;
}

// Each take once, under one name: the one that `clips` has for it, or else the first that fits.
std::set<std::string> clips_fitting(std::string_view pattern, const GraphOutline& outline, Importing& importing) {
  const size_t mark = pattern.find('#');
  const bool names_library = mark != std::string_view::npos;
  const std::string_view of_file = names_library ? pattern.substr(0, mark) : "*", of_name = pattern.substr(mark + 1);
  const auto fits = [&](const std::string& name) { return matches_glob(of_name, name); };
  const std::set<std::string> declared = names_under(outline.document(), "clips");
  const std::set<std::string> nodes = names_under(outline.document(), "nodes");
  std::set<std::string> found;
  if (!names_library) std::ranges::copy_if(declared, std::inserter(found, found.end()), fits);
  if (outline.document().find("libraries") == nullptr) return found;
  const LibraryIndex& libraries = outline.survey(importing).libraries();
  outline.open_libraries(importing);
  for (const LibraryIndex::Take& take : libraries.takes()) {
    const std::string& file = take.source.find("file")->text();
    if (!matches_glob(of_file, file) && !matches_glob(of_file, file.substr(file.find_last_of("/\\") + 1))) continue;
    std::vector<std::string> names = take.clip_names;
    std::erase_if(names, [&](const std::string& name) {
      return nodes.contains(name) || std::ranges::count(libraries.named(name), &take) == 0;
    });
    const auto fitting = std::ranges::find_if(names, fits);
    const auto own = std::ranges::find_if(names, [&](const std::string& name) { return declared.contains(name); });
    if (fitting != names.end()) found.insert(own != names.end() ? *own : *fitting);
  }
  return found;
}

}  // namespace

std::optional<std::vector<Value>> swept_outputs(const Value& written, std::span<const Value> graphs, const Value& keys,
                                                Importing& importing) {
  const auto outline = importing.outline(find_graph(graphs[0], importing.search_paths), keys);
  for (const char* key : {"inputs", "constants"}) {
    const Value* declared = outline->document().find(key);
    if (declared != nullptr && declared->is_map() && declared->find("output") != nullptr) return std::nullopt;
  }
  std::vector<Value> poses;
  std::set<std::string> seen;
  for (const Value& pose : written.one_or_more()) {
    if (!pose.is_scalar() || !is_glob(pose.text())) {
      if (!pose.is_scalar() || seen.insert(pose.text()).second) poses.push_back(pose);
      continue;
    }
    if (graphs.size() > 1)
      pose.fail("a glob of clips needs one graph", "write a job for each graph, or list the clips");
    const std::set<std::string> clips = clips_fitting(pose.text(), *outline, importing);
    if (clips.empty()) {
      const std::set<std::string> all = clips_fitting("*", *outline, importing);
      pose.fail(fmt::format("no clip of {} matches \"{}\"", graphs[0].text(), shortened(pose.text())),
                suggestion(pose.text(), {all.begin(), all.end()}, "clips"));
    }
    for (const std::string& clip : clips) {
      if (seen.insert(clip).second) poses.push_back(Value::scalar(clip, pose.place()));
    }
  }
  return poses;
}

}  // namespace posebake
