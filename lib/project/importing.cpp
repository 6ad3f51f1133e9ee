#include "project/importing.h"

#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <set>

#include "base/path_text.h"
#include "formats/import.h"
#include "platform/file_system.h"
#include "project/graph_outline.h"
#include "project/packed_value.h"

namespace posebake {
namespace {

std::shared_ptr<const Scene> import_once(OnceCache<Scene>& scenes, const std::filesystem::path& path,
                                         const ImportOptions& how) {
  return scenes.get((how.importer == Importer::exact ? "exact " : "assimp ") + identity_of_path(path),
                    [&] { return tbb::this_task_arena::isolate([&] { return import_as_stated(path, how); }); });
}

}  // namespace

std::string identity_of_path(const std::filesystem::path& path) {
  return path_text(real_path(path.parent_path()) / path.filename());
}

std::shared_ptr<const Scene> Importing::scene(const std::filesystem::path& path, Importer importer) {
  return import_once(*scenes_, path, {importer, options.allow_outside_files});
}

EngineRequest Importing::request_for(const std::filesystem::path& file) const {
  EngineRequest request{.file = file, .search_paths = search_paths};
  request.import = [scenes = scenes_, how = ImportOptions{options.importer, options.allow_outside_files}](
                       const std::filesystem::path& path) { return import_once(*scenes, path, how); };
  request.once = [made = engines_own_](const std::string& key, const std::function<EngineRequest::Shared()>& make) {
    return made->get(key, [&] { return tbb::this_task_arena::isolate(make); });
  };
  return request;
}

void Importing::prefetch(const std::vector<std::pair<std::filesystem::path, Importer>>& files) {
  const std::set distinct(files.begin(), files.end());
  if (distinct.size() < 2) return;
  const auto import = [&](const std::pair<std::filesystem::path, Importer>& file) {
    try {
      scene(file.first, file.second);
    } catch (const Error&) {
      // It is remembered.
    }
  };
  tbb::this_task_arena::isolate([&] { tbb::parallel_for_each(distinct.begin(), distinct.end(), import); });
}

std::shared_ptr<const GraphOutline> Importing::outline(const std::filesystem::path& path, const Value& keys) {
  constexpr size_t most_kept = 64;
  const std::string key = path.string() + '\0' + canonical_text(keys);
  std::unique_lock lock(outlines_->mutex);
  auto& kept = outlines_->by_key;
  if (kept.size() == most_kept && !kept.contains(key)) kept.clear();
  const auto cache = kept.try_emplace(key, std::make_shared<OnceCache<GraphOutline>>()).first->second;
  lock.unlock();
  return cache->get({}, [&] { return std::make_shared<GraphOutline>(WholeGraph(path, keys, *this), *this); });
}

}  // namespace posebake
