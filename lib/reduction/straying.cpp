#include "reduction/straying.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "reduction/walks.h"

namespace posebake {
namespace {

// Plays a thinned channel from any frame on.
template <class Walk>
class ThinnedChannel {
 public:
  ThinnedChannel(const Samples& samples, const KeptFrames& kept, int64_t first)
      : samples_(&samples), next_key_(std::ranges::lower_bound(kept, first)), end_(kept.end()) {
    if (next_key_ == end_ || *next_key_ == first) return;
    walk_ = Walk(samples, next_key_[-1], *next_key_);
    for (int64_t frame = next_key_[-1] + 1; frame < first; ++frame) walk_.next();
  }

  // Sets those frames of the strip that have no key, and returns a bit for each. Strips must come in order.
  template <class Value>
  uint32_t play(int64_t first, Strip<Value>& strip) {
    static_assert(strip_frames <= 32);
    uint32_t played = 0;
    Walk walk = walk_;
    for (int frame = 0; frame < strip_frames && next_key_ != end_; ++frame) {
      if (first + frame != *next_key_) {
        strip.set(frame, walk.next());
        played |= 1U << frame;
      } else if (++next_key_ != end_ && *next_key_ > first + frame + 1) {
        walk = Walk(*samples_, first + frame, *next_key_);
      }
    }
    walk_ = walk;
    return played;
  }

 private:
  const Samples* samples_;
  KeptFrames::const_iterator next_key_, end_;
  Walk walk_;
};

class ThinnedJoint {
 public:
  ThinnedJoint(const KeySource& source, int joint, const KeptJointFrames& kept, int64_t first)
      : kernels_(&source.kernels),
        as_angles_(source.angles_of(joint)),
        translation_(source.recording.joints[joint].translation, kept.translation, first),
        scale_(source.recording.joints[joint].scale, kept.scale, first) {
    if (as_angles_ != nullptr) {
      angles_.emplace(*as_angles_->angles, kept.rotation, first);
    } else {
      slerped_.emplace(source.recording.joints[joint].rotation, kept.rotation, first);
    }
  }

  // `local` comes with the exact transforms, which keys keep.
  void play(int64_t first, Strip<Transform>& local) {
    translation_.play(first, local.translation);
    scale_.play(first, local.scale);
    if (slerped_) slerped_->play(first, local.rotation);
    if (!angles_) return;
    Strip<Vec3> angles;
    const uint32_t played = angles_->play(first, angles);
    if (played == 0) return;
    Strip<Quat> rotations;
    kernels_->rotations_of_angles(angles, *as_angles_, rotations);
    for (int frame = 0; frame < strip_frames; ++frame) {
      if ((played >> frame & 1) != 0) local.rotation.set(frame, rotations.at(frame));
    }
  }

 private:
  const ExportKernels* kernels_;
  const EulerChannel* as_angles_;
  ThinnedChannel<LinearWalk> translation_, scale_;
  std::optional<ThinnedChannel<SlerpWalk>> slerped_;
  std::optional<ThinnedChannel<AngleWalk>> angles_;
};

// Squared, over the frames from `begin` up to `end`.
double worst_in_part(const KeySource& source, std::span<const KeptJointFrames> kept,
                     std::span<const double> skin_offsets, int64_t begin, int64_t end) {
  const int joints = source.skeleton.size();
  std::vector<ThinnedJoint> thinned;
  thinned.reserve(joints);
  for (int joint = 0; joint < joints; ++joint) thinned.emplace_back(source, joint, kept[joint], begin);
  JointRooms<ComparedStrip> placed(source.skeleton);
  Strip<Transform> exact, played;
  double worst = 0;
  for (int64_t first = begin; first < end; first += strip_frames) {
    for (int joint = 0; joint < joints; ++joint) {
      source.kernels.read_joint(source.recording.joints[joint], first, exact);
      thinned[joint].play(first, played = exact);
      worst = std::max(worst, source.kernels.compare_joint(exact, played, skin_offsets[joint], placed.above(joint),
                                                           placed.of(joint)));
    }
  }
  return worst;
}

}  // namespace

// A part must walk up to its first frame from the keys before it, so there is only one for each thread.
double furthest_stray(const KeySource& source, std::span<const KeptJointFrames> kept,
                      std::span<const double> skin_offsets) {
  const int64_t strips = strips_of(source.recording.frames);
  const int64_t parts = std::clamp<int64_t>(strips, 1, tbb::this_task_arena::max_concurrency());
  const auto start_of = [&](int64_t part) { return strips * part / parts * strip_frames; };
  std::vector<double> worst(parts);
  tbb::parallel_for(int64_t{0}, parts, [&](int64_t part) {
    worst[part] = worst_in_part(source, kept, skin_offsets, start_of(part), start_of(part + 1));
  });
  return std::sqrt(std::ranges::max(worst));
}

}  // namespace posebake
