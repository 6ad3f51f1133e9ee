#include "commands/audit/subject.h"

#include <fmt/core.h>

#include "base/text.h"
#include "rig/loop_closing.h"

namespace posebake::audit {

Figure::Figure(const Skeleton& of, const HumanoidHints& hints) : skeleton(of), legs(find_legs(of, hints)) {
  const std::vector<ModelJoint> rest = to_model_space(of, of.rest_pose());
  units.reserve(rest.size());
  for (const Joint& joint : of.joints) units.push_back(joint.parent < 0 ? 1 : largest_part(rest[joint.parent].scale));
}

ClipNames::ClipNames(const Scene& scene, const TakeInfo& of)
    : telling{of.name.substr(of.name.rfind('|') + 1)}, take(of.name), file(scene.path.filename().string()) {
  // A lone take is often called "Take 001" or "mixamo.com".
  if (scene.takes.size() == 1) telling.push_back(scene.path.stem().string());
}

bool ClipNames::fit(std::string_view glob) const {
  const auto fits = [&](const std::string& name) { return matches_glob(glob, name); };
  return fits(take) || fits(file) || std::ranges::any_of(telling, fits);
}

void Subject::raise(ClipAudit& clip, Code code, std::string_view message, std::string remedy,
                    std::optional<FrameRange> frames, bool may_be_meant) const {
  limits.raise(clip.findings, {code, place, fmt::format("\"{}\" {}", clip.take, message), std::move(remedy)}, frames,
               may_be_meant);
}

std::optional<double> rate_of_keys(const Take& take, std::optional<double> expected) {
  constexpr double slowest_rate = 10;  // keys that lie further apart are not one a frame
  const double spacing = key_spacing(take);
  if (spacing == 0) return std::nullopt;
  std::vector<const std::vector<double>*> lists;
  const auto add = [&](const Track& track) {
    if (track.times.size() > 1 && (lists.empty() || track.times != *lists.back())) lists.push_back(&track.times);
  };
  for (const JointTracks& joint : take.joints) {
    for (const Track* track : {&joint.translation, &joint.rotation, &joint.scale}) add(*track);
  }
  for (const Track& curve : take.curves) add(curve);
  // The share of the gaps between keys that are whole frames.
  const auto share_on = [&](double rate) {
    double gaps = 0, whole = 0;
    for (const std::vector<double>* times : lists) {
      for (size_t key = 1; key < times->size(); ++key, ++gaps) {
        const double frames = ((*times)[key] - (*times)[key - 1]) * rate;
        whole += std::abs(frames - std::round(frames)) < 0.01 + 1e-6 * rate * (*times)[key] ? 1 : 0;
      }
    }
    return whole / gaps;
  };
  // A few keys may lie between frames, as where a resampled take ends.
  constexpr double most = 0.8;
  if (spacing * slowest_rate <= 1 && share_on(1 / spacing) >= most) return 1 / spacing;
  for (const double rate : {expected.value_or(30), 30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 90.0, 100.0, 120.0}) {
    if (share_on(rate) >= most) return rate;
  }
  return 1 / spacing;
}

}  // namespace posebake::audit
