#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace posebake {

// What one output of a batch was made from. Each has a file of its own, so that shards and batches share a folder with
// no lock.
struct Stamp {
  using Digests = std::map<std::string, std::string>;

  Digests settings;    // by the words that name them in "... changed"
  Digests inputs;      // by their paths from the manifest's folder
  Digests companions;  // the files that go with the output, by their roles
  std::string output_digest;
  std::string output_identity;  // while this holds, the output need not be read

  // A rig has the curves of every file that its graph names, played or not. While the first digest, of those files,
  // holds, the graph need not be loaded to see that the second, of the curves, does. Empty in the stamps of 1.0.
  std::string named_files;
  std::string curves;

  // Looked for in vain, such as a model's import settings, which an engine writes when it next opens the project.
  std::set<std::string> absent = {};

  // Some other file that did not exist could now be read: a missing texture, or one that hides another on a search
  // path.
  bool may_gain_inputs = false;
};

// Nothing if it is missing, damaged or of another version.
std::optional<Stamp> read_stamp(const std::filesystem::path& path);
std::string stamp_text(const Stamp& stamp);

}  // namespace posebake
