#include "reduction/key_reduction.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "reduction/straying.h"
#include "reduction/thinning.h"
#include "reduction/walks.h"

// Each channel gets a share of the tolerance, and is downsampled on its own. Shares that are safe even if
// all errors down a chain add up leave most of the tolerance unused, so a few rounds measure the true error and widen
// them.
namespace posebake {
namespace {

constexpr int reduce_rounds = 5;
constexpr double well_used_tolerance = 0.8;

// Bounds, over all frames, on how far a joint's errors carry.
struct Leverage {
  double parent_scale = 1;  // in model space
  double scale = 1;         // in model space
  double reach = 0;         // to the furthest measured point, in the joint's own units
  double own_scale = 1;
  int moving_above = 0;  // channels that move, on the way from the top down to and with this joint
  int moving_below = 0;  // and on the longest way on from it
};

class KeyReducer {
 public:
  explicit KeyReducer(const KeySource& source)
      : source_(source), skeleton_(source.skeleton), recording_(source.recording), leverage_(skeleton_.joints.size()) {
    find_scales();
    find_reaches();
  }

  // With `budget` at the tolerance, the errors down any chain add up to no more than it, to first order.
  std::vector<KeptJointFrames> thin(double budget) const {
    std::vector<KeptJointFrames> kept(skeleton_.joints.size());
    tbb::parallel_for(0, skeleton_.size(), [&](int joint) {
      const auto& [translation, rotation, scale] = recording_.joints[joint];
      const Leverage& lever = leverage_[joint];
      const double share = budget / std::max(1, lever.moving_above + lever.moving_below);
      const auto over = [&](double arm) { return arm > 0 ? share / arm : share; };
      kept[joint] = {
          thin_linear(translation, over(lever.parent_scale)),
          thin_rotations(rotation, over(lever.scale * lever.reach), source_.angles_of(joint), source_.kernels),
          thin_linear(scale, over(lever.parent_scale * lever.reach))};
    });
    return kept;
  }

  double measure(const std::vector<KeptJointFrames>& kept) const {
    std::vector<double> skin_offsets(leverage_.size());
    for (int joint = 0; joint < skeleton_.size(); ++joint) skin_offsets[joint] = skin_offset(joint);
    return furthest_stray(source_, kept, skin_offsets);
  }

 private:
  int moving_channels(int joint) const {
    const JointSamples& samples = recording_.joints[joint];
    return !samples.translation.constant() + !samples.rotation.constant() + !samples.scale.constant();
  }

  double skin_offset(int joint) const {
    return leverage_[joint].scale > 0 ? reduce_skin_distance / leverage_[joint].scale : 0;
  }

  void find_scales() {
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      const int parent = skeleton_.joints[joint].parent;
      const Leverage above = parent < 0 ? Leverage{} : leverage_[parent];
      Leverage& lever = leverage_[joint];
      lever.own_scale = 0;
      for (const float factor : recording_.joints[joint].scale.values) {
        lever.own_scale = std::max<double>(lever.own_scale, std::abs(factor));
      }
      lever.parent_scale = above.scale;
      lever.scale = above.scale * lever.own_scale;
      lever.moving_above = above.moving_above + moving_channels(joint);
      lever.reach = skin_offset(joint);
    }
  }

  void find_reaches() {
    for (int joint = skeleton_.size() - 1; joint >= 0; --joint) {
      const int parent = skeleton_.joints[joint].parent;
      if (parent < 0) continue;
      const Samples& translation = recording_.joints[joint].translation;
      double bone = 0;
      for (int64_t frame = 0; frame < sample_count(translation); ++frame) {
        bone = std::max(bone, length(sampled_vector(translation, frame)));
      }
      const Leverage& lever = leverage_[joint];
      Leverage& above = leverage_[parent];
      above.reach = std::max(above.reach, bone + lever.own_scale * lever.reach);
      above.moving_below = std::max(above.moving_below, lever.moving_below + moving_channels(joint));
    }
  }

  const KeySource& source_;
  const Skeleton& skeleton_;
  const Recording& recording_;
  std::vector<Leverage> leverage_;
};

KeptFrames every_key(const Samples& samples) {
  KeptFrames kept(sample_count(samples));
  std::iota(kept.begin(), kept.end(), 0);
  return kept;
}

int64_t count_keys(const std::vector<KeptJointFrames>& joints) {
  size_t keys = 0;
  for (const KeptJointFrames& kept : joints) keys += kept.translation.size() + kept.rotation.size() + kept.scale.size();
  return static_cast<int64_t>(keys);
}

}  // namespace

Reduction reduce_keys(const KeySource& source, double tolerance) {
  const Recording& recording = source.recording;
  Reduction best;
  for (const auto& [translation, rotation, scale] : recording.joints)
    best.keys_before += sample_count(translation) + sample_count(rotation) + sample_count(scale);
  best.keys_after = best.keys_before;

  const KeyReducer reducer(source);
  double budget = tolerance;
  for (int round = 0; round < reduce_rounds; ++round) {
    std::vector<KeptJointFrames> kept = reducer.thin(budget);
    const double error = reducer.measure(kept);
    if (error <= tolerance) {
      if (const int64_t keys = count_keys(kept); keys < best.keys_after) {
        best.joints = std::move(kept);
        best.keys_after = keys;
        best.error_reached = error;
      }
      if (error >= well_used_tolerance * tolerance) break;
    }
    const double aim = (1 + well_used_tolerance) / 2 * tolerance;
    budget *= aim / std::max(error, aim / 8);
  }
  if (best.joints.empty()) {
    for (const auto& [translation, rotation, scale] : recording.joints)
      best.joints.push_back({every_key(translation), every_key(rotation), every_key(scale)});
  }

  for (const Samples& curve : recording.curves) {
    best.curves.push_back(thin_linear(curve, tolerance));
    best.keys_before += static_cast<int64_t>(curve.values.size());
    best.keys_after += static_cast<int64_t>(best.curves.back().size());
  }
  return best;
}

}  // namespace posebake
