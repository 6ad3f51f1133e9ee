#include "engines/engines.h"

#include <algorithm>

#include "base/path_text.h"
#include "base/text.h"
#include "engines/godot/godot.h"
#include "engines/unity/unity.h"

namespace posebake {

namespace {

std::vector<Engine> with_node_types_added(std::vector<Engine> engines) {
  for (const Engine& engine : engines) {
    for (const NodeType* type : engine.node_types) add_node_type(*type);
  }
  return engines;
}

const std::vector<Engine>& all_engines() {
  static const std::vector<Engine> engines = with_node_types_added({
      {"Godot", {".tscn", ".scn"}, read_godot_graph, godot_node_types(), godot_files_behind, {}, godot_graphs_in},
      {"Unity",
       {".controller", ".overridecontroller"},
       read_unity_graph,
       unity_node_types(),
       unity_files_behind,
       {".prefab"}},
  });
  return engines;
}

}  // namespace

const Engine* engine_of(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  for (const Engine& engine : all_engines()) {
    if (std::ranges::count(engine.extensions, extension) > 0) return &engine;
  }
  return nullptr;
}

Paths files_behind(const EngineRequest& request) {
  const std::string extension = lower_case(request.file.extension().string());
  for (const Engine& engine : all_engines()) {
    if (engine_of(request.file) != &engine && std::ranges::count(engine.character_extensions, extension) == 0) continue;
    const auto find = [&] { return std::make_shared<const Paths>(engine.files_behind(request)); };
    return *(request.once ? std::static_pointer_cast<const Paths>(request.once(request.file.string(), find)) : find());
  }
  return {};
}

GraphAddress::GraphAddress(std::string_view written) : file(written) {
  for (size_t mark = written.find('#'); mark != std::string_view::npos; mark = written.find('#', mark + 1)) {
    if (engine_of(written.substr(0, mark)) == nullptr) continue;
    file = written.substr(0, mark);
    part = written.substr(mark + 1);
    return;
  }
}

std::string GraphAddress::in(const std::filesystem::path& path) const {
  return part.empty() ? path_text(path) : path_text(path) + '#' + part;
}

}  // namespace posebake
