#include "project/graph_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "project/file_assets.h"
#include "project/includes.h"

namespace posebake {
namespace {

// A misspelt name would leave the graph's own clip playing.
void check_changed_clips(const Value& changes, const GraphOutline& outline, const Graph& graph) {
  const Value* changed = changes.find("clips");
  if (changed == nullptr) return;
  std::set<std::string> names;
  for (const auto& clip : graph.clips) names.insert(clip->name);
  for (const Value::Entry& entry : changed->entries()) {
    if (names.contains(entry.name()) || outline.declares_clip(entry.name())) continue;
    for (const Value::Entry& clip : outline.document().find("clips")->entries()) {
      if (outline.declares_clip(clip.name())) names.insert(clip.name());
    }
    entry.key.fail(fmt::format("{} plays no clip \"{}\"", graph.place.file_name(), entry.name()),
                   suggestion(entry.name(), {names.begin(), names.end()}, "clips"));
  }
}

void drop_repeats(Warnings& warnings) {
  std::set<std::string> seen;
  std::erase_if(warnings, [&](const Diagnostic& warning) {
    return !seen.insert(warning.place.to_string() + warning.message).second;
  });
}

Value with_new_constants(const Value& document, const Value& constants) {
  if (constants.is_null()) return document;
  const Value key = Value::scalar("constants", constants.place());
  return laid_over(document, Value::map({{key, constants}}, document.place()));
}

// One try at building a graph from its document or a part of it.
class GraphLoader {
 public:
  GraphLoader(const GraphOutline& outline, Importing& importing, const GraphChanges& changes)
      : outline_(outline), importing_(importing), changes_(changes), assets_(outline, importing, loaded_.warnings) {}

  LoadedGraph load(const Value& document) {
    loaded_.warnings = outline_.engine().warnings;
    loaded_.missing = outline_.engine().missing;
    loaded_.absent = outline_.engine().absent;
    loaded_.graph =
        build_graph(with_new_constants(document, changes_.constants), changes_.output, assets_, loaded_.warnings);
    check_changed_clips(changes_.keys, outline_, *loaded_.graph);
    drop_repeats(loaded_.warnings);
    loaded_.skeleton = assets_.skeleton();
    const std::vector<const GraphClip*> played = loaded_.graph->played_clips();
    loaded_.corrections = loaded_.skeleton->skeleton_corrections;
    loaded_.corrections.insert(loaded_.graph->corrections.begin(), loaded_.graph->corrections.end());
    for (const GraphClip* clip : played) loaded_.corrections.insert(clip->corrections.begin(), clip->corrections.end());
    const FileSurvey& survey = outline_.survey(importing_);
    loaded_.files = after_text_files(survey.files_for(played));
    loaded_.named_files = after_text_files(survey.named_files());
    loaded_.search_paths = importing_.search_paths;
    return std::move(loaded_);
  }

  bool has_opened_its_files() const { return assets_.skeleton() != nullptr; }

 private:
  Paths after_text_files(const Paths& scene_files) const {
    Paths files = outline_.text_files();
    files.insert(files.end(), scene_files.begin(), scene_files.end());
    return without_repeats(std::move(files));
  }

  const GraphOutline& outline_;
  Importing& importing_;
  const GraphChanges& changes_;
  LoadedGraph loaded_;
  FileAssets assets_;
};

// Nothing where the rest of the graph has a say in this pose's run.
std::optional<LoadedGraph> load_output_alone(const GraphOutline& outline, Importing& importing,
                                             const GraphChanges& changes) {
  const Value part = outline.part_for(changes.output, importing);
  if (part.is_null()) return std::nullopt;
  GraphLoader loader(outline, importing, changes);
  try {
    LoadedGraph loaded = loader.load(part);
    // These run in the order in which the whole graph first names them.
    if (loaded.graph->caches.size() > 1 || !loaded.graph->sync_groups.empty()) return std::nullopt;
    return loaded;
  } catch (const Error&) {
    if (!loader.has_opened_its_files()) throw;
    // An expression may ask after a state elsewhere. If it is a mistake, the whole graph has the better hints.
    return std::nullopt;
  }
}

[[noreturn]] void refuse_missing(const Warnings& missing) {
  Diagnostic first = missing[0];
  if (missing.size() > 1) first.message += fmt::format(" (and {} more)", missing.size() - 1);
  first.remedy += "\nno poses can be made without it; `inspect`, `check` and `explore` work on the logic alone";
  throw Error(first);
}

LoadedGraph load_outlined(const GraphOutline& outline, Importing& importing, const GraphChanges& changes) {
  if (!changes.logic_will_do && !outline.engine().missing.empty()) refuse_missing(outline.engine().missing);
  if (!changes.output.is_null()) {
    if (std::optional<LoadedGraph> alone = load_output_alone(outline, importing, changes)) return std::move(*alone);
  }
  return GraphLoader(outline, importing, changes).load(outline.document());
}

}  // namespace

Value constants_among(std::span<const Value::Entry> set, const std::filesystem::path& graph, Importing& importing,
                      const Value& keys) {
  if (set.empty()) return {};
  const std::shared_ptr<const GraphOutline> outline = importing.outline(graph, keys);
  const Value* declared = outline->document().find("constants");
  if (declared == nullptr) return {};
  Value constants;
  for (const Value::Entry& setting : set) {
    const auto has_its_name = [&](const Value::Entry& constant) { return constant.name() == setting.name(); };
    if (std::any_of(declared->entries().begin(), declared->entries().end(), has_its_name))
      constants = constants.overridden_by(Value::map({setting}, setting.key.place()));
  }
  return constants;
}

LoadedGraph load_graph(const Value& document, Importing& importing, const GraphChanges& changes) {
  return load_outlined(GraphOutline(WholeGraph(document, changes.keys, importing), importing), importing, changes);
}

LoadedGraph load_graph(const std::filesystem::path& path, Importing& importing, const GraphChanges& changes) {
  return load_outlined(*importing.outline(path, changes.keys), importing, changes);
}

}  // namespace posebake
