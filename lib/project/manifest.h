#pragma once

#include <deque>
#include <exception>
#include <functional>

#include "base/fields.h"
#include "project/packed_value.h"
#include "project/scenario.h"

namespace posebake {

constexpr int manifest_version = 1;
constexpr size_t most_jobs = 1'000'000;

extern const Keys manifest_keys;
extern const Keys job_keys;
extern const Keys tolerance_keys;
extern const Keys joint_tolerance_keys;

// A job is small, since there may be very many: its keys are put together when they are asked for.
struct Job {
  std::string name;
  uint32_t item = 0;         // of the manifest's `jobs`
  uint32_t combination = 0;  // of that item's globs and sweeps
};

class Manifest {
 public:
  // Throws an Error for a fault in the whole, such as two jobs with one name. Globs look in the search paths too.
  // `options` are job keys that override `defaults`, and that a job's own override.
  Manifest(const std::filesystem::path& path, const Paths& search_paths, const ImportOptions& import_options = {},
           const Value& options = {});

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& folder() const { return folder_; }
  const std::filesystem::path& goldens() const { return goldens_; }
  const std::vector<Job>& jobs() const { return jobs_; }

  // With the defaults under them, a file for each glob, the swept values in `set`, and names filled in.
  // Throws the job's own fault.
  Fields keys_of(const Job& job) const;

  // The defaults and each item of `jobs` as they are written, broken ones too.
  void for_each_written(const std::function<void(const Value&)>& visit) const;

  // False if an item is so broken that it is not known which jobs it stands for.
  bool names_all_jobs() const { return names_all_jobs_; }

 private:
  // A glob, or what is swept.
  struct Axis {
    Value key;
    std::vector<Value> values;
    bool swept;  // an input or a constant, and no key of the job
  };

  struct Item {
    PackedValue written;
    std::vector<Axis> axes = {};
    std::exception_ptr fault = {};
  };

  static std::vector<Axis> axes_of(const Fields& keys, Importing& importing);
  static Value combined(const Value& keys, std::span<const Axis> axes, size_t combination);
  void add_jobs(uint32_t index, Importing& importing);
  void check_names() const;

  Value defaults_;
  std::filesystem::path path_;
  std::filesystem::path folder_;
  std::filesystem::path goldens_;
  std::deque<Item> items_;
  std::vector<Job> jobs_;
  bool names_all_jobs_ = true;
};

// These take the keys of a job.
GraphChanges graph_changes_of(const Fields& job);
ScenarioRequest scenario_request_of(const Fields& job, const Paths& search_paths);

}  // namespace posebake
