#include "commands/audit/audit.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <deque>
#include <map>
#include <mutex>

#include "base/path_text.h"
#include "commands/audit/globs.h"
#include "commands/audit/joints.h"
#include "commands/retarget/sources.h"
#include "formats/import.h"
#include "formats/scene/anatomy_hints.h"

namespace posebake::audit {
namespace {

struct ReadTake {
  ReadTake(const Scene& scene, size_t index) : take(scene.take(index, warnings)) {}

  Warnings warnings;
  Take take;
};

// Most files of a drop have one skeleton, whose anatomy takes longer to find than a clip takes to measure.
class RecentFigures {
 public:
  std::shared_ptr<const Figure> of(const Scene& scene, const HumanoidHints& of_file) {
    constexpr size_t most_kept = 8;
    const auto same_joint = [](const Joint& a, const Joint& b) {
      return a.parent == b.parent && a.rest == b.rest && a.name == b.name;
    };
    const auto same_curve = [](const NamedCurve& a, const NamedCurve& b) {
      return a.rest == b.rest && a.name == b.name;
    };
    if (const std::scoped_lock lock(mutex_); scene.stated_roles.empty()) {
      for (const std::shared_ptr<const Figure>& figure : figures_) {
        if (std::ranges::equal(figure->skeleton.joints, scene.skeleton.joints, same_joint) &&
            std::ranges::equal(figure->skeleton.curves, scene.skeleton.curves, same_curve))
          return figure;
      }
    }
    // What was read from one file's skin or takes does not hold for another's.
    bool is_of_rest_pose = scene.stated_roles.empty();
    const auto noting = [&](const auto& hint) {
      return [&] {
        is_of_rest_pose = false;
        return hint();
      };
    };
    const std::function<const Take*()> motion =
        of_file.motion ? of_file.motion : [] { return static_cast<const Take*>(nullptr); };
    auto figure = std::make_shared<const Figure>(
        scene.skeleton, HumanoidHints{of_file.roles, noting(of_file.bind_pose), noting(motion)});
    if (const std::scoped_lock lock(mutex_); is_of_rest_pose) {
      figures_.push_front(figure);
      figures_.resize(std::min(figures_.size(), most_kept));
    }
    return figure;
  }

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<const Figure>> figures_;
};

// Clips are duplicates if their fingerprints agree to within an exporter's rounding.
class EarlierClips {
 public:
  void add(const Limits& limits, const std::string& path, ClipAudit& clip) {
    constexpr double rounding = 5e-6;
    if (!clip.fingerprint) return;
    const Fingerprint& own = *clip.fingerprint;
    const auto near = [](double a, double b) { return std::abs(a - b) <= rounding; };
    for (auto other = names_.lower_bound({own[0] - rounding});
         other != names_.end() && other->first[0] <= own[0] + rounding; ++other) {
      if (!std::ranges::equal(own, other->first, near)) continue;
      return limits.raise(clip.findings, {"duplicate-clip", Place::of_file(path),
                                          fmt::format("\"{}\" has the same motion as {}", clip.take, other->second),
                                          "remove one, or export the take that was meant"});
    }
    names_.emplace(own, fmt::format("{}#{}", path, clip.take));
  }

 private:
  std::map<Fingerprint, std::string> names_;
};

Diagnostic with_code(Code code, Diagnostic diagnostic, const std::string& path) {
  diagnostic.code = code;
  if (!diagnostic.place.file) diagnostic.place = Place::of_file(path);
  return diagnostic;
}

// That of the gravest finding, or else the first.
int64_t worst_frame_of(const Findings& findings) {
  const Finding* gravest = nullptr;
  for (const Finding& finding : findings) {
    if (finding.frames && (gravest == nullptr || finding.severity > gravest->severity)) gravest = &finding;
  }
  return gravest != nullptr ? gravest->frames.value_or(FrameRange{}).first : 0;
}

class Auditor {
 public:
  Auditor(const Request& request, UnmatchedGlobs& globs)
      : request_(request),
        globs_(globs),
        limits_(request.limits),
        wanted_(request.skeleton ? figures_.of(*request.skeleton, anatomy_hints_of(*request.skeleton)) : nullptr) {}

  FileAudit audit_file(size_t index) {
    FileAudit file{path_text(request_.files[index])};
    try {
      const std::shared_ptr<const Scene> scene = import_scene(request_.files[index], request_.import);
      globs_.try_on(*scene);
      for (const Diagnostic& warning : scene->import_warnings)
        limits_.raise(file.findings, with_code("load-warning", warning, file.path));
      if (scene->takes.empty()) {
        limits_.raise(file.findings, {"no-takes", Place::of_file(file.path), "this file has no animation",
                                      "if it is the character, give it as --skeleton"});
      }
      // A lone take that shows how its rig stands is read once.
      std::optional<ReadTake> lone;
      HumanoidHints hints = anatomy_hints_of(*scene);
      if (scene->takes.size() == 1) hints.motion = [&] { return &(lone ? *lone : lone.emplace(*scene, 0)).take; };
      const std::shared_ptr<const Figure> figure = figures_.of(*scene, hints);
      audit_takes(*scene, *figure, lone ? &*lone : nullptr, index, file);
      if (wanted_) audit_joints(*figure, *wanted_, limits_, file);
    } catch (const Error& error) {
      note_error(error, file);
    }
    return file;
  }

 private:
  void note_error(const Error& error, FileAudit& file) const {
    limits_.raise(file.findings, with_code(bad_input_code, error.diagnostic(), file.path));
    file.system_failed = file.system_failed || error.fault() == Fault::system;
  }

  void audit_takes(const Scene& scene, const Figure& figure, const ReadTake* lone, size_t index,
                   FileAudit& file) const {
    const std::vector<size_t> chosen = choose_takes(scene, request_.takes);
    std::vector<ClipAudit> clips(chosen.size());
    std::vector<std::optional<Error>> errors(chosen.size());
    tbb::parallel_for(size_t{0}, chosen.size(), [&](size_t i) {
      try {
        std::optional<ReadTake> own;
        const ReadTake& read = lone != nullptr ? *lone : own.emplace(scene, chosen[i]);
        clips[i] = audit_take(scene, figure, scene.takes[chosen[i]], read, fmt::format("{}-{}", index, chosen[i]));
      } catch (const Error& error) {
        errors[i] = error;
      }
    });
    for (size_t i = 0; i < chosen.size(); ++i) {
      if (const std::optional<Error>& error = errors[i]) {
        note_error(*error, file);
      } else {
        file.clips.push_back(std::move(clips[i]));
      }
    }
  }

  ClipAudit audit_take(const Scene& scene, const Figure& figure, const TakeInfo& info, const ReadTake& read,
                       std::string page_id) const {
    constexpr double slowest_sampling = 10, fastest_sampling = 240;
    const Take& take = read.take;
    ClipAudit clip{info.name, take.duration, info.frame_rate > 0 ? info.frame_rate : rate_of_keys(take, limits_.fps)};
    const double fps = clip.fps.value_or(0), rate = fps >= slowest_sampling && fps <= fastest_sampling ? fps : 30;
    Subject subject{figure,
                    take,
                    limits_,
                    Place::of_file(scene.path.string()),
                    {scene, info},
                    rate,
                    measure_gait(figure.skeleton, figure.legs, take, 0, take.duration, rate)};
    for (const auto audit : {audit_channels, audit_loop, audit_feet}) audit(subject, clip);
    if (limits_.fps && clip.fingerprint && std::abs(fps / *limits_.fps - 1) > 5e-4) {
      subject.raise(clip, "frame-rate", fmt::format("has {:.5g} frames a second, not {:.5g}", fps, *limits_.fps),
                    "set the scene's rate before you export it", {});
    }
    for (const Diagnostic& warning : read.warnings)
      limits_.raise(clip.findings, with_code("load-warning", warning, path_text(scene.path)));
    clip.worst_frame = worst_frame_of(clip.findings);
    clip.page_id = std::move(page_id);
    if (request_.with_page_data) clip.page_data = page_data_of(subject, clip);
    return clip;
  }

  const Request& request_;
  UnmatchedGlobs& globs_;
  const Limits& limits_;
  RecentFigures figures_;
  std::shared_ptr<const Figure> wanted_;
};

}  // namespace

void audit_files(const Request& request, const std::function<void(const FileAudit&)>& take) {
  UnmatchedGlobs globs(request);
  Auditor auditor(request, globs);
  bool has_clips = false, has_errors = false;
  EarlierClips earlier;
  size_t next = 0;
  const auto count = [&](tbb::flow_control& flow) {
    if (next == request.files.size()) flow.stop();
    return next++;
  };
  // Isolated, so that a thread which waits for one file's takes opens no other file.
  const auto measure = [&](size_t index) {
    return tbb::this_task_arena::isolate([&] { return auditor.audit_file(index); });
  };
  const auto hand_over = [&](FileAudit file) {
    for (ClipAudit& clip : file.clips) earlier.add(request.limits, file.path, clip);
    has_clips = has_clips || !file.clips.empty();
    has_errors = has_errors || std::ranges::count(file.findings, Severity::error, &Finding::severity) > 0;
    take(file);
  };
  tbb::parallel_pipeline(2 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, count) &
                             tbb::make_filter<size_t, FileAudit>(tbb::filter_mode::parallel, measure) &
                             tbb::make_filter<FileAudit, void>(tbb::filter_mode::serial_in_order, hand_over));
  // A file that did not load may have had the take, and a run with no clip at all is the caller's to refuse.
  if (has_errors || !has_clips) return;
  for (const FileAudit& unmatched : globs.findings()) take(unmatched);
}

}  // namespace posebake::audit
