#include "run/poser.h"

#include <fmt/core.h>

#include <algorithm>

#include "recipe/blending.h"

namespace posebake {
namespace {

std::string first_not_finite(const Rig& rig, const float* pose) {
  for (int joint = 0; joint < rig.layout.joints; ++joint) {
    const auto [translation, rotation, scale] = rig.layout.get(pose, joint);
    if (is_finite(translation) && is_finite(scale) && std::isfinite(dot(rotation, rotation))) continue;
    return '"' + rig.skeleton.joints[joint].name + '"';
  }
  return "a curve";
}

int groups_to_pose(const Graph& graph, bool all) { return all ? graph.rig.layout.groups : graph.active_groups; }

// Moves one joint, and so all below it, in model space. Its numbers are a position, a rotation and the joint.
class PlaceBranch : public Operation {
 public:
  void run(PosePass& pass, Inputs inputs, Numbers n, float* out) const override {
    const Rig& rig = pass.rig();
    const int joint = static_cast<int>(n[7]);
    pass.copy(inputs[0], out);
    const Affine parent = rig.in_model_space(out, rig.parents[joint]).matrix;
    const Affine move = inverse(parent) * to_affine({{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}}) * parent;
    const Transform own = rig.layout.get(out, joint);
    rig.layout.set(out, joint, {move.point(own.translation), decompose(move).rotation * own.rotation, own.scale});
  }

  JointOrigin origin_of(int joint, const Rig& /*rig*/, Inputs /*inputs*/, Numbers /*numbers*/) const override {
    return {{{0, 1, joint}}};
  }
};

const PlaceBranch place_branch{};

}  // namespace

int active_groups_of(const Run& run) { return groups_to_pose(run.graph, run.in_model_space || run.root_joint >= 0); }

void carry_pose(Carry carry, const Placement& actor, const Travel& root, Recipe& recipe, int joint) {
  if (carry == Carry::nothing) return;
  const Placement placement = carry == Carry::root_motion ? root.placement() : actor * root.placement();
  if (joint < 0 || placement == Placement{}) {
    recipe.result = place_pose(recipe, recipe.result, placement);
    return;
  }
  const auto& [p, q] = placement;
  recipe.result =
      recipe.add(place_branch, {recipe.result}, {p.x, p.y, p.z, q.x, q.y, q.z, q.w, static_cast<double>(joint)});
}

Poser::Poser(const Graph& graph, const Kernels& kernels, bool in_model_space, bool poses_all_groups)
    : graph_(graph),
      kernels_(kernels),
      in_model_space_(in_model_space),
      pass_(graph.rig, kernels, groups_to_pose(graph, in_model_space || poses_all_groups)),
      layout_(graph.rig.layout),
      head_floats_(std::min(layout_.pose_floats(), layout_.first_group() + group_floats)),
      resting_tail_digest_(tail_digest_of(graph.rig.rest.data())) {}

void Poser::pose(Frame& frame, const FrameNeeds& needs) {
  pass_.evaluate(frame.recipe, frame.recipe.result, frame.pose);
  settle(frame);
  if (needs.digests) frame.digest = digest_of(frame.pose);
  if (needs.reports) frame.measurements = pass_.measurements();
  if (!in_model_space_) return;
  to_model_space(frame.pose);
  settle(frame);
}

uint64_t Poser::digest_of(const float* pose) const {
  const bool tail_rests = pass_.layout().active_floats() <= head_floats_;
  return kernels_.digest(pose, head_floats_ * sizeof(float)) +
         (tail_rests ? resting_tail_digest_ : tail_digest_of(pose));
}

uint64_t Poser::tail_digest_of(const float* pose) const {
  return kernels_.digest(pose + head_floats_, (layout_.pose_floats() - head_floats_) * sizeof(float));
}

void Poser::to_model_space(float* pose) {
  model_.resize(layout_.joints);
  for (int joint = 0; joint < layout_.joints; ++joint) {
    const int parent = graph_.rig.parents[joint];
    const ModelJoint& own = model_[joint] =
        (parent < 0 ? ModelJoint{} : model_[parent]).child(layout_.get(pose, joint));
    layout_.set(pose, joint, {own.position(), own.rotation, own.scale});
  }
}

void Poser::settle(Frame& frame) const {
  if (kernels_.settle(pass_.layout(), frame.pose)) return;
  throw Error(
      graph_.place,
      fmt::format("the pose of {} is not finite on frame {}", first_not_finite(graph_.rig, frame.pose), frame.index),
      "look for a huge key, target or rate; --output runs one node alone");
}

}  // namespace posebake
