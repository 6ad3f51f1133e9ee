#pragma once

#include <span>

#include "formats/scene/export.h"

// A BVH skeleton has no rest rotations and no scale. So each joint's axes are made those of the model at rest, and
// scale is folded into the children's positions, which keeps every joint where it is.
namespace posebake {

// A joint in its parent over a strip of frames, in metres and the file's axes.
struct BvhChannels {
  Strip<Vec3> translation;  // only for a joint that slides
  Strip<Quat> rotation;
};

class BvhPoser {
 public:
  // A joint that strays less than this from its offset, in metres, does not slide.
  static constexpr double still = 1e-6;

  // Goes through the whole recording, to find the joints that slide. With `top_slides` the first does in any case.
  BvhPoser(const Export& what, bool top_slides);

  const Vec3& offset(int joint) const { return joints_[joint].offset; }
  bool slides(int joint) const { return joints_[joint].slides; }

  // `scratch` is for the skeleton, and `out` has a place for each of its joints.
  void pose(int64_t first, JointRooms<BvhStrip>& scratch, std::span<BvhChannels> out) const;

 private:
  struct Facts {
    Quat rest;  // in model space
    Vec3 offset;
    bool slides = false;
    bool needs_position = false;  // it slides, or a joint below it does
  };

  void turn(int joint, const Strip<Transform>& local, JointRooms<BvhStrip>& scratch, BvhChannels& out) const;
  double move(int joint, const Strip<Transform>& local, JointRooms<BvhStrip>& scratch, BvhChannels& out) const;
  void find_rest();
  void find_slides();

  const Export& what_;
  const ExportKernels& kernels_;
  Quat to_file_up_;
  std::vector<Facts> joints_;
};

}  // namespace posebake
