#include "project/includes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/map_with.h"
#include "base/text.h"
#include "engines/engines.h"
#include "graph/graph.h"
#include "platform/input_file.h"
#include "text/yaml.h"

namespace posebake {
namespace {

// A file that is included twice counts where it first comes, so a shared base never undoes what was laid over it.
class Includes {
 public:
  Includes(WholeGraph& whole, const Value& keys, const Importing& importing) : whole_(whole), importing_(importing) {
    note_skeleton(keys);
  }

  void add(const Value& document) {
    if (!document.is_map())
      document.fail("a graph is a YAML map of keys", "`posebake init FILE -o DIR` writes one to start from");
    if (document.find("asset") != nullptr) {
      document.fail("this is a glTF file, where a graph is expected",
                    "`posebake init FILE -o DIR` writes a graph for it");
    }
    if (document.find("jobs") != nullptr) {
      document.fail("this is a manifest, where a graph is expected", "`batch` and `verify` take a manifest");
    }
    check_version(document, graph_version);
    open_.push_back(identity_of_path(document.place().file_name()));
    note_skeleton(document);
    if (const Value* included = document.find("include")) {
      for (const Value& written : included->one_or_more()) include(written);
    }
    open_.pop_back();
    whole_.document = laid_over(whole_.document, document);
  }

  // Returns the place of its document.
  Place add_file(const std::filesystem::path& path) {
    const GraphAddress address(path.string());
    add_path(whole_.files, address.file);
    const Engine* engine = engine_of(address.file);
    if (engine == nullptr) {
      const Value document = read_yaml(path);
      add(document);
      return document.place();
    }
    EngineRequest request = importing_.request_for(address.file);
    request.part = address.part;
    request.skeleton = skeleton_file();
    whole_.engine = engine->read(request);
    for (const std::filesystem::path& absent : whole_.engine.absent) note_missing_file(absent);
    whole_.files.insert(whole_.files.end(), whole_.engine.files.begin(), whole_.engine.files.end());
    whole_.document = laid_over(whole_.document, whole_.engine.document);
    return whole_.engine.document.place();
  }

 private:
  // The outermost counts, as it would when laid over the others.
  void note_skeleton(const Value& document) {
    if (const Value* own = document.find("skeleton"); own != nullptr && skeleton_.is_null()) skeleton_ = *own;
  }

  std::filesystem::path skeleton_file() const {
    if (skeleton_.is_null()) return {};
    if (!skeleton_.is_scalar())
      skeleton_.fail("with an engine's graph, `skeleton` is just a file",
                     "the engine's import settings give its unit and axes");
    return find_file(skeleton_, importing_.search_paths);
  }

  void include(const Value& written) {
    const std::filesystem::path path = find_graph(written, importing_.search_paths);
    if (std::count(open_.begin(), open_.end(), identity_of_path(path)) > 0) {
      written.fail(fmt::format("{} includes itself, through this line", written.text()), "break the cycle");
    }
    if (open_.size() >= limits::nesting)
      written.fail(fmt::format("includes are nested deeper than the limit of {}", limits::nesting));
    if (!seen_.insert(identity_of_path(path)).second) return;
    if (engine_of(GraphAddress(path.string()).file) != nullptr && !whole_.engine.document.is_null())
      written.fail("this graph already includes an engine's graph", "bake each on its own");
    add_file(path);
  }

  WholeGraph& whole_;
  const Importing& importing_;
  Value skeleton_;
  std::vector<std::string> open_;
  std::set<std::string> seen_;
};

}  // namespace

Value laid_over(const Value& under, const Value& over) {
  std::vector<Value::Entry> entries;
  for (const auto& [key, value] : over.entries()) {
    const Value name = Value::scalar(lower_case(key.text()), key.place());
    const Value* old = under.find(key.text());
    if (over.find(key.text()) != &value)
      key.fail(fmt::format("the key \"{}\" is repeated in another letter case", key.text()), "remove one");
    if (old != nullptr && (name.text() == "libraries" || name.text() == "silence")) {
      std::vector<Value> both(old->one_or_more().begin(), old->one_or_more().end());
      both.insert(both.end(), value.one_or_more().begin(), value.one_or_more().end());
      entries.push_back({name, Value::list(std::move(both), value.place())});
    } else {
      const bool by_name = old != nullptr && old->is_map() && (value.is_map() || value.is_null()) &&
                           name.text() != "output" && name.text() != "skeleton";
      entries.push_back({name, by_name ? old->overridden_by(value) : value});
    }
  }
  return under.overridden_by(Value::map(std::move(entries), over.place()));
}

std::filesystem::path find_graph(const Value& written, const Paths& search_paths) {
  const GraphAddress address(written.text());
  return address.in(find_file(Value::scalar(address.file, written.place()), search_paths));
}

WholeGraph::WholeGraph(const std::filesystem::path& path, const Value& keys, const Importing& importing) {
  finish(Includes(*this, keys, importing).add_file(path), keys, importing);
}

WholeGraph::WholeGraph(const Value& written, const Value& keys, const Importing& importing) {
  Includes(*this, keys, importing).add(written);
  finish(written.place(), keys, importing);
}

void WholeGraph::finish(const Place& place, const Value& keys, const Importing& importing) {
  const auto replace = [&](const char* key, const Value& value) {
    document = laid_over(document, map_with(key, value));
  };
  if (const Value* clips = document.find("clips"); clips != nullptr && clips->is_map()) {
    for (const Value::Entry& clip : clips->entries()) own_clips.insert(clip.name());
  }
  if (importing.options.importer_was_asked_for)
    replace("importer", Value::scalar(importing.options.importer == Importer::exact ? "exact" : "assimp", place));
  document = laid_over(document, keys);
  if (const Value* skeleton = engine.document.find("skeleton")) replace("skeleton", *skeleton);
  document = Value::map({document.entries().begin(), document.entries().end()}, place);
}

}  // namespace posebake
