#include "project/libraries.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/path_text.h"
#include "base/text.h"
#include "graph/load/clip_keys.h"
#include "platform/folders.h"

namespace posebake {
namespace {

const Value* file_of_library(const Value& library) {
  const Value* file = library.is_map() ? library.find("file") : &library;
  return file != nullptr && file->is_scalar() ? file : nullptr;
}

// A file may have such a character in its name.
bool is_library_glob(const Value* file, const Paths& search_paths) {
  if (file == nullptr || !is_glob(file->text())) return false;
  try {
    find_file(*file, search_paths);
    return false;
  } catch (const Error&) {
    return true;
  }
}

Value with_key(const Value& map, const char* key, const Value& value) {
  return map.overridden_by(Value::map({{Value::scalar(key, value.place()), value}}, map.place()));
}

}  // namespace

Value with_globs_expanded(const Value& libraries, const Paths& search_paths) {
  const std::span<const Value> written = libraries.one_or_more();
  const auto has_glob = [&](const Value& library) { return is_library_glob(file_of_library(library), search_paths); };
  if (std::ranges::none_of(written, has_glob)) return libraries;
  std::set<std::filesystem::path> known;
  for (const Value& library : written) {
    if (const Value* file = file_of_library(library)) known.insert(normal_path(path_beside(*file)));
  }
  std::vector<Value> expanded;
  for (const Value& library : written) {
    if (!has_glob(library)) {
      expanded.push_back(library);
      continue;
    }
    for (const Value& file : files_fitting(*file_of_library(library), search_paths)) {
      if (known.insert(normal_path(path_beside(file))).second)
        expanded.push_back(library.is_map() ? with_key(library, "file", file) : file);
    }
  }
  return Value::list(std::move(expanded), libraries.place());
}

void LibraryIndex::add(size_t library, const Value& source, const std::filesystem::path& file,
                       const std::vector<TakeFile::Entry>& takes) {
  if (!files_.insert(file).second) return;
  const size_t first = takes_.size();
  for (const TakeFile::Entry& take : takes) takes_.push_back({library, source, take.name, {}});
  const auto add_name = [&](auto& index, const std::string& name, size_t take) {
    index[name].push_back(take);
    takes_[take].clip_names.insert(takes_[take].clip_names.begin(), name);
  };
  for (const auto& [name, take] : library_names(takes)) add_name(by_name_, name, first + take);
  if (takes.size() == 1) add_name(by_stem_, stem_of(*source.find("file")), first);
}

std::vector<const LibraryIndex::Take*> LibraryIndex::named(const std::string& clip) const {
  const auto& index = by_name_.contains(clip) ? by_name_ : by_stem_;
  std::vector<const Take*> found;
  if (!index.contains(clip)) return found;
  for (const size_t take : index.at(clip)) found.push_back(&takes_[take]);
  return found;
}

Value LibraryIndex::with_its_file(const Value::Entry& clip) const {
  const Value* own = clip.value.find("take");
  const Value& wanted = own != nullptr && !own->is_null() ? *own : clip.key;
  const std::vector<const Take*> found = named(wanted.text());
  if (found.empty()) {
    std::vector<std::string> names;
    for (const Take& take : takes_) names.insert(names.end(), take.clip_names.begin(), take.clip_names.end());
    wanted.fail(fmt::format("a clip needs `file`, since no library has a take \"{}\"", shortened(wanted.text())),
                suggestion(wanted.text(), names, "takes"));
  }
  const auto file_name = [&](size_t i) { return found[i]->source.find("file")->text(); };
  if (found.size() > 1) {
    wanted.fail(fmt::format("both {} and {} have a take \"{}\"", file_name(0), file_name(1), wanted.text()),
                fmt::format("choose one, as in `file: {}`", file_name(0)));
  }
  return with_key(found[0]->source.overridden_by(clip.value), "take", Value::scalar(found[0]->name, wanted.place()));
}

}  // namespace posebake
