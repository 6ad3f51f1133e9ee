#include "recipe/mirror.h"

#include <algorithm>

namespace posebake {
namespace {

// A rest pose that is not symmetric must be mirrored like any other pose.
void key_rest_pose(JointTracks& tracks, const Transform& rest) {
  const auto key = [](Track& track, std::initializer_list<double> value) {
    if (!track.empty()) return;
    track = {track.width, Interpolation::linear, {0}};
    for (const double number : value) track.values.push_back(static_cast<float>(number));
  };
  key(tracks.translation, {rest.translation.x, rest.translation.y, rest.translation.z});
  key(tracks.rotation, {rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w});
}

void store_column(double* x, const Quat& q) {
  const double parts[] = {q.x, q.y, q.z, q.w};
  for (int row = 0; row < 4; ++row) x[row * lanes] = parts[row];
}

}  // namespace

Mirror::Mirror(const Rig& rig, int side, const std::vector<int>& joint_twins, std::vector<int> curve_twins,
               const std::optional<MirrorFit>& fit)
    : joints_(joint_twins.size()), tables_{{}, std::move(curve_twins), side, !fit} {
  const std::vector<ModelJoint> rest = to_model_space(rig.skeleton, rig.skeleton.rest_pose());
  for (size_t joint = 0; joint < joints_.size(); ++joint) {
    Pairing& pairing = joints_[joint];
    pairing.twin = joint_twins[joint];
    if (pairing.twin < 0) continue;
    pairing.correction = normalized(inverse(reflected(rest[pairing.twin].rotation)) * rest[joint].rotation);
    if (fit) {
      pairing.correction = fit->corrections[joint];
      pairing.reflects_whole_translation = fit->reflects_whole_translation[joint];
    }
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 own;
      own[axis] = 1;
      const Vec3 twins = rotate(pairing.correction, own);
      for (int other = 0; other < 3; ++other) {
        if (std::abs(twins[other]) > 0.9) pairing.scale_axes[axis] = other;
      }
    }
    const auto [x, y, z] = pairing.scale_axes;
    if (x == y || y == z || x == z) pairing.scale_axes = {0, 1, 2};
  }
  fill_tables(rig);
}

void Mirror::fill_tables(const Rig& rig) {
  const PoseLayout& layout = rig.layout;
  std::vector<int> joint_in(layout.blocks * lanes, -1);
  for (int joint = 0; joint < layout.joints; ++joint) joint_in[layout.lane_of[joint]] = joint;
  tables_.blocks.resize(layout.blocks);
  for (int lane = 0; lane < layout.blocks * lanes; ++lane) {
    const int joint = joint_in[lane], column = lane % lanes;
    const Pairing pairing = joint < 0 ? Pairing{} : joints_[joint];
    const int twin = pairing.twin < 0 ? lane : layout.lane_of[pairing.twin];
    MirrorTables::Block& block = tables_.blocks[lane / lanes];
    block.has_twin[column] = pairing.twin < 0 ? 0 : 1;
    block.reflects_whole_translation[column] = pairing.reflects_whole_translation ? 1 : 0;
    store_column(block.into_parent + column, joint < 0 ? Quat{} : into_parent(rig, joint));
    store_column(block.correction + column, pairing.correction);
    for (int row = 0; row < 4; ++row) {
      const int at = row * lanes + column;
      block.twin.rotation[at] = PoseLayout::lane_rotation(twin) + row * lanes;
      block.twin_rest.rotation[at] = rig.rest[block.twin.rotation[at]];
      block.rest.rotation[at] = rig.rest[PoseLayout::lane_rotation(lane) + row * lanes];
    }
    for (int axis = 0; axis < 3; ++axis) {
      const int at = axis * lanes + column;
      block.twin.translation[at] = layout.lane_translation(twin) + axis * lanes;
      block.twin.scale[at] = layout.lane_scale(twin) + pairing.scale_axes[axis] * lanes;
      block.twin_rest.translation[at] = rig.rest[block.twin.translation[at]];
      block.twin_rest.scale[at] = rig.rest[block.twin.scale[at]];
      block.rest.translation[at] = rig.rest[layout.lane_translation(lane) + axis * lanes];
      block.rest.scale[at] = rig.rest[layout.lane_scale(lane) + axis * lanes];
    }
  }
}

Quat Mirror::reflected(const Quat& q) const {
  Vec3 axis = -q.axis_part();
  axis[tables_.side] = -axis[tables_.side];
  return {axis.x, axis.y, axis.z, q.w};
}

Quat Mirror::into_parent(const Rig& rig, int joint) const {
  return rig.parents[joint] < 0 ? Quat{} : inverse(joints_[rig.parents[joint]].correction);
}

Transform Mirror::from_twin(const Rig& rig, int joint, const Transform& twin) const {
  const Pairing& pairing = joints_[joint];
  const Transform twin_rest = rig.layout.get(rig.rest.data(), pairing.twin);
  Vec3 moved = pairing.reflects_whole_translation ? twin.translation : twin.translation - twin_rest.translation;
  moved[tables_.side] = -moved[tables_.side];
  Transform own = rig.layout.get(rig.rest.data(), joint);
  own.translation =
      (pairing.reflects_whole_translation ? Vec3{} : own.translation) + rotate(into_parent(rig, joint), moved);
  own.rotation = into_parent(rig, joint) * reflected(twin.rotation) * pairing.correction;
  for (int axis = 0; axis < 3; ++axis) {
    const int from = pairing.scale_axes[axis];
    own.scale[axis] =
        twin_rest.scale[from] == 0 ? twin.scale[from] : own.scale[axis] * (twin.scale[from] / twin_rest.scale[from]);
  }
  return own;
}

Take Mirror::of_take(const Take& take, const Rig& rig) const {
  Take mirrored = take;
  for (int joint = 0; joint < rig.layout.joints; ++joint) {
    if (joints_[joint].twin < 0) continue;
    JointTracks& own = mirrored.joints[joint] = take.joints[joints_[joint].twin];
    if (!tables_.keeps_rest) key_rest_pose(own, rig.skeleton.joints[joints_[joint].twin].rest);
    const auto mapped = [&](const Track* track, const Track::Value& v) -> Track::Value {
      const auto [t, q, s] = from_twin(rig, joint, {to_vec3(v), to_quat(v), to_vec3(v)});
      if (track == &own.rotation) return {q.x, q.y, q.z, q.w};
      const Vec3& triple = track == &own.scale ? s : t;
      return {triple.x, triple.y, triple.z, 0};
    };
    for (Track* track : {&own.translation, &own.rotation, &own.scale}) {
      const Track::Value of_zero = mapped(track, {});
      for (size_t row = 0; row * track->width < track->values.size(); ++row) {
        float* numbers = &track->values[row * track->width];
        Track::Value value{};
        std::copy_n(numbers, track->width, value.begin());
        value = mapped(track, value);
        const bool tangent = track->interpolation == Interpolation::cubic && row % 3 != 1;
        for (int i = 0; i < track->width; ++i) numbers[i] = static_cast<float>(value[i] - (tangent ? of_zero[i] : 0));
      }
    }
  }
  for (int curve = 0; curve < rig.layout.curves; ++curve)
    mirrored.curves[curve] = take.curves[tables_.curve_twins[curve]];
  return mirrored;
}

void Mirror::run(PosePass& pass, Inputs inputs, Numbers /*numbers*/, float* out) const {
  pass.kernels().mirror(pass.layout(), tables_, pass.read(inputs[0]), out);
}

JointOrigin Mirror::origin_of(int joint, const Rig& rig, Inputs /*inputs*/, Numbers /*numbers*/) const {
  const int twin = joints_[joint].twin;
  if (twin < 0) return {{{0, 1, joint}}};
  return {{{0, 1, twin}}, {}, "mirrors " + rig.skeleton.joints[joint].name + " from " + rig.skeleton.joints[twin].name};
}

}  // namespace posebake
