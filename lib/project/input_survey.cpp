#include "project/input_survey.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <set>

#include "base/path_text.h"
#include "base/text.h"
#include "engines/engines.h"
#include "formats/import.h"
#include "platform/file_system.h"
#include "platform/folders.h"
#include "project/timeline_file.h"
#include "text/text_file.h"
#include "text/yaml.h"

namespace posebake {
namespace {

constexpr std::string_view document_key_names[] = {"graph", "include", "timeline"};
constexpr std::string_view source_key_names[] = {"skeleton", "libraries", "clips", "file", "log"};

// Timelines can be many and long, and few of them name a file.
bool may_name_files(std::string_view text) {
  const std::string lower = lower_case(text);
  const auto has = [&](std::string_view key) { return lower.find(key) != std::string::npos; };
  return std::ranges::any_of(document_key_names, has) || std::ranges::any_of(source_key_names, has);
}

bool has_document_extension(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

// A pipe can be read only once, and that is for the run to do.
class InputSurvey {
 public:
  enum class Kind { document, source };

  InputSurvey(RunFiles& files, const Paths& search_paths) : files_(files), search_paths_(search_paths) {}

  void add_file(const std::filesystem::path& path, Kind kind) {
    files_.add_input(path);
    if (!is_regular(path)) return;
    // Links among folders could spell one file in endless ways. Paths start from the folder of the name, not the file.
    const std::filesystem::path name = Location::of(path.parent_path()).real / path.filename();
    if (!seen_files_.emplace(name.string(), kind).second) return;
    if (kind == Kind::source) {
      sources_.push_back(path);
    } else {
      unread_.push_back(path);
    }
  }

  // By the keys' names alone, wherever they stand.
  void add_keys(const Value& value) {
    if (value.is_list()) {
      for (const Value& item : value.items()) add_keys(item);
    }
    if (!value.is_map()) return;
    for (const auto& [key, inner] : value.entries()) {
      const std::string name = key.is_scalar() ? lower_case(key.text()) : "";
      if (std::ranges::count(document_key_names, name) > 0) add_paths(inner, Kind::document);
      if (std::ranges::count(source_key_names, name) > 0) add_paths(inner, Kind::source);
      if (name == "clips" && inner.is_map()) {
        for (const Value::Entry& clip : inner.entries()) add_paths(clip.value, Kind::source);
      }
      add_keys(inner);
    }
  }

  // Reads the documents that were added, and gives the other files that were found.
  Paths finish() {
    while (!unread_.empty()) {
      const std::filesystem::path path = std::move(unread_.back());
      unread_.pop_back();
      read_document(path);
    }
    return std::move(sources_);
  }

 private:
  void add_paths(const Value& written, Kind kind) {
    for (const Value& path : written.one_or_more()) {
      if (!path.is_scalar()) continue;
      const std::string& text = path.text();
      const std::filesystem::path folder = std::filesystem::path(path.place().file_name()).parent_path();
      // Any # may be the one of FILE#TAKE.
      for (size_t mark = text.find('#'); mark != std::string::npos; mark = text.find('#', mark + 1))
        add_written(folder, text.substr(0, mark), kind);
      add_written(folder, text, kind);
    }
  }

  // Every place that is tried counts, since an output in an earlier one would hide the file.
  void add_written(const std::filesystem::path& beside, std::string text, Kind kind) {
    std::replace(text.begin(), text.end(), '\\', '/');
    if (text.empty() || !seen_texts_.emplace((beside / text).string(), kind).second) return;
    for (size_t i = 0; i <= search_paths_.size(); ++i) {
      const std::filesystem::path& folder = i == 0 ? beside : search_paths_[i - 1];
      const std::filesystem::path path = joined_path(folder, text);
      add_file(path, kind);
      if (is_regular(path) || add_glob(folder, text, kind)) return;
    }
  }

  bool add_glob(const std::filesystem::path& folder, const std::string& pattern, Kind kind) {
    if (pattern.find_first_of("*?") == std::string::npos) return false;
    files_.add_input_glob(folder, pattern);
    try {
      const std::vector<std::string> found = glob_files(folder, pattern);
      for (const std::string& file : found) add_file(folder / file, kind);
      return !found.empty();
    } catch (const Error&) {
      return false;  // the pattern itself guards what could not be listed
    }
  }

  void read_document(const std::filesystem::path& path) {
    // Only its engine knows what such a file names.
    if (engine_of(path) != nullptr) return sources_.push_back(path);
    if (is_csv_timeline(path)) return;
    std::shared_ptr<const SourceFile> file;
    try {
      file = read_text_file(path);
      if (may_name_files(file->text)) add_keys(parse_yaml(file));
    } catch (const Error&) {
      if (file) add_words(*file);
    }
  }

  // In a document that does not parse, any word with a dot may be a path.
  void add_words(const SourceFile& file) {
    const std::filesystem::path folder = std::filesystem::path(file.name).parent_path();
    constexpr size_t most_bytes = 1 << 20;  // a huge file is to be refused quickly
    const std::string_view text = std::string_view(file.text).substr(0, most_bytes);
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find_first_of("\n\t,:[]{}\"'#*?", start), text.size());
      std::string_view word = trimmed(text.substr(start, end - start));
      if (word.starts_with("- ")) word = trimmed(word.substr(2));
      if (word.find('.') == std::string_view::npos || parse_number(word)) continue;
      add_written(folder, std::string(word), has_document_extension(word) ? Kind::document : Kind::source);
    }
  }

  RunFiles& files_;
  const Paths& search_paths_;
  std::set<std::pair<std::string, Kind>> seen_texts_;
  std::set<std::pair<std::string, Kind>> seen_files_;
  Paths unread_;
  Paths sources_;
};

bool may_have_buffers_or_textures(const std::filesystem::path& path) {
  constexpr std::string_view extensions[] = {".fbx", ".glb", ".gltf", ".vrm", ".dae"};
  return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

void add_parts_of_scene(const std::filesystem::path& path, const Importing& importing, Paths& parts) {
  if (!is_regular(path) || is_csv_timeline(path) || has_document_extension(path)) return;
  const Paths behind = files_behind(importing.request_for(path));
  for (const std::filesystem::path& file : behind) {
    parts.push_back(file);
    if (may_have_buffers_or_textures(file)) add_parts_of_scene(file, importing, parts);
  }
  if (!behind.empty()) return;
  try {
    const std::shared_ptr<const Scene> scene = import_scene(path, importing.options);
    parts.insert(parts.end(), scene->files.begin(), scene->files.end());
    Warnings unused;
    scene->model(unused, parts);
  } catch (const Error&) {
    return;  // whatever uses the scene reports it
  }
}

void add_scenes(RunFiles& files, Paths scenes, const Importing& importing) {
  files.add_inputs(scenes);
  files.add_inputs_when_needed([scenes = std::move(scenes), importing] {
    Paths parts;
    // Other jobs wait for this, so its thread must not start one of them.
    tbb::this_task_arena::isolate([&] {
      for (const std::filesystem::path& scene : scenes) add_parts_of_scene(scene, importing, parts);
    });
    return parts;
  });
}

}  // namespace

void survey_documents(RunFiles& files, const Paths& documents, const Paths& search_paths,
                      const ImportOptions& options) {
  InputSurvey survey(files, search_paths);
  for (const std::filesystem::path& path : documents)
    survey.add_file(GraphAddress(path.string()).file, InputSurvey::Kind::document);
  add_scenes(files, survey.finish(), Importing(search_paths, options));
}

void survey_manifest(RunFiles& files, const Manifest& manifest, const Importing& importing) {
  files.add_input(manifest.path());
  InputSurvey survey(files, importing.search_paths);
  manifest.for_each_written([&](const Value& keys) { survey.add_keys(keys); });
  Paths scenes = survey.finish();
  // These cannot wait until a foreign file is at risk: an engine's model may be one that posebake wrote.
  files.add_inputs(files_behind(scenes, importing));
  add_scenes(files, std::move(scenes), importing);
}

Paths sources_named_by(const Value& keys, const Paths& search_paths) {
  RunFiles unused;
  InputSurvey survey(unused, search_paths);
  survey.add_keys(keys);
  return survey.finish();
}

Paths files_behind(const Paths& sources, const Importing& importing) {
  Paths all;
  for (const std::filesystem::path& source : sources) {
    const Paths own = files_behind(importing.request_for(source));
    all.insert(all.end(), own.begin(), own.end());
  }
  return without_repeats(std::move(all));
}

void survey_scenes(RunFiles& files, Paths scenes, const ImportOptions& options) {
  add_scenes(files, std::move(scenes), Importing({}, options));
}

}  // namespace posebake
