#include "graph/nodes/blend_space/gradient_bands.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "support/mannequin_project.h"
#include "support/stage.h"

using namespace posebake;
using namespace posebake::test;

namespace {

// p0 at the origin, and p1 to p4 along +x, +y, -x and -y.
std::vector<double> cross_weights(const char* kind, double x, double y) {
  return Stage(fmt::format(R"(output: {{type: blend_space, weights: {}, axes: [{{value: {}}}, {{value: {}}}],
      samples: [{{clip: p0, at: [0, 0]}}, {{clip: p1, at: [1, 0]}}, {{clip: p2, at: [0, 1]}}, {{clip: p3, at: [-1, 0]}},
                {{clip: p4, at: [0, -1]}}]}})",
                           kind, x, y),
               "duration: 0")
      .gauges(0, 5);
}

// The same places, as a heading and a speed.
std::vector<double> polar_weights(const char* kind, double heading, double speed) {
  return Stage(fmt::format(R"(output: {{type: blend_space, weights: {},
      axes: [{{value: {}, range: [-180, 180], wrap: true}}, {{value: {}}}],
      samples: [{{clip: p0, at: [all, 0]}}, {{clip: p1, at: [0, 1]}}, {{clip: p2, at: [90, 1]}}, {{clip: p3, at: [180, 1]}},
                {{clip: p4, at: [-90, 1]}}]}})",
                           kind, heading, speed),
               "duration: 0")
      .gauges(0, 5);
}

// At length r on the diagonal. The centre's band toward a neighbour is 1 - 4r / (4 + a²) with a = pi / 4. A
// neighbour's toward the other is 1/2, and toward the centre 1 - (4 (1 - r) + a²) / (4 + a²).
std::vector<double> on_the_diagonal(double r) {
  const double squared = math::pi * math::pi / 16;
  const double centre = 1 - 4 * r / (4 + squared), side = std::min(0.5, 4 * r / (4 + squared));
  const double sum = centre + 2 * side;
  return {centre / sum, side / sum, side / sum, 0, 0};
}

}  // namespace

TEST_CASE("Cartesian bands give each sample the least of its ramps toward the others") {
  CHECK(near(cross_weights("cartesian", 0.5, 0.5), {1 / 3.0, 1 / 3.0, 1 / 3.0, 0, 0}));
  CHECK(near(cross_weights("cartesian", 0.25, 0.25), {0.6, 0.2, 0.2, 0, 0}));
  CHECK(near(cross_weights("triangles", 0.25, 0.25), {0.5, 0.25, 0.25, 0, 0}));
  // Across the seam of an axis that wraps.
  CHECK(near(polar_weights("cartesian", -135, 1), {0, 0, 0, 0.5, 0.5}));
}

TEST_CASE("directional bands keep the direction at any speed, from a vector or from a heading") {
  for (const double speed : {0.01, std::sqrt(0.125), std::sqrt(0.5)}) {
    const double part = speed / std::sqrt(2.0);
    CHECK(near(cross_weights("directional", part, part), on_the_diagonal(speed)));
    CHECK(near(polar_weights("directional", 45, speed), on_the_diagonal(speed)));
  }
  CHECK(near(cross_weights("directional", 0.5, 0.5), {0.279, 0.360, 0.360, 0, 0}, 1e-3));
  CHECK(near(cross_weights("directional", 0.25, 0.25), {0.531, 0.234, 0.234, 0, 0}, 1e-3));
  CHECK(near(cross_weights("directional", 0, 0), {1, 0, 0, 0, 0}));
  CHECK(near(polar_weights("directional", 30, 0), {1, 0, 0, 0, 0}));
  const std::vector<double> slow = polar_weights("directional", 22.5, 0.9);
  CHECK(slow[1] / slow[2] == Approx(3));
}

TEST_CASE("gradient bands sum to 1 anywhere, and give a sample everything at its own place") {
  std::mt19937 random(7);
  const auto coordinate = [&] { return static_cast<double>(random() % 2001) / 500 - 2; };
  for (int round = 0; round < 40; ++round) {
    std::vector<SampleMap::Site> sites{{{0, 0}, 0}};
    while (sites.size() < 2U + round % 7)
      sites.push_back({{coordinate(), coordinate()}, static_cast<int>(sites.size())});
    const GradientBands bands(static_cast<GradientBands::Kind>(round % 2), sites);
    std::vector<SampleWeight> weights;
    for (const SampleMap::Site& site : sites) {
      bands.weigh(site.at, weights);
      REQUIRE(weights.size() == 1);
      CHECK(weights[0].sample == site.sample);
      bands.weigh({3 * coordinate(), 3 * coordinate()}, weights);
      double sum = 0;
      for (const SampleWeight& each : weights) sum += each.weight;
      CHECK(sum == Approx(1));
    }
  }
}

TEST_CASE("gradient bands need two axes") {
  CHECK(says(refusal_of("output: {type: blend_space, weights: cartesian, axes: [{value: 0}], "
                        "samples: [{clip: p0, at: 0}]}"),
             "two axes"));
}
