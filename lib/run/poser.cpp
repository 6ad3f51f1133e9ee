#include "run/poser.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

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

// Moves one joint, and so all below it, in model space.
class PlaceBranch : public Operation {
 public:
  struct Arguments {
    Placement placement;
    double joint;
  };

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override {
    const Rig& rig = pass.rig();
    const auto given = numbers.as<Arguments>();
    const int joint = static_cast<int>(given.joint);
    pass.copy(inputs[0], out);
    const Affine parent = rig.in_model_space(out, rig.parents[joint]).matrix;
    const Affine move = inverse(parent) * to_affine({given.placement.position, given.placement.rotation}) * parent;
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
  recipe.result =
      recipe.add_with(place_branch, recipe.result, PlaceBranch::Arguments{placement, static_cast<double>(joint)});
}

Poser::Poser(const Graph& graph, const Kernels& kernels, bool in_model_space, bool poses_all_groups)
    : graph_(graph),
      kernels_(kernels),
      in_model_space_(in_model_space),
      pass_(graph.rig, kernels, groups_to_pose(graph, in_model_space || poses_all_groups)),
      layout_(graph.rig.layout),
      digest_(pass_.layout(), graph.rig.rest) {}

inline void Poser::finish(Frame& frame, float* pose, size_t job, const FrameNeeds& needs) {
  if (!kernels_.settle(pass_.layout(), pose)) refuse(frame, pose);
  if (needs.digests) frame.digest = digest_.of(pose, kernels_);
  if (needs.reports) frame.measurements = pass_.measurements(job);
  if (!in_model_space_) return;
  to_model_space(pose);
  if (!kernels_.settle(pass_.layout(), pose)) refuse(frame, pose);
}

void Poser::pose(Frame& frame, const FrameNeeds& needs) {
  pass_.measures = needs.reports;
  pass_.evaluate(frame.recipe, frame.recipe.result, frame.pose);
  finish(frame, frame.pose, 0, needs);
}

// Enough to share their work, and few enough for their poses to stay in the nearest cache.
size_t Poser::frames_together(const Recipe& recipe) const {
  constexpr size_t cache_bytes = 24 << 10;
  const size_t bytes = std::max<size_t>(recipe.steps.size() * pass_.layout().active_floats() * sizeof(float), 1);
  const size_t fitting = std::bit_floor(std::clamp<size_t>(cache_bytes / bytes, 4, 16));
  const auto is_batched = [](const Recipe::Step& step) { return step.operation->is_batched(); };
  return std::ranges::any_of(recipe.steps, is_batched) ? std::max(fitting, kernels_.frames_at_once) : fitting;
}

void Poser::pose(std::span<Frame> frames, const FrameNeeds& needs) {
  pass_.measures = needs.reports;
  while (!frames.empty()) {
    const std::span<Frame> some = frames.first(std::min(frames_together(frames[0].recipe), frames.size()));
    frames = frames.subspan(some.size());
    if (!needs.poses && spare_poses_.size() < some.size()) spare_poses_.resize(some.size(), graph_.rig.rest);
    jobs_.resize(some.size());
    for (size_t i = 0; i < some.size(); ++i)
      jobs_[i] = {&some[i].recipe, needs.poses ? some[i].pose : spare_poses_[i].data()};
    pass_.evaluate(jobs_);
    for (size_t i = 0; i < some.size(); ++i) finish(some[i], jobs_[i].out, i, needs);
  }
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

void Poser::refuse(const Frame& frame, const float* pose) const {
  throw Error(graph_.place,
              fmt::format("the pose of {} is not finite on frame {}", first_not_finite(graph_.rig, pose), frame.index),
              "look for a huge key, target or rate; --output runs one node alone");
}

}  // namespace posebake
