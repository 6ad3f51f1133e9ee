#include "project/graph_search.h"

#include <algorithm>
#include <array>

#include "base/path_text.h"
#include "base/text.h"
#include "engines/engines.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"
#include "text/text_file.h"
#include "text/yaml.h"

namespace posebake {

namespace {

bool has_graph_keys(const Value& document) {
  if (!document.is_map()) return false;
  const auto has = [&](const char* key) { return document.find(key) != nullptr; };
  if (!has("include")) return has("skeleton") && has("output");
  return std::ranges::any_of(std::array{"skeleton", "nodes", "output", "clips", "sockets", "silence"}, has) ||
         document.entries().size() == 1;
}

bool is_worth_entering(const std::filesystem::path& folder) {
  const std::string name = folder.filename().string();
  const bool is_cache = (name == "Library" || name == "Temp") && is_folder(folder.parent_path() / "Assets");
  return !name.starts_with('.') && name != "node_modules" && !is_cache && !path_exists(folder / ".gdignore");
}

void add_graphs_of(const std::filesystem::path& file, const Importing& importing, Paths& graphs) {
  const Engine* engine = engine_of(file);
  if (engine == nullptr || engine->graphs_in == nullptr) {
    if (is_graph_file(file)) graphs.push_back(file);
    return;
  }
  try {
    GraphAddress address(file.string());
    for (const std::string& part : engine->graphs_in(importing.request_for(file))) {
      address.part = part;
      graphs.emplace_back(address.in(file));
    }
  } catch (const Error&) {
    graphs.push_back(file);  // loading it says what is wrong
  }
}

}  // namespace

bool may_be_graph(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".yaml" || extension == ".yml" || engine_of(GraphAddress(path.string()).file) != nullptr;
}

bool is_graph_file(const std::filesystem::path& path) {
  std::shared_ptr<const SourceFile> unused;
  return is_graph_file(path, unused);
}

bool is_graph_file(const std::filesystem::path& path, std::shared_ptr<const SourceFile>& text) {
  if (engine_of(GraphAddress(path.string()).file) != nullptr) return true;
  if (!may_be_graph(path) || !is_regular(path)) return false;
  try {
    text = read_text_file(path);
    const std::string lower = lower_case(text->text);
    const bool may_be = lower.find("skeleton") != std::string::npos || lower.find("include") != std::string::npos;
    return may_be && has_graph_keys(parse_yaml(text));
  } catch (const Error&) {
    // A graph with a typing mistake must not pass for being unreadable.
    return text != nullptr;
  }
}

Paths graphs_under(const std::filesystem::path& folder, const Importing& importing) {
  Paths graphs;
  for (Paths waiting{folder}; !waiting.empty();) {
    const std::filesystem::path next = std::move(waiting.back());
    waiting.pop_back();
    const FolderListing listing = list_folder(next);
    for (const std::string& name : listing.folders) {
      if (is_worth_entering(next / name)) waiting.push_back(next / name);
    }
    for (const std::string& name : listing.files) {
      if (!name.starts_with('.')) add_graphs_of(normal_path(next / name), importing, graphs);
    }
  }
  std::sort(graphs.begin(), graphs.end());
  return graphs;
}

}  // namespace posebake
