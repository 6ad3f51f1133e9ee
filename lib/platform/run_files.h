#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "platform/location.h"
#include "platform/output_file.h"
#include "platform/paths.h"

namespace posebake {

// The owner of one run's files. Nothing is replaced or removed but with its consent, and it gives none for an input,
// for another output, or for a source of another kind. A command tells it all the inputs and outputs that it knows of
// before it writes the first, so that the order of the work does not matter. Safe to use from any thread.
class RunFiles {
 public:
  enum class Scope {
    own,     // knows only what it is told, as suits a library whose caller makes many runs
    program  // while it lives, it hears of every `read_file`, and every OutputFile needs its consent
  };

  explicit RunFiles(Scope scope = Scope::own);
  ~RunFiles();
  RunFiles(const RunFiles&) = delete;
  RunFiles& operator=(const RunFiles&) = delete;

  // nullptr unless there is one of that scope.
  static RunFiles* of_program();

  // It need not be there, nor be read.
  void add_input(const std::filesystem::path& path);
  void add_inputs(const Paths& paths);

  // Whatever matches the pattern would be an input of the next run.
  void add_input_glob(const std::filesystem::path& folder, std::string_view pattern);

  // The folders whose times change when a file that matches one of those comes or goes. Any that holds an output is
  // left out, since it would always be newer.
  Paths folders_of_globs();

  // For inputs that are slow to find. `find` is called at most once, and only before a file is replaced that posebake
  // did not write.
  void add_inputs_when_needed(std::function<Paths()> find);

  // Files that were looked for in vain, sorted.
  void add_missing_input(const std::filesystem::path& path);
  Paths missing_inputs() const;

  // If two are one file, neither can be written.
  void add_output(const Output& output);

  // Throws an Error unless the output may be written.
  void check(const Output& output);

  // The same for all that were added, but for those of jobs, each of which fails only its job.
  void check_outputs();

  // Whether it is neither an input nor an output.
  bool is_unused(const std::filesystem::path& path) const;

  // Removes the file if it is unused, and says whether it did. The caller has seen that posebake wrote it.
  bool remove(const std::filesystem::path& path);

  // Removes the temporary files that killed runs left in a folder.
  void tidy(const std::filesystem::path& folder);

 private:
  friend class OutputFile;

  struct Claim {
    const char* role;
    const char* rival = nullptr;  // the role of a second output of the same file
    bool by_descriptor = false;
    bool opened = false;
  };

  Location open(const Output& output);
  void check(const Output& output, const Location& location);
  void check_claims(const Output& output, const Location& location) const;
  void refuse_input(const Output& output, const Location& location) const;
  void find_slow_inputs();
  void sync_at_end(const std::filesystem::path& folder);

  // These need the lock.
  bool is_input(const Location& location) const;
  void add_claim(const Output& output, const Location& location);

  const Scope scope_;
  mutable std::mutex mutex_;

  // By digests of real paths and of inodes, since a manifest may have a million jobs.
  std::unordered_set<uint64_t> inputs_;
  std::unordered_map<uint64_t, Claim> outputs_;

  std::vector<Output> named_outputs_;                    // those that are not of jobs
  std::set<std::pair<std::string, std::string>> globs_;  // a real folder, and the pattern below it
  std::optional<Paths> glob_folders_;
  std::unordered_set<uint64_t> output_folders_;
  std::set<std::filesystem::path> missing_;
  std::set<std::string> tidied_;
  std::set<std::filesystem::path> unsynced_;

  std::mutex slow_mutex_;  // held while the slow inputs are found, which takes the other
  std::vector<std::function<Paths()>> slow_inputs_;
};

// For an output whose name is easily that of a source: throws an Error that offers --force if another program's scene
// is there.
void refuse_foreign_scene(const Output& output);

}  // namespace posebake
