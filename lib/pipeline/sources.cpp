#include "pipeline/sources.h"

#include <fmt/core.h>

#include "base/path_text.h"
#include "engines/engines.h"
#include "platform/folders.h"

namespace posebake {

Sources::Sources(Paths search_paths, ImportOptions options, uint64_t most_idle_bytes)
    : most_idle_bytes_(most_idle_bytes), imported_(std::make_shared<Imported>(std::move(search_paths), options)) {}

std::shared_ptr<Sources::Imported> Sources::current() {
  const std::lock_guard lock(mutex_);
  return imported_;
}

std::shared_ptr<const LoadedGraph> Sources::graph(const std::filesystem::path& path, const GraphChanges& changes) {
  const std::shared_ptr<Imported> imported = current();
  auto loaded = std::make_shared<const LoadedGraph>(load_graph(path, imported->importing, changes));
  const std::lock_guard lock(mutex_);
  uint64_t in_use = 0;
  for (const std::filesystem::path& file : loaded->files) {
    const uint64_t size = size_of_file(file);
    in_use += size;
    if (imported->files.insert(file.string()).second) imported->bytes += size;
  }
  if (imported == imported_ && imported->bytes > in_use + most_idle_bytes_) {
    imported_ = std::make_shared<Imported>(imported->importing.search_paths, imported->importing.options);
    imported_->importing.keep_outlines_of(imported->importing);
  }
  return loaded;
}

// This is asked of every job, also of one that is unchanged and is never loaded. So all share one outline, without
// their keys, and an engine's own graph, which has no constants, is not read.
Value Sources::constants_among(std::span<const Value::Entry> set, const std::filesystem::path& graph) {
  if (engine_of(GraphAddress(graph.string()).file) != nullptr) return {};
  return posebake::constants_among(set, graph, current()->importing);
}

std::shared_ptr<const LoadedModel> Sources::model(const Scene& scene) {
  // One file may be read in several ways.
  const std::string key =
      fmt::format("{} {} {} {}", scene.format, scene.metres_per_unit, scene.up_axis, path_text(scene.path));
  return current()->models.get(key, [&] {
    auto loaded = std::make_shared<LoadedModel>();
    loaded->model = scene.model(loaded->warnings, loaded->files);
    return loaded;
  });
}

}  // namespace posebake
