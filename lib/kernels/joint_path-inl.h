// A path down the skeleton, with a frame in each lane. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_JOINT_PATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_JOINT_PATH_INL_H
#undef POSEBAKE_KERNELS_JOINT_PATH_INL_H
#else
#define POSEBAKE_KERNELS_JOINT_PATH_INL_H
#endif

#include <algorithm>
#include <memory>

#include "kernels/geometry-inl.h"
#include "kernels/reach.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// Memory for vectors, which is written before it is read.
template <class T>
std::unique_ptr<T[]> room_for(size_t count) {
  return std::make_unique_for_overwrite<T[]>(count);
}

// Spare lanes repeat the last frame, so they take no branch of their own.
POSEBAKE_INLINE const ReachFrame& frame_in(const ReachBatch& batch, size_t lane) {
  return batch.frames[std::min(lane, batch.frames.size() - 1)];
}

struct ReachGoals {
  Doubles weight;
  Vec3s target, pole;
};

inline ReachGoals goals_of(const ReachBatch& batch) {
  double rows[7 * lanes];
  for (int lane = 0; lane < double_lanes; ++lane) {
    const ReachGoal& goal = frame_in(batch, lane).goal;
    rows[lane] = goal.weight;
    for (int axis = 0; axis < 3; ++axis) {
      rows[(1 + axis) * lanes + lane] = goal.target[axis];
      rows[(4 + axis) * lanes + lane] = goal.pole[axis];
    }
  }
  return {load_doubles(rows), load_vectors(rows + lanes), load_vectors(rows + 4 * lanes)};
}

inline void report_misses(const Doubles& misses, const ReachBatch& batch) {
  double row[double_lanes];
  store_doubles(misses, row);
  for (size_t lane = 0; lane < batch.frames.size(); ++lane) batch.frames[lane].miss = row[lane];
}

// A joint in model space, as far as a socket needs it.
struct Carriers {
  Vec3s position;
  Quats rotation;
};

POSEBAKE_INLINE Vec3s position_on(const Carriers& carrier, const Vec3s& offset) {
  return carrier.position + rotate(carrier.rotation, offset);
}

// The joints from the root down to one tip, in model space, while a solver turns some of them. It gives the very
// numbers of ModelJoint::child, and works out again only what lies below a change. Joints are given by their depths.
class JointPath {
 public:
  JointPath(const ReachBatch& batch, int tip) : batch_(batch) {
    for (int joint = tip; joint >= 0; joint = batch.parents[joint]) ++size_;
    links_ = room_for<Link>(size_ + 1);
    for (int depth = size_, joint = tip; depth > 0; --depth, joint = batch.parents[joint]) links_[depth].joint = joint;
    links_[0].matrix = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    links_[0].model_rotation = identities();
    load();
  }

  // A root joint's is 1.
  int tip() const { return size_; }
  int depth_of(int joint) const {
    return static_cast<int>(
        std::partition_point(&links_[1], &links_[size_], [=](const Link& link) { return link.joint < joint; }) -
        &links_[0]);
  }

  const Quats& rotation(int depth) const { return links_[depth].rotation; }
  const Quats& incoming_rotation(int depth) const { return links_[depth].incoming_rotation; }

  Vec3s position(int depth) { return point(matrix(depth - 1), links_[depth].translation); }

  const Quats& model_rotation(int depth) {
    for (; rotations_known_ < depth; ++rotations_known_) {
      Link& link = links_[rotations_known_ + 1];
      link.model_rotation = links_[rotations_known_].model_rotation * seen_from_above(link, link.rotation);
    }
    return links_[depth].model_rotation;
  }

  Carriers carrier(int depth) { return {position(depth), model_rotation(depth)}; }

  // The local rotation that applies a model-space turn to the joint.
  Quats turned(int depth, const Quats& turn) {
    const Quats& above = model_rotation(depth - 1);
    return normalized(identities() * seen_from_above(links_[depth], inverse(above) * turn * above) * rotation(depth));
  }

  // It is rounded to floats, as in a pose.
  void set_rotation(int depth, const Quats& q) {
    Link& link = links_[depth];
    link.rotation = {as_floats(q.x), as_floats(q.y), as_floats(q.z), as_floats(q.w)};
    link.knows_local = false;
    rotations_known_ = std::min(rotations_known_, depth - 1);
    matrices_known_ = std::min(matrices_known_, depth - 1);
  }

  // From the incoming rotation, in the lanes that are `wanted`.
  void fade(int depth, const Doubles& weight, const Flags& wanted) {
    if (any(wanted))
      set_rotation(depth, choose(wanted, slerp(incoming_rotation(depth), rotation(depth), weight), rotation(depth)));
  }

  // Fades the joint by the frame's weight, and writes it to the frame's pose.
  void finish(int depth, const Doubles& weight) {
    fade(depth, weight, weight < 1);
    float rows[rotation_floats] = {};
    store_quats(rotation(depth), rows);
    const int at = batch_.layout.rotation(links_[depth].joint);
    for (size_t lane = 0; lane < batch_.frames.size(); ++lane) {
      for (int row = 0; row < rotation_floats; row += lanes) batch_.frames[lane].pose[at + row] = rows[row + lane];
    }
  }

  // Makes `tip_estimate` possible until a joint below the one that is asked about changes. Returns the lanes where it
  // is: those with no mirrored joint.
  Flags note_tip_offsets() {
    if (!tip_offsets_) tip_offsets_ = room_for<Offset>(size_ + 1);
    tip_offsets_[size_] = {links_[0].matrix, identities()};
    for (int depth = size_; depth > 1; --depth)
      tip_offsets_[depth - 1] = {local(depth) * tip_offsets_[depth].matrix,
                                 rotation(depth) * tip_offsets_[depth].rotation};
    return !(least_scale_ < 0);
  }

  // The tip from that joint's present place, in constant time. It differs from `carrier` by rounding.
  Carriers tip_estimate(int depth) {
    const Offset& below = tip_offsets_[depth];
    return {point(matrix(depth), below.matrix.origin), model_rotation(depth) * below.rotation};
  }

 private:
  struct Link : Transforms {
    Quats incoming_rotation;
    Vec3s flips;  // only under a mirrored joint: the signs that a turn's axis is seen with from the parent
    Affines local, matrix;
    Quats model_rotation;
    int joint;
    bool knows_local, is_mirrored;
  };

  // Of the tip, in a joint's frame.
  struct Offset {
    Affines matrix;
    Quats rotation;
  };

  // One float of each frame's pose. Those past the active groups are the same in all.
  POSEBAKE_INLINE Doubles across_frames(const float* const* poses, int at) const {
    if (at >= batch_.layout.active_floats()) return poses[0][at];
    Doubles values;
    for (int part = 0; part < parts; ++part) {
      auto narrow = hn::Set(narrow_tag, poses[part * part_lanes][at]);
      HWY_UNROLL(8)
      for (int lane = 1; lane < part_lanes; ++lane)
        narrow = hn::IfThenElse(hn::FirstN(narrow_tag, lane), narrow,
                                hn::Set(narrow_tag, poses[part * part_lanes + lane][at]));
      values.part[part] = hn::PromoteTo(double_tag, narrow);
    }
    return values;
  }

  void load() {
    const float* poses[double_lanes];
    for (int lane = 0; lane < double_lanes; ++lane) poses[lane] = frame_in(batch_, lane).pose;
    const auto vectors = [&](int x) HWY_ATTR {
      return Vec3s{across_frames(poses, x), across_frames(poses, x + lanes), across_frames(poses, x + 2 * lanes)};
    };
    Vec3s above{1, 1, 1};
    least_scale_ = 0;
    for (int depth = 1; depth <= size_; ++depth) {
      Link& link = links_[depth];
      link.translation = vectors(batch_.layout.translation(link.joint));
      link.scale = vectors(batch_.layout.scale(link.joint));
      const int x = batch_.layout.rotation(link.joint);
      const Vec3s axis = vectors(x);
      link.rotation = {axis.x, axis.y, axis.z, across_frames(poses, x + 3 * lanes)};
      link.incoming_rotation = link.rotation;
      link.knows_local = false;
      link.is_mirrored = any(above.x < 0 || above.y < 0 || above.z < 0);
      if (link.is_mirrored) {
        const Vec3s sign{choose(above.x < 0, -1, 1), choose(above.y < 0, -1, 1), choose(above.z < 0, -1, 1)};
        link.flips = {sign.y * sign.z, sign.x * sign.z, sign.x * sign.y};
      }
      above = scaled(above, link.scale);
      least_scale_ = min(min(least_scale_, link.scale.x), min(link.scale.y, link.scale.z));
    }
  }

  static POSEBAKE_INLINE Quats seen_from_above(const Link& link, const Quats& q) {
    return link.is_mirrored ? Quats{q.x * link.flips.x, q.y * link.flips.y, q.z * link.flips.z, q.w} : q;
  }

  const Affines& local(int depth) {
    Link& link = links_[depth];
    if (!link.knows_local) link.local = to_affine(link);
    link.knows_local = true;
    return link.local;
  }

  const Affines& matrix(int depth) {
    for (; matrices_known_ < depth; ++matrices_known_)
      links_[matrices_known_ + 1].matrix = links_[matrices_known_].matrix * local(matrices_known_ + 1);
    return links_[depth].matrix;
  }

  Doubles least_scale_;
  const ReachBatch& batch_;
  std::unique_ptr<Link[]> links_;  // the origin, then each joint
  std::unique_ptr<Offset[]> tip_offsets_;
  int size_ = 0;
  int rotations_known_ = 0, matrices_known_ = 0;  // down to these depths
};

// Call it before the batch's poses change.
inline Vec3s in_model_space(const Anchor& anchor, const Vec3s& given, const ReachBatch& batch) {
  if (anchor.joint < 0) return given;
  JointPath path(batch, anchor.joint);
  return position_on(path.carrier(path.tip()), given);
}

// Lengths below this count as none.
constexpr double negligible = 1e-9;

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
