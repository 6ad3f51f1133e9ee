#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rig/clip.h"

// The arithmetic on whole poses, compiled once for each instruction set. Lanes hold joints and are never summed across,
// and only + - * / and sqrt are used, so every set gives the same bits. An output may not overlap an input.
namespace posebake {

// One input of a mix: a clip between two of its keys, or a finished pose.
struct MixSource {
  const float* still = nullptr;      // a whole pose, read wherever `offsets` is -1
  const int32_t* offsets = nullptr;  // as Clip::offsets
  uint64_t groups_at_rest = 0;       // as Clip::groups_at_rest
  const float* from = nullptr;
  const float* to = nullptr;
  float fraction = 0;
  float weight = 1;
  float share = 1;  // of the weights up to and including this one

  // Slerp's weights as polynomials in the keys' closeness: from * (1 + leaving) + to * arriving. Their constant terms
  // are -fraction and fraction, so a joint whose two keys are equal keeps its bits.
  float terms[3][2] = {};  // for each power, leaving and arriving

  void play(const Clip& clip, double time) {
    still = clip.first_pose();
    offsets = clip.offsets();
    groups_at_rest = clip.groups_at_rest();
    const Clip::Position position = clip.locate(time);
    from = position.from;
    to = position.to;
    fraction = position.fraction;
    // The series of sin(t * arc) / sin(arc) in cos(arc) - 1; each term follows from the one before.
    const float parts[2] = {1 - position.fraction, position.fraction};
    for (int side = 0; side < 2; ++side) {
      const float t = parts[side];
      terms[0][side] = t * ((t * t - 1) * (1.0F / 3));
      terms[1][side] = terms[0][side] * ((t * t - 4) * (1.0F / 10));
      terms[2][side] = terms[1][side] * ((t * t - 9) * (1.0F / 21));
    }
  }
};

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

struct ExportKernels;

struct Kernels {
  const char* name;

  // Weighted sum of the sources. A channel that is the same in all of them keeps its bits.
  void (*mix)(const PoseLayout&, std::span<const MixSource> sources, MixExtent extent, float* out);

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

  // Gives each rotation the one sign that q and -q share, in place. Returns whether the pose is finite.
  bool (*settle)(const PoseLayout&, float* pose);

  // Puts each rotation on the side of the one in `before`, in place.
  void (*follow_signs)(const PoseLayout&, const float* before, float* pose);

  uint64_t (*digest)(const void* bytes, size_t size);

  const ExportKernels* exports;
};

// How many floats of scratch the mesh-space kernels need.
inline size_t scratch_floats(const PoseLayout& layout) { return 3 * static_cast<size_t>(layout.first_group() + lanes); }

// The instruction sets that this build and this processor share, best first. The last is "scalar".
const std::vector<Kernels>& available_kernels();

// "auto" is the best. Throws Error for a name that is not available.
const Kernels& find_kernels(const std::string& name);

}  // namespace posebake
