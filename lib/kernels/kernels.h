#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rig/clip.h"

// The arithmetic on whole poses, compiled once for each instruction set. Lanes hold joints, or frames where a joint
// depends on another. They are never summed across, and only + - * / and sqrt are used, so every set gives the same
// bits. An output may not overlap an input.
namespace posebake {

struct LookAtChain;
struct IkChain;
struct ReachBatch;
struct MirrorTables;
struct MixSource;
struct MixPlan;
struct MixFrame;
struct DigestPart;
struct ExportKernels;

// How many rotation blocks and groups of marks, from the first, a mix covers beside the active groups.
struct MixExtent {
  int blocks;
  int mark_groups = 0;
};

// Joints are given by their lanes.
struct Hierarchy {
  std::span<const int32_t> parents;  // of every joint
  std::span<const int32_t> needed;   // in mesh space: in order, and with all their ancestors
};

struct Kernels {
  const char* name;
  int width;              // floats in a vector
  size_t frames_at_once;  // the most in a ReachBatch

  // Writes the clip's channels that are not in its keys, and leaves the rest of the pose.
  void (*sample_loose_tracks)(const Clip&, double time, float* pose);

  // Weighted sum of the sources. A channel that is the same in all of them keeps its bits.
  void (*mix)(const PoseLayout&, std::span<const MixSource> sources, MixExtent extent, float* out);

  // The same bits with less work, for several frames that mix the clips that the plan was made for.
  void (*mix_as_planned)(const MixPlan&, std::span<const MixFrame> frames);

  // `rest` plus each source's departure from it, in order: a rotation is multiplied by slerp(identity, rest^-1 *
  // source, weight). `shares`, unless null, has a row of weights for each source, laid out as for `layer`; the source's
  // own `weight` is then the largest in its row. There is at least one source.
  void (*superpose)(const PoseLayout&, const float* rest, std::span<const MixSource> sources, const float* shares,
                    float* out);

  // `pose` less `reference`. In mesh space `reference_in_mesh` has the reference's rotations from `to_mesh`.
  void (*subtract)(const PoseLayout&, const float* pose, const float* reference, float* out);
  void (*subtract_in_mesh)(const PoseLayout&, const Hierarchy&, const float* pose, const float* reference,
                           const float* reference_in_mesh, float* scratch, float* out);

  void (*add)(const PoseLayout&, const float* base, const float* difference, float weight, float* out);
  void (*add_in_mesh)(const PoseLayout&, const Hierarchy&, const float* base, const float* difference, float weight,
                      float* scratch, float* out);

  // The same in each joint's own axes: the turn is reference^-1 * pose, and follows the base's. Scales differ by a sum.
  // A part of a turn has its x, y and z times `weight` times `shares`, which are as for `layer`.
  void (*subtract_in_joint)(const PoseLayout&, const float* pose, const float* reference, float* out);
  void (*add_in_joint)(const PoseLayout&, const float* base, const float* difference, const float* shares, float weight,
                       float* out);

  // Each float from `pose` where that of `wanted` is not 0, and else from `base`.
  void (*pick)(const PoseLayout&, const float* base, const float* pose, const float* wanted, float* out);

  // Blends `pose` over `base` by `weight` times `shares`: a float for each lane of the blocks, then of the curves.
  void (*layer)(const PoseLayout&, const float* base, const float* pose, const float* shares, float weight, float* out);
  void (*layer_in_mesh)(const PoseLayout&, const Hierarchy&, const float* base, const float* pose, const float* shares,
                        float weight, float* scratch, float* out);

  // Rotations accumulated from the root; only the rotation blocks of `out` are written.
  void (*to_mesh)(const PoseLayout&, const Hierarchy&, const float* pose, float* scratch, float* out);

  void (*mirror)(const PoseLayout&, const MirrorTables&, const float* pose, float* out);

  // These turn a chain of joints in place, and change rotations only.
  void (*look_at)(const LookAtChain&, const ReachBatch&);
  void (*reach)(const IkChain&, const ReachBatch&);

  // Gives each rotation the one sign that q and -q share, in place. Returns whether the pose is finite.
  bool (*settle)(const PoseLayout&, float* pose);

  // Puts each rotation on the side of the one in `before`, in place.
  void (*follow_signs)(const PoseLayout&, const float* before, float* pose);

  // XXH3, 64 bits, of that part of a pose.
  uint64_t (*digest)(const DigestPart&, const float* pose);

  const ExportKernels* exports;
};

// How many floats of scratch the mesh-space kernels need.
inline size_t scratch_floats(const PoseLayout& layout) { return 3 * static_cast<size_t>(layout.first_group() + lanes); }

// The instruction sets that this build and this processor share, best first. The last is "scalar".
const std::vector<Kernels>& available_kernels();

// "auto" is the best. Throws Error for a name that is not available.
const Kernels& find_kernels(const std::string& name);

}  // namespace posebake
