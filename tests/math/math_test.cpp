#include <catch2/catch.hpp>
#include <random>

#include "math/functions.h"
#include "math/transform.h"

using namespace posebake;

TEST_CASE("the functions agree with the C library") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> spread(-400, 400);
  for (int i = 0; i < 2000; ++i) {
    const double a = spread(random), b = spread(random);
    REQUIRE(math::sin(a) == Approx(std::sin(math::radians(a))).epsilon(0).margin(4e-15));
    REQUIRE(math::cos(a) == Approx(std::cos(math::radians(a))).epsilon(0).margin(4e-15));
    REQUIRE(math::atan2(a, b) == Approx(math::degrees(std::atan2(a, b))).epsilon(0).margin(1e-13));
    REQUIRE(math::exp(a) == Approx(std::exp(a)).epsilon(1e-15));
    REQUIRE(math::log(a * a) == Approx(std::log(a * a)).epsilon(1e-15).margin(1e-15));
  }
}

TEST_CASE("right angles are exact") {
  CHECK(math::sin(90) == 1);
  CHECK(math::cos(-270) == 0);
  CHECK(math::cos(540) == -1);
  CHECK(math::atan2(0, -1) == 180);
  CHECK(math::atan2(-2, 2) == -45);
  CHECK(math::normalize_angle(-180) == 180);
  CHECK(math::normalize_angle(500) == 140);
}

TEST_CASE("slerp turns at an even speed along the short arc") {
  const Vec3 up{0, 1, 0};
  CHECK(angle_between(slerp({}, axis_angle(up, 170), 0.2), axis_angle(up, 34)) < 1e-12);
  CHECK(angle_between(slerp({}, axis_angle(up, 200), 0.5), axis_angle(up, -80)) < 1e-12);
}

TEST_CASE("a transform survives its matrix, and the inverse undoes it") {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> spread(-2, 2);
  const auto vector = [&] { return Vec3{spread(random), spread(random), spread(random)}; };
  for (int i = 0; i < 500; ++i) {
    const Transform transform{vector(), axis_angle(normalized(vector()), 180 * spread(random)), vector()};
    const Affine matrix = to_affine(transform);
    const Vec3 point = vector();
    const Vec3 moved = transform.translation + rotate(transform.rotation, scaled(transform.scale, point));
    REQUIRE(length(matrix.point(point) - moved) < 1e-12);
    REQUIRE(length(to_affine(decompose(matrix)).point(point) - moved) < 1e-12);
    REQUIRE(length(inverse(matrix).point(moved) - point) < 1e-9);
    REQUIRE(angle_between(rotate(rotation_between(point, moved), point), moved) < 1e-9);
  }
}
