#include "pipeline/other_manifests.h"

#include <fmt/core.h>

#include <deque>
#include <set>

#include "base/hasher.h"
#include "base/path_text.h"
#include "base/text.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"
#include "platform/folders.h"
#include "platform/input_file.h"
#include "text/text_file.h"

namespace posebake {
namespace {

namespace fs = std::filesystem;

constexpr const char* owner_notes_folder = ".posebake";
constexpr std::string_view owner_note_start = "posebake keeps goldens here for the manifest\n";
constexpr size_t most_searched_entries = 200'000;

std::string text_if_readable(const fs::path& path) {
  try {
    return lower_case(read_text_file(path)->text);
  } catch (const Error&) {
    return {};
  }
}

// Where the key's value starts, in YAML or JSON.
size_t after_key(std::string_view text, const std::string& key) {
  for (const char* ending : {":", "\":", "':", " :"}) {
    const std::string written = key + ending;
    if (const size_t at = text.find(written); at != std::string_view::npos) return at + written.size();
  }
  return std::string_view::npos;
}

// A CI workflow has `jobs` too.
bool looks_like_manifest(const fs::path& path) {
  const std::string text = text_if_readable(path);
  return after_key(text, "jobs") != std::string::npos && after_key(text, "graph") != std::string::npos;
}

// The checkout's top; without one, the folder that holds the manifest, its goldens and, if it is above both, the
// current folder.
fs::path project_folder(const Manifest& manifest) {
  const fs::path goldens = real_path(manifest.goldens()), current = real_path(".");
  fs::path common = real_path(manifest.folder());
  while (!is_within(goldens, common) && common.has_relative_path()) common = common.parent_path();
  if (!is_within(goldens, common)) common = real_path(manifest.folder());  // they are on two drives
  for (fs::path folder = common; folder.has_relative_path(); folder = folder.parent_path()) {
    if (path_exists(folder / ".git")) return folder;
  }
  return is_within(common, current) && current.has_relative_path() ? current : common;
}

class ManifestSearch {
 public:
  explicit ManifestSearch(const Manifest& manifest) : own_(manifest.path()) {}

  void look_above(const fs::path& golden) {
    fs::path folder = real_path(golden.parent_path());
    for (; listed_.insert(folder).second; folder = folder.parent_path()) {
      list(folder);
      read_notes(folder);
    }
  }

  // Breadth first, and one folder further up each time.
  void look_around(const fs::path& start, const fs::path& top) {
    std::set<fs::path> entered;
    for (fs::path folder = start; is_within(folder, top) && !entered.contains(folder); folder = folder.parent_path()) {
      for (std::deque<fs::path> waiting{folder}; !waiting.empty(); waiting.pop_front()) {
        if (entries_ > most_searched_entries) return;
        if (!entered.insert(waiting.front()).second) continue;
        for (fs::path& inner : list(waiting.front())) waiting.push_back(std::move(inner));
      }
    }
  }

  Paths found() const {
    Paths manifests;
    for (const fs::path& path : documents_) {
      const bool is_own = same_file(path, own_) && same_file(path.parent_path(), own_.parent_path() / ".");
      if (!is_own && looks_like_manifest(path)) manifests.push_back(portable_path({}, path));
    }
    return manifests;
  }

 private:
  // Notes its documents, and gives the folders in it.
  Paths list(const fs::path& folder) {
    const FolderListing listing = list_folder_if_readable(folder);
    entries_ += listing.files.size() + listing.folders.size();
    for (const std::string& name : listing.files) {
      const std::string extension = lower_case(fs::path(name).extension().string());
      if ((extension == ".yaml" || extension == ".yml" || extension == ".json") && is_regular(folder / name))
        documents_.insert(folder / name);
    }
    Paths folders;
    for (const std::string& name : listing.folders) {
      if (name != ".git") folders.push_back(folder / name);
    }
    return folders;
  }

  void read_notes(const fs::path& folder) {
    for (const std::string& name : list_folder_if_readable(folder / owner_notes_folder).files) {
      if (!name.ends_with(".owner")) continue;
      std::string note = start_of_file(folder / owner_notes_folder / name);
      std::erase(note, '\r');
      if (!note.starts_with(owner_note_start)) continue;
      const fs::path path =
          normal_path(joined_path(folder, trimmed(std::string_view(note).substr(owner_note_start.size()))));
      if (is_regular(path)) documents_.insert(path);
    }
  }

  const fs::path& own_;
  std::set<fs::path> listed_;
  std::set<fs::path> documents_;
  size_t entries_ = 0;
};

}  // namespace

Paths other_manifests(const Manifest& manifest, const Paths& goldens) {
  ManifestSearch search(manifest);
  search.look_around(real_path(manifest.folder()), project_folder(manifest));
  for (const fs::path& golden : goldens) search.look_above(golden);
  return search.found();
}

void leave_owner_note(const Manifest& manifest, RunFiles& files) {
  const fs::path goldens = real_path(manifest.goldens()), folder = real_path(manifest.folder());
  if (is_within(goldens, folder) || !is_folder(goldens) || !is_regular(manifest.path())) return;
  const std::string way = path_text(portable_path(goldens, folder / manifest.path().filename()));
  Hasher hasher;
  hasher.add(way);
  const fs::path note = manifest.goldens() / owner_notes_folder / fmt::format("{:016x}.owner", hasher.value());
  if (!path_exists(note))
    write_file(files, {note, "the note of the goldens' owner", "owner"}, fmt::format("{}{}\n", owner_note_start, way));
}

fs::path goldens_folder_in_text(const fs::path& manifest) {
  try {
    const std::string text = read_text_file(manifest)->text;
    const size_t start = text.find_first_not_of(" \"'", after_key(lower_case(text), "goldens"));
    if (start != std::string::npos)
      return manifest.parent_path() / trimmed(text.substr(start, text.find_first_of("\"',#}\n", start) - start));
  } catch (const Error&) {
    return manifest.parent_path();
  }
  return manifest.parent_path() / "goldens";
}

}  // namespace posebake
