#pragma once

#include "engines/common/engine_graph.h"
#include "formats/scene/scene.h"
#include "platform/paths.h"
#include "project/once_cache.h"

namespace posebake {

class GraphOutline;

// The same for all spellings of a path. A link to a file is another, since what it refers to is looked for beside it.
std::string identity_of_path(const std::filesystem::path& path);

// Where files are looked for and how they are read. Each is read once, so threads and graphs may share one.
class Importing {
 public:
  explicit Importing(Paths folders = {}, const ImportOptions& how = {})
      : search_paths(std::move(folders)), options(how) {}

  // In the unit and axes that the file states.
  std::shared_ptr<const Scene> scene(const std::filesystem::path& path, Importer importer);

  // For an engine's reader, which then shares what this has read. It may outlive this.
  EngineRequest request_for(const std::filesystem::path& file) const;

  // Imports them in parallel. A failure is kept for `scene` to throw, so that the same file is always the one named.
  void prefetch(const std::vector<std::pair<std::filesystem::path, Importer>>& files);

  // A graph file with `keys` laid over it. Only the latest few are kept.
  std::shared_ptr<const GraphOutline> outline(const std::filesystem::path& path, const Value& keys);

  // For when a graph's text has changed, and its scenes have not.
  void forget_outlines() { outlines_ = std::make_shared<Outlines>(); }

  // For one that takes another's place to free its scenes.
  void keep_outlines_of(const Importing& other) { outlines_ = other.outlines_; }

  const Paths search_paths;
  const ImportOptions options;

 private:
  struct Outlines {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<OnceCache<GraphOutline>>> by_key;
  };

  std::shared_ptr<OnceCache<Scene>> scenes_ = std::make_shared<OnceCache<Scene>>();
  std::shared_ptr<OnceCache<void>> engines_own_ = std::make_shared<OnceCache<void>>();
  std::shared_ptr<Outlines> outlines_ = std::make_shared<Outlines>();
};

}  // namespace posebake
