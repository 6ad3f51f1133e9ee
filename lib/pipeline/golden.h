#pragma once

#include "formats/scene/export.h"
#include "pipeline/blame.h"
#include "project/manifest.h"
#include "rig/corrections.h"

namespace posebake {

enum class GoldenKind { glb, hash };

// In the order of GoldenKind; each is its files' extension too.
inline const std::vector<std::string> golden_kinds{"glb", "hash"};

// From the keys of a job.
GoldenKind golden_kind_of(const Fields& job);

std::filesystem::path golden_path(const Manifest& manifest, const std::string& job, GoldenKind kind);

// The job's golden, or one of each kind if the job is too broken to tell.
Paths goldens_of(const Manifest& manifest, const Job& job);

struct GoldenDifference {
  std::vector<std::string> lines;        // none if the bake matches; the first sums it up
  std::optional<Comparison> comparison;  // of a glb golden, which is its first side, with a bake that does not match
  std::vector<std::string> causes = {};  // unless it is for the clips to explain
  std::optional<PoseDifference> poses = {};
};

// A run as a golden of one kind would hold it.
class GoldenBake {
 public:
  virtual ~GoldenBake() = default;

  // To be given the run's frames, before any of the below.
  virtual Sink& sink() = 0;

  virtual void write(OutputFile& out) = 0;

  // Throws an Error, with the remedy, if what `write` gives would be past the limits of what can be read. Before the
  // last frame, it goes by the frames so far.
  virtual void check_size() = 0;

  // Throws an Error if the golden is broken.
  virtual GoldenDifference compare_with(const std::filesystem::path& golden, const Tolerance& tolerance) = 0;
};

// The run must outlive it. A golden lists the `corrections` that touch its run, so one that lacks any is older.
std::unique_ptr<GoldenBake> make_golden_bake(GoldenKind kind, const Run& run, const Corrections& corrections);

// Throws an Error that names the format if a newer posebake wrote the golden.
void refuse_newer_golden(GoldenKind kind, const std::filesystem::path& golden);

// Throws an Error unless the file is a golden, or what is left of one.
void refuse_other_than_golden(GoldenKind kind, const std::filesystem::path& path);

// Whether the file has all the marks of one that `verify` wrote.
bool is_golden(GoldenKind kind, const std::filesystem::path& path);

}  // namespace posebake
