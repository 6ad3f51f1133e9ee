#include "formats/fbx/reader/stored_curve.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "base/time.h"
#include "formats/fbx/reader/document.h"

using namespace posebake;
using namespace posebake::fbx;

TEST_CASE("an FBX curve's short cuts give what the whole curve does, in any order of moments") {
  std::mt19937 dice(1);
  const auto one_of = [&](std::initializer_list<double> choices) { return choices.begin()[dice() % choices.size()]; };
  for (int round = 0; round < 200; ++round) {
    std::vector<double> times, values;
    Curve whole;
    for (double time = -0.2; times.size() < 8;) {
      whole.keys.push_back({times.emplace_back(time), values.emplace_back(static_cast<double>(dice() % 100))});
      time += round % 2 == 0 ? one_of({0.1, 0.3}) : one_of({0, 0.3 * time_tolerance, 3 * time_tolerance, 0.1});
    }
    StoredCurve stored(std::make_shared<KeyTimes>(times), values, {{8, key_flag::linear}}, {}, {});
    for (size_t step = 0; step < 24; ++step) {
      const double time =
          times[step < 8 ? step : dice() % 8] + time_tolerance * one_of({0, 0, 0.4, -0.4, 0.9, -2, 500});
      REQUIRE(stored.at(time, Side::on) == whole.at(time));
    }
  }
}

TEST_CASE("FBX keys of one value are constant only if their tangents are flat") {
  const auto level_keys = [](float slope) {
    const KeyAttributes run{2, key_flag::cubic | key_flag::user, {slope, 0, 0}};
    return StoredCurve(std::make_shared<KeyTimes>(std::vector{0.0, 1.0}), {5, 5}, {run}, {}, {});
  };
  CHECK(level_keys(0).constant());
  CHECK_FALSE(level_keys(8).constant());
  CHECK(level_keys(8).at(0.5, Side::on) == Approx(5 + 8.0 / 8));
}

TEST_CASE("the last of two FBX properties with one name counts, in a list of any length") {
  const int others = GENERATE(0, 5, 300);
  std::string text = "; FBX 7.4.0\nObjects: {\n}\nOwner: {\nProperties70: {\n";
  const auto add = [&](const std::string& name, int value) {
    text += fmt::format("P: \"{}\", \"int\", \"\", \"\", {}\n", name, value);
  };
  add("twice", 1);
  for (int i = 0; i < others; ++i) add(std::to_string(i), i);
  add("twice", 2);
  const File file(text + "}\n}\n", "test.fbx");
  const Properties properties(file.root()["Owner"]);
  CHECK(properties.integer("twice") == 2);
  CHECK(properties.integer("missing", -1) == -1);
  for (int i = 0; i < others; ++i) REQUIRE(properties.integer(std::to_string(i), -1) == i);
}
