#include "reduction/thinning.h"

#include <algorithm>

#include "reduction/walks.h"

namespace posebake {
namespace {

// Keys stay within 120 degrees of each other, so that every player takes the same way round.
constexpr double least_key_dot = 0.5;

// From each key, finds a far one that fits by doubling the span and then bisecting.
template <class Fits>
KeptFrames thin_channel(int64_t frames, const Fits& fits) {
  KeptFrames kept{0};
  for (int64_t from = 0; from < frames - 1; from = kept.back()) {
    int64_t fitting = from + 1, failing = frames;
    while (fitting + 1 < failing) {
      const int64_t to = failing == frames ? std::min(frames - 1, 2 * fitting - from) : (fitting + failing) / 2;
      (fits(from, to) ? fitting : failing) = to;
    }
    kept.push_back(static_cast<uint32_t>(fitting));
  }
  return kept;
}

bool slerp_walk_fits(const Samples& samples, const KeySpan& span) {
  SlerpWalk walk(samples, span.from, span.to);
  for (int64_t frame = span.from + 1; frame < span.to; ++frame) {
    const Quat miss = walk.next() * inverse(sampled_rotation(samples, frame));
    if (!(2 * length(miss.axis_part()) <= span.allowed)) return false;
  }
  return true;
}

}  // namespace

RotationTrack track_of(const Samples& samples, const ExportKernels& kernels) {
  RotationTrack track;
  const int64_t padded = (strips_of(sample_count(samples)) + 1) * strip_frames;
  for (std::vector<double>* row : {&track.x, &track.y, &track.z, &track.w}) row->reserve(padded);
  Strip<Quat> strip;
  const auto append = [](std::vector<double>& row, const StripRow& part) {
    row.insert(row.end(), part.begin(), part.end());
  };
  for (int64_t first = 0; first < padded; first += strip_frames) {
    kernels.read_rotations(samples, first, nullptr, strip);
    append(track.x, strip.x);
    append(track.y, strip.y);
    append(track.z, strip.z);
    append(track.w, strip.w);
  }
  return track;
}

KeptFrames thin_linear(const Samples& samples, double allowed) {
  return thin_channel(sample_count(samples), [&](int64_t from, int64_t to) {
    LinearWalk walk(samples, from, to);
    for (int64_t frame = from + 1; frame < to; ++frame) {
      if (!(length(walk.next() - sampled_vector(samples, frame)) <= allowed)) return false;
    }
    return true;
  });
}

KeptFrames thin_rotations(const Samples& samples, double allowed, const EulerChannel* as_angles,
                          const ExportKernels& kernels) {
  if (samples.constant()) return {0};
  const RotationTrack track = track_of(samples, kernels);
  return thin_channel(sample_count(samples), [&](int64_t from, int64_t to) {
    if (!(dot(track.at(from), track.at(to)) >= least_key_dot)) return false;
    const KeySpan span{from, to, allowed};
    if (as_angles != nullptr) return kernels.angles_fit(track, span, *as_angles);
    const Fit fit = kernels.slerp_fits(track, span);
    return fit == Fit::too_close_to_tell ? slerp_walk_fits(samples, span) : fit == Fit::yes;
  });
}

}  // namespace posebake
