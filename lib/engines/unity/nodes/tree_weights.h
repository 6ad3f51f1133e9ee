#pragma once

#include <span>
#include <vector>

#include "graph/nodes/blend_space/sample_map.h"

// The weights of a blend tree's children. Both take at least one site, and give weights above 0 that sum to 1.
namespace posebake::unity {

// 1D. The sites are in order of their first number.
void weigh_by_threshold(std::span<const SampleMap::Site> sites, double at, std::vector<SampleWeight>& weights);

void weigh_simple_directional(std::span<const SampleMap::Site> sites, const Point& at,
                              std::vector<SampleWeight>& weights);

}  // namespace posebake::unity
