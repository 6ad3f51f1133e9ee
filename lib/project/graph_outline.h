#pragma once

#include <set>

#include "graph/load/assets.h"
#include "project/includes.h"
#include "project/libraries.h"

namespace posebake {

using SceneFile = std::pair<std::filesystem::path, Importer>;

std::vector<TakeFile::Entry> take_entries(const Scene& scene);

// What a graph's scene files hold, as far as it matters to a run that plays none of their takes. A rig has the curves
// of all the files, and they reach every output and digest, so all files are looked into. One that cannot be read
// counts as empty: that is an error only where it is opened.
class FileSurvey {
 public:
  FileSurvey(const GraphOutline& outline, Importing& importing);

  std::vector<NamedCurve> curves() const;
  const Paths& named_files() const { return named_files_; }
  const LibraryIndex& libraries() const { return libraries_; }

  // The files of the skeleton and of these clips, and of any curve that the rig would lack without its file.
  Paths files_for(const std::vector<const GraphClip*>& played) const;

 private:
  struct Source {
    std::shared_ptr<const Paths> files;  // one list for all that name the same scene; null if it was not read
    std::vector<NamedCurve> curves;      // under their new names
  };

  struct FirstCurve {
    double rest;
    size_t source;
  };

  void add_scene(size_t source, const Scene& scene, const std::shared_ptr<const Paths>& files, const Renames& renames);

  std::vector<Source> sources_;  // the skeleton, the libraries and the clips
  std::map<std::string, FirstCurve> curves_;
  std::map<std::string, size_t> source_of_clip_;
  LibraryIndex libraries_;
  Paths named_files_;
};

// A graph as written, with its includes and a caller's keys merged in. It is shared by all jobs on that graph, so that
// what each one does takes no longer for the clips and nodes that it has no use for.
class GraphOutline {
 public:
  GraphOutline(WholeGraph whole, Importing& importing);

  const Value& document() const { return document_; }
  const Paths& text_files() const { return text_files_; }
  const EngineGraph& engine() const { return engine_; }

  // Whether the graph's own files have it under `clips`.
  bool declares_clip(const std::string& name) const { return own_clips_.contains(name); }

  // Where a map of `source_keys` is and what reads it. `skeleton` is null for the skeleton itself.
  SceneFile file_of(const Value& source, const SceneFile* skeleton, const Importing& importing) const;

  // From the disk, unless an engine's graph brought it along. `prefetch` imports them in parallel.
  std::shared_ptr<const Scene> scene(const SceneFile& file, Importing& importing) const;
  void prefetch(std::vector<SceneFile> files, Importing& importing) const;

  // Throws the Error of the first that cannot be read, which a survey takes for empty.
  void open_libraries(Importing& importing) const;

  // Made once, when first asked for.
  const FileSurvey& survey(Importing& importing) const;

  // The document with only the nodes, clips and libraries that this pose may use; null if it names none of them.
  Value part_for(const Value& output, Importing& importing) const;

 private:
  struct Part;

  void set_key(const char* key, const Value& value);
  void give_clips_their_files(Importing& importing);
  void gather(const Value& value, const FileSurvey* libraries, Part& part) const;

  Paths text_files_;
  Value document_;
  std::set<std::string> own_clips_;
  EngineGraph engine_;
  std::map<std::string, const Value::Entry*> nodes_, clips_;
  mutable OnceCache<FileSurvey> survey_;
};

}  // namespace posebake
