#pragma once

#include <set>

#include "graph/load/assets.h"
#include "platform/paths.h"

// A graph's `libraries`: the files that their globs stand for, and the names by which their takes are clips.
namespace posebake {

// With an entry for each file that a glob matches, unless that file is listed already. Throws an Error if none does.
Value with_globs_expanded(const Value& libraries, const Paths& search_paths);

class LibraryIndex {
 public:
  struct Take {
    size_t library;  // its position in `libraries`
    Value source;    // that entry, as a map of `source_keys`
    std::string name;
    std::vector<std::string> clip_names;  // the file's stem if it has no other take, then the shortest first
  };

  // `file` tells whether two entries are one file.
  void add(size_t library, const Value& source, const std::filesystem::path& file,
           const std::vector<TakeFile::Entry>& takes);

  const std::vector<Take>& takes() const { return takes_; }

  // Those that a clip of this name could be. A file's stem counts only if no take has that name.
  std::vector<const Take*> named(const std::string& clip) const;

  // For an entry of `clips` that has no `file`: the same keys, with those of the library that has its take.
  Value with_its_file(const Value::Entry& clip) const;

 private:
  std::vector<Take> takes_;
  std::map<std::string, std::vector<size_t>> by_name_, by_stem_;
  std::set<std::filesystem::path> files_;
};

}  // namespace posebake
