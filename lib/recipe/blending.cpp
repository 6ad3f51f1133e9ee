#include "recipe/blending.h"

#include <algorithm>

namespace posebake {
namespace {

using Inputs = Operation::Inputs;
using Numbers = Operation::Numbers;

// An operation with no data of its own.
template <void (*work)(PosePass&, Inputs, Numbers, float*), JointOrigin (*origin)(int, Inputs, Numbers)>
struct Plain : Operation {
  Plain() { keeps_still_channels_ = true; }

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override {
    work(pass, inputs, numbers, out);
  }
  JointOrigin origin_of(int joint, const Rig& /*rig*/, Inputs inputs, Numbers numbers) const override {
    return origin(joint, inputs, numbers);
  }
};

template <auto work, auto origin>
const Plain<work, origin> plain{};

// The weights count as parts of their sum.
JointOrigin mixed(int joint, Inputs inputs, Numbers /*numbers*/) {
  double sum = 0;
  for (const PoseRef& input : inputs) sum += input.weight;
  JointOrigin origin;
  for (size_t i = 0; i < inputs.size(); ++i)
    origin.inputs.push_back({i, inputs.size() == 1 ? 1 : inputs[i].weight / sum, joint});
  return origin;
}

JointOrigin added(int joint, Inputs /*inputs*/, Numbers numbers) {
  return {{{0, 1, joint}, {1, numbers.weight(), joint}}};
}

JointOrigin covered_by(double share, int joint) { return {{{0, 1 - share, joint}, {1, share, joint}}}; }

JointOrigin blended_by_joint(int joint, Inputs /*inputs*/, Numbers numbers) {
  return covered_by(numbers.list()[joint], joint);
}

JointOrigin passed_on(int joint, Inputs /*inputs*/, Numbers /*numbers*/) { return {{{0, 1, joint}}}; }

void run_mix(PosePass& pass, Inputs inputs, Numbers /*numbers*/, float* out) {
  pass.mix(inputs, {pass.layout().blocks}, out);
}

void run_mix_differences(PosePass& pass, Inputs inputs, Numbers /*numbers*/, float* out) {
  pass.mix(inputs, {pass.layout().blocks, pass.layout().mark_groups}, out);
}

void run_add(PosePass& pass, Inputs inputs, Numbers numbers, float* out) {
  pass.kernels().add(pass.layout(), pass.read(inputs[0]), pass.read(inputs[1]), static_cast<float>(numbers.weight()),
                     out);
}

void run_add_in_mesh(PosePass& pass, Inputs inputs, Numbers numbers, float* out) {
  pass.kernels().add_in_mesh(pass.layout(), pass.rig().hierarchy(), pass.read(inputs[0]), pass.read(inputs[1]),
                             static_cast<float>(numbers.weight()), pass.scratch(), out);
}

void run_blend_by_joint(PosePass& pass, Inputs inputs, Numbers numbers, float* out) {
  const PoseLayout& layout = pass.layout();
  Rows& shares = pass.shares();
  std::fill(shares.begin(), shares.end(), static_cast<float>(numbers.list().back()));
  for (int joint = 0; joint < layout.joints; ++joint)
    shares[layout.lane_of[joint]] = static_cast<float>(numbers.list()[joint]);
  pass.kernels().layer(layout, pass.read(inputs[0]), pass.read(inputs[1]), shares.data(), 1, out);
}

void run_place(PosePass& pass, Inputs inputs, Numbers numbers, float* out) {
  const auto placement = numbers.as<Placement>();
  const Rig& rig = pass.rig();
  pass.copy(inputs[0], out);
  for (int joint = 0; joint < rig.layout.joints; ++joint) {
    if (rig.parents[joint] >= 0) continue;
    const Transform own = rig.layout.get(out, joint);
    rig.layout.set(out, joint, {placement.point(own.translation), placement.rotation * own.rotation, own.scale});
  }
}

// The lanes of the wanted joints and their ancestors, in order.
template <class Test>
std::vector<int32_t> with_ancestors(const Rig& rig, Test wanted) {
  std::vector<bool> needed(rig.parents.size());
  std::vector<int32_t> found;
  for (int32_t joint = rig.layout.joints - 1; joint >= 0; --joint) {
    if (!needed[joint] && !wanted(joint)) continue;
    found.push_back(rig.layout.lane_of[joint]);
    if (rig.parents[joint] >= 0) needed[rig.parents[joint]] = true;
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace

const Operation& pose_mix = plain<run_mix, mixed>;

PoseRef mix_differences(Recipe& recipe, Inputs inputs) {
  return inputs.size() == 1 ? inputs[0] : recipe.add(plain<run_mix_differences, mixed>, inputs);
}

PoseRef add_difference(Recipe& recipe, const PoseRef& base, const PoseRef& difference, double weight, Space space) {
  if (space == Space::mesh) return recipe.add(plain<run_add_in_mesh, added>, {base, difference}, {weight});
  return recipe.add(plain<run_add, added>, {base, difference}, {weight});
}

PoseRef blend_by_joint(Recipe& recipe, const PoseRef& base, const PoseRef& pose, std::span<const double> shares) {
  const PoseRef both[] = {base, pose};
  return recipe.add(plain<run_blend_by_joint, blended_by_joint>, both, shares);
}

PoseRef place_pose(Recipe& recipe, const PoseRef& pose, const Placement& placement) {
  if (placement == Placement{}) return pose;
  return recipe.add_with(plain<run_place, passed_on>, pose, placement);
}

Subtract::Subtract(const Rig& rig, Rows reference, Space space, std::string name)
    : reference_(std::move(reference)),
      reference_in_mesh_(reference_),
      space_(space),
      minus_("minus " + std::move(name) + (space == Space::mesh ? " in mesh space" : "")) {
  keeps_still_channels_ = true;
  PosePass pass(rig, available_kernels().front());
  pass.kernels().to_mesh(rig.layout, rig.hierarchy(), reference_.data(), pass.scratch(), reference_in_mesh_.data());
}

Rows Subtract::of_fixed(const Rig& rig, const float* pose) const {
  PosePass pass(rig, available_kernels().front());
  Rows difference(rig.layout.stride());
  const PoseRef input{nullptr, pose};
  run(pass, {&input, 1}, {}, difference.data());
  return difference;
}

void Subtract::run(PosePass& pass, Inputs inputs, Numbers /*numbers*/, float* out) const {
  if (space_ == Space::local)
    return pass.kernels().subtract(pass.layout(), pass.read(inputs[0]), reference_.data(), out);
  pass.kernels().subtract_in_mesh(pass.layout(), pass.rig().hierarchy(), pass.read(inputs[0]), reference_.data(),
                                  reference_in_mesh_.data(), pass.scratch(), out);
}

JointOrigin Subtract::origin_of(int joint, const Rig& /*rig*/, Inputs /*inputs*/, Numbers /*numbers*/) const {
  return {{{0, 1, joint}}, minus_};
}

AddToSomeInMesh::AddToSomeInMesh(const Rig& rig, const std::vector<bool>& turned)
    : needed_(with_ancestors(rig, [&](int joint) { return turned[joint]; })) {
  keeps_still_channels_ = true;
  const int end = needed_.empty() ? 0 : needed_.back() + 1;
  extent_ = {(end + lanes - 1) / lanes, (end + group_floats - 1) / group_floats};
}

void AddToSomeInMesh::run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const {
  const Inputs differences = inputs.first(inputs.size() - 1);
  float* sum = differences.size() > 1 ? pass.temporary_pose() : nullptr;
  if (sum != nullptr) pass.mix(differences, extent_, sum);
  pass.kernels().add_in_mesh(pass.layout(), {pass.rig().lane_parents, needed_}, pass.read(inputs.back()),
                             sum != nullptr ? sum : pass.read(differences[0]), static_cast<float>(numbers.weight()),
                             pass.scratch(), out);
}

JointOrigin AddToSomeInMesh::origin_of(int joint, const Rig& /*rig*/, Inputs inputs, Numbers numbers) const {
  JointOrigin origin = mixed(joint, inputs.first(inputs.size() - 1), {});
  for (JointOrigin::Input& difference : origin.inputs) difference.weight *= numbers.weight();
  origin.inputs.insert(origin.inputs.begin(), {inputs.size() - 1, 1, joint});
  return origin;
}

BlendLayer::BlendLayer(const Rig& rig, Rows shares, Space space)
    : shares_(std::move(shares)), lane_shares_(shares_), space_(space) {
  keeps_still_channels_ = true;
  for (int joint = 0; joint < rig.layout.joints; ++joint) lane_shares_[rig.layout.lane_of[joint]] = shares_[joint];
  const auto above = [&](int joint) { return shares_[rig.parents[joint] < 0 ? joint : rig.parents[joint]]; };
  touched_ = with_ancestors(rig, [&](int joint) { return shares_[joint] != 0 || above(joint) != 0; });
  seam_ = with_ancestors(
      rig, [&](int joint) { return shares_[joint] != above(joint) || (shares_[joint] != 0 && shares_[joint] != 1); });
}

void BlendLayer::run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const {
  const float *base = pass.read(inputs[0]), *pose = pass.read(inputs[1]);
  const auto weight = static_cast<float>(numbers.weight());
  if (space_ == Space::local) return pass.kernels().layer(pass.layout(), base, pose, lane_shares_.data(), weight, out);
  pass.kernels().layer_in_mesh(pass.layout(), {pass.rig().lane_parents, weight == 1 ? seam_ : touched_}, base, pose,
                               lane_shares_.data(), weight, pass.scratch(), out);
}

JointOrigin BlendLayer::origin_of(int joint, const Rig& /*rig*/, Inputs /*inputs*/, Numbers numbers) const {
  return covered_by(numbers.weight() * shares_[joint], joint);
}

}  // namespace posebake
