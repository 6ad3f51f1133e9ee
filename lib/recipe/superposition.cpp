#include "recipe/superposition.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/mix_source.h"

namespace posebake {

Superposition::Superposition(const Rig& rig, Groups groups, std::optional<Pin> pin)
    : groups_(std::move(groups)), share_groups_(rig.no_shares().size()), pin_(std::move(pin)) {
  for (int joint = 0; joint < rig.layout.joints; ++joint)
    share_groups_[rig.layout.lane_of[joint]] = groups_.of_joint[joint];
  std::ranges::copy(groups_.of_curve, share_groups_.begin() + rig.first_curve_share());
  Rows pinned = rig.rest;
  if (pin_) rig.layout.set(pinned.data(), pin_->joint, pin_->transform);
  const int first = rig.layout.first_group();
  keeps_still_channels_ = std::equal(pinned.begin() + first, pinned.end(), rig.rest.begin() + first);
}

void Superposition::run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const {
  const std::span<MixSource> sources = pass.sources(inputs);
  const std::span<const double> weights = numbers.list();
  const size_t count = groups_.count, row = share_groups_.size();
  bool is_even = true;
  for (size_t i = 0; i < sources.size(); ++i) {
    double largest = weights[i * count];
    for (const double weight : weights.subspan(i * count + 1, count - 1)) {
      is_even = is_even && weight == largest;
      if (std::abs(weight) > std::abs(largest)) largest = weight;
    }
    sources[i].weight = static_cast<float>(largest);
  }
  Rows& shares = pass.shares();
  if (!is_even) shares.resize(std::max(shares.size(), sources.size() * row));
  for (size_t i = 0; !is_even && i < sources.size(); ++i) {
    for (size_t at = 0; at < row; ++at)
      shares[i * row + at] = static_cast<float>(weights[i * count + share_groups_[at]]);
  }
  const float* rest = pass.rig().rest.data();
  if (sources.empty()) {
    std::copy_n(rest, pass.layout().active_floats(), out);
  } else {
    pass.kernels().superpose(pass.layout(), rest, sources, is_even ? nullptr : shares.data(), out);
  }
  if (pin_) pass.layout().set(out, pin_->joint, pin_->transform);
}

JointOrigin Superposition::origin_of(int joint, const Rig& /*rig*/, Inputs inputs, Numbers numbers) const {
  if (pin_ && pin_->joint == joint) return {.note = pin_->note};
  JointOrigin origin;
  double total = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    origin.inputs.push_back({i, numbers.list()[i * groups_.count + groups_.of_joint[joint]], joint});
    total += origin.inputs.back().weight;
  }
  if (std::abs(total - 1) > 1e-3)
    origin.note = fmt::format("adds each to the rest pose, by weights that sum to {:.3g}", total);
  return origin;
}

}  // namespace posebake
