#include "project/graph_outline.h"

#include <algorithm>

#include "formats/scene/source_space.h"
#include "graph/load/clip_keys.h"

namespace posebake {
namespace {

Value value_under(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  return value != nullptr ? *value : Value();
}

// What is not a map is refused when the graph is built.
std::span<const Value::Entry> entries_under(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  return value != nullptr && value->is_map() ? value->entries() : std::span<const Value::Entry>();
}

template <class Work>
void ignoring_bad_input(Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.fault() == Fault::system) throw;
  }
}

}  // namespace

std::vector<TakeFile::Entry> take_entries(const Scene& scene) {
  std::vector<TakeFile::Entry> entries;
  entries.reserve(scene.takes.size());
  for (const TakeInfo& take : scene.takes) entries.push_back({take.name, take.duration});
  return entries;
}

FileSurvey::FileSurvey(const GraphOutline& outline, Importing& importing) {
  const Value& document = outline.document();
  const Value libraries = value_under(document, "libraries");
  std::vector<Value> written{value_under(document, "skeleton")};
  written.insert(written.end(), libraries.one_or_more().begin(), libraries.one_or_more().end());
  const size_t first_clip = written.size();
  for (const auto& [name, clip] : entries_under(document, "clips")) {
    source_of_clip_[name.text()] = written.size();
    written.push_back(clip);
  }

  std::vector<SceneFile> files;
  std::vector<size_t> found;
  for (size_t i = 0; i < written.size(); ++i) {
    ignoring_bad_input([&] {
      written[i] = i < first_clip ? source_of(written[i]) : long_form(written[i]);
      files.push_back(outline.file_of(written[i], files.empty() ? nullptr : files.data(), importing));
      found.push_back(i);
    });
  }
  outline.prefetch(files, importing);

  sources_.resize(written.size());
  const Renames renames = with_renames({}, value_under(document, "rename"));
  // An engine's clips are all of one scene, which is made from a file or two for each of them.
  std::map<SceneFile, std::shared_ptr<const Paths>> files_of_scene;
  for (size_t at = 0; at < files.size(); ++at) {
    const size_t i = found[at];
    if (!outline.engine().scenes.contains(files[at].first.string())) named_files_.push_back(files[at].first);
    ignoring_bad_input([&] {
      const std::shared_ptr<const Scene> scene = outline.scene(files[at], importing);
      std::shared_ptr<const Paths>& its_files = files_of_scene[files[at]];
      if (!its_files) {
        its_files = std::make_shared<const Paths>(scene->files);
        named_files_.insert(named_files_.end(), scene->files.begin(), scene->files.end());
      }
      add_scene(i, *scene, its_files, i == 0 ? Renames{} : with_renames(renames, value_under(written[i], "rename")));
      if (i > 0 && i < first_clip) libraries_.add(i - 1, written[i], files[at].first, take_entries(*scene));
    });
  }
  named_files_ = without_repeats(std::move(named_files_));
}

void FileSurvey::add_scene(size_t source, const Scene& scene, const std::shared_ptr<const Paths>& files,
                           const Renames& renames) {
  sources_[source] = {files, scene.skeleton.curves};
  for (NamedCurve& curve : sources_[source].curves) {
    if (renames.contains(curve.name)) curve.name = renames.at(curve.name);
    curves_.try_emplace(curve.name, FirstCurve{curve.rest, source});
  }
}

std::vector<NamedCurve> FileSurvey::curves() const {
  std::vector<NamedCurve> all;
  all.reserve(curves_.size());
  for (const auto& [name, first] : curves_) all.push_back({name, first.rest});
  return all;
}

Paths FileSurvey::files_for(const std::vector<const GraphClip*>& played) const {
  std::set<size_t> needed{0};
  for (const GraphClip* clip : played) {
    const auto declared = source_of_clip_.find(clip->name);
    needed.insert(declared != source_of_clip_.end() ? declared->second
                                                    : 1 + libraries_.named(clip->name).at(0)->library);
  }
  std::set<std::string_view> supplied;
  for (const size_t source : needed) {
    for (const NamedCurve& curve : sources_[source].curves) {
      if (curve.rest == curves_.at(curve.name).rest) supplied.insert(curve.name);
    }
  }
  for (const auto& [name, first] : curves_) {
    if (!supplied.contains(name)) needed.insert(first.source);
  }
  Paths files;
  std::set<const Paths*> listed_already;
  for (const size_t source : needed) {
    const Paths* own = sources_[source].files.get();
    if (own != nullptr && listed_already.insert(own).second) files.insert(files.end(), own->begin(), own->end());
  }
  return without_repeats(std::move(files));
}

GraphOutline::GraphOutline(WholeGraph whole, Importing& importing)
    : text_files_(without_repeats(std::move(whole.files))),
      document_(std::move(whole.document)),
      own_clips_(std::move(whole.own_clips)),
      engine_(std::move(whole.engine)) {
  if (const Value libraries = value_under(document_, "libraries"); !libraries.is_null()) {
    set_key("libraries", with_globs_expanded(libraries, importing.search_paths));
    give_clips_their_files(importing);
  }
  for (const Value::Entry& node : entries_under(document_, "nodes")) nodes_[node.name()] = &node;
  for (const Value::Entry& clip : entries_under(document_, "clips")) clips_[clip.name()] = &clip;
}

void GraphOutline::set_key(const char* key, const Value& value) {
  std::vector<Value::Entry> entries(document_.entries().begin(), document_.entries().end());
  std::ranges::find(entries, key, &Value::Entry::name)->value = value;
  document_ = Value::map(std::move(entries), document_.place());
}

void GraphOutline::give_clips_their_files(Importing& importing) {
  const auto lacks_file = [](const Value::Entry& clip) { return clip.value.is_map() && !clip.value.find("file"); };
  const std::span<const Value::Entry> written = entries_under(document_, "clips");
  if (std::ranges::none_of(written, lacks_file)) return;
  const FileSurvey so_far(*this, importing);
  std::vector<Value::Entry> clips(written.begin(), written.end());
  try {
    for (Value::Entry& clip : clips) {
      if (lacks_file(clip)) clip.value = so_far.libraries().with_its_file(clip);
    }
  } catch (const Error&) {
    open_libraries(importing);
    throw;
  }
  set_key("clips", Value::map(std::move(clips), value_under(document_, "clips").place()));
}

void GraphOutline::open_libraries(Importing& importing) const {
  const Value libraries = value_under(document_, "libraries");
  for (const Value& library : libraries.one_or_more())
    scene(file_of(source_of(library), nullptr, importing), importing);
}

SceneFile GraphOutline::file_of(const Value& source, const SceneFile* skeleton, const Importing& importing) const {
  const Value written = value_under(source, "file");
  if (written.is_scalar() && engine_.scenes.contains(written.text())) return {written.text(), Importer::exact};
  SceneFile file{find_file(written, importing.search_paths), importing.options.importer};
  if (const Value* general = document_.find("importer")) file.second = read_importer(*general);
  if (skeleton != nullptr && skeleton->first == file.first) file.second = skeleton->second;
  if (const Value* own = source.find("importer")) file.second = read_importer(*own);
  return file;
}

std::shared_ptr<const Scene> GraphOutline::scene(const SceneFile& file, Importing& importing) const {
  const auto brought = engine_.scenes.find(file.first.string());
  return brought != engine_.scenes.end() ? brought->second : importing.scene(file.first, file.second);
}

void GraphOutline::prefetch(std::vector<SceneFile> files, Importing& importing) const {
  std::erase_if(files, [&](const SceneFile& file) { return engine_.scenes.contains(file.first.string()); });
  importing.prefetch(files);
}

const FileSurvey& GraphOutline::survey(Importing& importing) const {
  return *survey_.get({}, [&] { return std::make_shared<FileSurvey>(*this, importing); });
}

struct GraphOutline::Part {
  std::set<std::string> names;
  std::vector<Value::Entry> nodes;  // the output first, so that they are built in the order that it uses them
  std::vector<Value::Entry> clips;
  std::set<size_t> libraries;
};

// Any text that is a node's or a clip's name is taken for one. Too many cost only time.
void GraphOutline::gather(const Value& value, const FileSurvey* libraries, Part& part) const {
  if (value.is_list()) {
    for (const Value& item : value.items()) gather(item, libraries, part);
  } else if (value.is_map()) {
    for (const Value::Entry& entry : value.entries()) gather(entry.value, libraries, part);
  } else if (value.is_scalar() && part.names.insert(value.text()).second) {
    if (const auto node = nodes_.find(value.text()); node != nodes_.end()) part.nodes.push_back(*node->second);
    if (const auto clip = clips_.find(value.text()); clip != clips_.end()) {
      part.clips.push_back(*clip->second);
    } else if (libraries != nullptr) {
      for (const LibraryIndex::Take* take : libraries->libraries().named(value.text()))
        part.libraries.insert(take->library);
    }
  }
}

Value GraphOutline::part_for(const Value& output, Importing& importing) const {
  const Value libraries = value_under(document_, "libraries");
  const FileSurvey* takes = libraries.is_null() ? nullptr : &survey(importing);
  Part part;
  gather(output, takes, part);
  const bool names_nothing = part.nodes.empty() && part.clips.empty() && part.libraries.empty();
  if (names_nothing && output.is_scalar() && output.text() != "rest") return {};
  for (size_t i = 0; i < part.nodes.size(); ++i) gather(Value(part.nodes[i].value), takes, part);

  std::vector<Value> used_libraries;
  used_libraries.reserve(part.libraries.size());
  for (const size_t library : part.libraries) used_libraries.push_back(libraries.one_or_more()[library]);
  std::vector<Value::Entry> entries;
  for (const auto& [key, value] : document_.entries()) {
    Value kept = value;
    if (key.text() == "nodes" && value.is_map()) kept = Value::map(part.nodes, value.place());
    if (key.text() == "clips" && value.is_map()) kept = Value::map(part.clips, value.place());
    if (key.text() == "libraries") kept = Value::list(used_libraries, value.place());
    if (key.text() == "output") {
      if (value.is_scalar() && nodes_.contains(value.text())) continue;
      // A pose written there takes the name "output", and the names of nodes show in events.
      kept = Value::scalar("rest", value.place());
    }
    entries.push_back({key, std::move(kept)});
  }
  return Value::map(std::move(entries), document_.place());
}

}  // namespace posebake
