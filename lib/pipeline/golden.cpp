#include "pipeline/golden.h"

#include <fmt/core.h>

#include "bake/recorder.h"
#include "base/limits.h"
#include "commands/diff/describe.h"
#include "formats/gltf/writer/writer.h"
#include "formats/import.h"
#include "pipeline/hash_golden.h"
#include "platform/file_kinds.h"
#include "platform/location.h"
#include "text/wording.h"
#include "text/yaml.h"

namespace posebake {
namespace {

constexpr int64_t glb_golden_format = 1;

void note_rate(const char* what, const FrameRate& of_golden, const FrameRate& of_bake,
               std::vector<std::string>& lines) {
  if (of_golden == of_bake) return;
  lines.push_back(fmt::format("{}: {} in the golden, {} in the bake", what, rate_text(of_golden), rate_text(of_bake)));
}

void blame_arithmetic(int64_t of_golden, GoldenDifference& difference) {
  if (of_golden == 0 || of_golden == hash_version) return;
  difference.causes = {"posebake's arithmetic has changed"};
  difference.lines.insert(
      difference.lines.begin(),
      fmt::format("posebake's arithmetic has changed: the golden has hash version {}, and this program has {}; "
                  "use the release that wrote it, or --update on a commit that passed",
                  of_golden, hash_version));
}

std::vector<std::string> names_of_corrections(const Corrections& corrections) {
  std::vector<std::string> names;
  names.reserve(corrections.size());
  for (const Correction correction : corrections) names.emplace_back(note_of(correction).name);
  return names;
}

void blame_corrections(const std::vector<std::string>& of_golden, const Corrections& of_bake,
                       GoldenDifference& difference) {
  std::vector<std::string> causes;
  for (const Correction correction : of_bake) {
    const auto [name, sentence] = note_of(correction);
    if (std::ranges::count(of_golden, name) == 0)
      causes.push_back(fmt::format("the golden is older than a correction to posebake: {} [{}]", sentence, name));
  }
  if (causes.empty()) return;
  difference.causes = causes;
  causes.emplace_back("if nothing else has changed, the new poses are the right ones: accept them with --update");
  difference.lines.insert(difference.lines.begin(), causes.begin(), causes.end());
}

// What differs between a golden and a bake, of either kind.
struct Symptoms {
  bool rates = false;
  bool skeleton = false;
  bool length = false;
  std::array<std::span<const RecordedEvent>, 2> events = {};
  std::span<const CurveDifference> curves = {};
};

// The first of these that holds explains the rest. None, if the clips are to be asked.
std::vector<std::string> causes_among(const Symptoms& differ, const std::optional<PoseDifference>& poses) {
  if (differ.rates) return {"another frame rate or tick rate"};
  if (differ.skeleton) return {"other joints or curves in the rig"};
  const RecordedEvent* first = nullptr;
  for (const std::span<const RecordedEvent> events : differ.events) {
    if (!events.empty() && (first == nullptr || events[0].frame < first->frame)) first = events.data();
  }
  // A notify moves with its clip, but a state or a montage that starts at another time moves the poses after it.
  const bool leads =
      first != nullptr && poses && first->frame <= poses->start.last && !first->type.starts_with("notify");
  if (poses && !leads) return {};
  if (differ.length && !leads) return {"another number of frames"};
  if (first != nullptr) return {fmt::format(R"(the time of {} "{}" of "{}")", first->type, first->name, first->node)};
  return {differ.curves.empty() ? "other poses" : fmt::format("curve \"{}\"", differ.curves[0].name)};
}

PoseDifference pose_difference_of(const Comparison& comparison) {
  const int64_t frame = comparison.ranges[0].first;
  return {comparison.ranges, {frame, frame}, comparison.partners[comparison.origin]};
}

// A file that is exported again for the sake of one take has noise in all the others, which are not to blame.
PoseDifference poses_beyond_noise(const Comparison& comparison) {
  if (!comparison.options.tolerance.exact()) return pose_difference_of(comparison);
  const Comparison coarse = compare(AlignedPair(comparison), {{most_noise}});
  return pose_difference_of(coarse.ranges.empty() ? comparison : coarse);
}

void find_causes(const Comparison& comparison, bool same_ticks, GoldenDifference& difference) {
  if (const std::optional<JointError> noise = same_ticks ? tolerance_for_noise(comparison) : std::nullopt) {
    difference.causes = {
        fmt::format("this looks like the noise of a re-export; `tolerance: {{position: {}, rotation: {}}}` allows it",
                    noise->position, noise->rotation)};
    difference.lines.push_back(difference.causes[0]);
    return;
  }
  if (!comparison.ranges.empty()) difference.poses = poses_beyond_noise(comparison);
  const auto& [a, b] = comparison.only;
  const bool same_rig =
      a.joints.empty() && b.joints.empty() && a.curves.empty() && b.curves.empty() && comparison.reparented.empty();
  difference.causes = causes_among({comparison.rates_differ || !same_ticks,
                                    !same_rig,
                                    !a.frames.empty() || !b.frames.empty(),
                                    {a.events, b.events},
                                    comparison.curves},
                                   difference.poses);
}

class GlbGoldenBake : public GoldenBake {
 public:
  GlbGoldenBake(const Run& run, Corrections corrections)
      : run_(run), corrections_(std::move(corrections)), skeleton_(run.graph.rig.skeleton), recorder_(run) {}

  Sink& sink() override { return recorder_; }
  void write(OutputFile& out) override {
    write_glb({skeleton_, recorder_.recording(), nullptr, {.corrections = names_of_corrections(corrections_)}}, out);
  }

  void check_size() override {
    const int64_t frames = run_.schedule.frames();
    int64_t keys = 0;
    uint64_t bytes = 0;
    const auto add = [&](const Samples& samples) {
      const int64_t count = samples.constant() ? 1 : frames;
      keys += count;
      // The reader holds each key's time as a float and as a double.
      bytes += count * (sizeof(double) + (1 + samples.width) * sizeof(float));
    };
    for (const JointSamples& joint : recorder_.recording().joints) {
      for (const Samples* samples : {&joint.translation, &joint.rotation, &joint.scale}) add(*samples);
    }
    for (const Samples& curve : recorder_.recording().curves) add(curve);
    if (keys <= limits::keys && bytes <= limits::decompressed_bytes) return;
    throw Error(run_.timeline.place,
                fmt::format("a glb golden of {} frames of this character would be too large to read back", frames),
                "give the job `golden: hash`, or split it with `from` and `to`");
  }

  GoldenDifference compare_with(const std::filesystem::path& path, const Tolerance& tolerance) override {
    Animation golden = animation_of(import_scene(path));
    golden.name = "the golden";
    const Recording& baked = recorder_.recording();
    const bool same_ticks = !golden.has_events || golden.recording.tick_rate == baked.tick_rate;
    Comparison comparison = compare(align(std::move(golden), {"the bake", skeleton_, baked}), {tolerance});
    if (comparison.same() && same_ticks) return {};
    GoldenDifference difference{describe(comparison)};
    if (comparison.same()) difference.lines[0] = "the tick rates differ";
    find_causes(comparison, same_ticks, difference);
    if (!comparison.ranges.empty()) {
      const BakedVersions versions = read_baked_versions(path);
      blame_corrections(versions.corrections, corrections_, difference);
      blame_arithmetic(versions.hash_version, difference);
    }
    difference.comparison = std::move(comparison);
    return difference;
  }

 private:
  const Run& run_;
  Corrections corrections_;
  const Skeleton& skeleton_;
  Recorder recorder_;
};

class HashGoldenBake : public GoldenBake {
 public:
  HashGoldenBake(const Run& run, Corrections corrections)
      : place_(run.timeline.place), corrections_(std::move(corrections)), sink_(run) {}

  Sink& sink() override { return sink_; }
  void write(OutputFile& out) override {
    HashGolden golden = sink_.golden();
    golden.corrections = names_of_corrections(corrections_);
    out.write(hash_golden_text(golden));
  }

  void check_size() override {
    const HashGolden& golden = sink_.golden();
    // An event is a list of four, and a second is a key and a value.
    constexpr size_t in_header = 32;
    if (5 * golden.events.size() + 2 * golden.seconds.size() + in_header <= limits::yaml_values) return;
    throw Error(place_, "a hash golden of this job would have too many events or seconds to read back",
                "split the job with `from` and `to`");
  }

  GoldenDifference compare_with(const std::filesystem::path& path, const Tolerance& tolerance) override {
    const HashGolden golden = read_hash_golden(read_yaml(path)), &baked = sink_.golden();
    const HashDifference found = compare_hashes(golden, baked);
    GoldenDifference difference{found.lines};
    note_rate("frame rate", golden.frame_rate, baked.frame_rate, difference.lines);
    note_rate("tick rate", golden.tick_rate, baked.tick_rate, difference.lines);
    if (difference.lines.empty()) return {};
    const bool same_length = golden.first_frame == baked.first_frame && golden.last_frame == baked.last_frame;
    if (same_length && !found.seconds.empty()) difference.poses = {found.seconds, found.seconds[0]};
    difference.causes = causes_among({golden.frame_rate != baked.frame_rate || golden.tick_rate != baked.tick_rate,
                                      golden.skeleton != baked.skeleton,
                                      !same_length,
                                      {found.events[0], found.events[1]}},
                                     difference.poses);
    if (found.in_poses) blame_corrections(golden.corrections, corrections_, difference);
    if (found.in_poses) blame_arithmetic(golden.arithmetic, difference);
    if (!tolerance.exact()) difference.lines.emplace_back("a hash golden is exact; a tolerance needs `golden: glb`");
    return difference;
  }

 private:
  Place place_;
  Corrections corrections_;
  HashGoldenSink sink_;
};

// 0 for a file that is no golden.
int64_t format_of_golden(GoldenKind kind, const std::filesystem::path& path) {
  const ReadingOutput reading(path);
  if (kind == GoldenKind::glb) {
    // Another tool that saves a bake keeps its notes, but not its generator.
    if (!looks_like_output("glb", start_of_file(path))) return 0;
    const BakedVersions versions = read_baked_versions(path);
    return versions.is_delivery ? 0 : versions.format;
  }
  try {
    const Value document = read_yaml(path);
    const Value* version = document.find("version");
    return version != nullptr && document.find("hash_version") != nullptr ? version->integer(1, limits::frames) : 0;
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace

GoldenKind golden_kind_of(const Fields& job) {
  const Value* kind = job.find("golden");
  return kind == nullptr ? GoldenKind::glb : static_cast<GoldenKind>(kind->choice(golden_kinds, "kinds of golden"));
}

std::filesystem::path golden_path(const Manifest& manifest, const std::string& job, GoldenKind kind) {
  return manifest.goldens() / (job + '.' + golden_kinds[static_cast<size_t>(kind)]);
}

Paths goldens_of(const Manifest& manifest, const Job& job) {
  try {
    return {golden_path(manifest, job.name, golden_kind_of(manifest.keys_of(job)))};
  } catch (const Error&) {
    return {golden_path(manifest, job.name, GoldenKind::glb), golden_path(manifest, job.name, GoldenKind::hash)};
  }
}

std::unique_ptr<GoldenBake> make_golden_bake(GoldenKind kind, const Run& run, const Corrections& corrections) {
  if (kind == GoldenKind::glb) return std::make_unique<GlbGoldenBake>(run, corrections);
  return std::make_unique<HashGoldenBake>(run, corrections);
}

void refuse_newer_golden(GoldenKind kind, const std::filesystem::path& golden) {
  const int64_t format = format_of_golden(kind, golden);
  const int64_t newest = kind == GoldenKind::glb ? glb_golden_format : hash_golden_version;
  if (format <= newest) return;
  throw Error(Place::of_file(golden.string()),
              fmt::format("this golden is of format {}, and posebake {} reads up to format {}", format,
                          POSEBAKE_VERSION, newest),
              "install a newer posebake, or delete the golden and write it again with --update");
}

void refuse_other_than_golden(GoldenKind kind, const std::filesystem::path& path) {
  const Location location = Location::of(path);
  if (location.kind != Location::Kind::file || location.size == 0 || is_golden(kind, path)) return;
  const std::string start = start_of_file(path);
  const ReadingOutput reading(path);
  const bool marked = looks_like_output(golden_kinds[static_cast<size_t>(kind)], start);
  // One that is cut off, or has a merge conflict in it, still has its mark.
  if (marked && (kind == GoldenKind::hash || !read_baked_versions(path).is_delivery)) return;
  throw Error(Place::of_file(path.string()), "this file is not a golden, so --update does not replace it",
              start.starts_with("version https://git-lfs")
                  ? "it is a Git LFS pointer: run `git lfs pull`"
                  : "move it, rename the job or name another `goldens` folder; to replace it, delete it first");
}

bool is_golden(GoldenKind kind, const std::filesystem::path& path) { return format_of_golden(kind, path) > 0; }

}  // namespace posebake
