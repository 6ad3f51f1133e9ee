#include "graph/description.h"

#include <algorithm>

#include "graph/nodes/reference.h"

namespace posebake {

namespace {

void fade_in_by(const Expression& weight, PoseSource& source) {
  source.weight = &weight;
  if (!weight.is_constant()) source.to_be_chosen.push_back({&weight, 1, Requirement::open_end});
}

}  // namespace

void PoseSource::make_layer(const Expression& its_weight, std::span<const float> its_mask, Space its_space) {
  role = Role::layer;
  noun = "layer";
  root_motion = RootShare::none;
  mask = its_mask;
  space = its_space;
  fade_in_by(its_weight, *this);
}

void PoseSource::make_added(const Reference& from, const Expression* its_weight) {
  role = Role::add;
  root_motion = RootShare::none;
  reference = &from;
  space = from.subtract.space();
  if (its_weight != nullptr) fade_in_by(*its_weight, *this);
}

void NodeDescription::add_choice(size_t child) {
  PoseSource& source = children[child];
  source.part = static_cast<int>(parts.size());
  parts.push_back({NodePart::Kind::choice, static_cast<int>(child), "pose " + std::to_string(child), source.place});
}

void NodeDescription::choose_by_index(const Expression& index, double below, double above) {
  for (size_t i = 0; i < children.size(); ++i) {
    const auto at = static_cast<double>(i);
    children[i].label = std::to_string(i);
    children[i].to_be_chosen.push_back({&index, i == 0 ? -Requirement::open_end : at - below,
                                        i + 1 == children.size() ? Requirement::open_end : at + above});
    add_choice(i);
  }
}

void SpacePlot::add_axis(const Expression& value) {
  if (sites.empty()) return;
  const auto along = [index = axes.size()](const Site& site) { return site.at[index]; };
  const auto [least, most] = std::ranges::minmax(sites, {}, along);
  axes.push_back({&value, along(least), along(most)});
}

}  // namespace posebake
