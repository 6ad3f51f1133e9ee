// What the header has for callers that work in memory: text, keys, arrays, diagnoses and polling.
#include <posebake/posebake.h>

#include <atomic>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstring>
#include <iterator>

#include "support/files.h"

namespace posebake::test {
namespace {

Graph stun_graph() { return Graph(source_path("examples/stun.yaml")); }

template <class Work>
Diagnosis diagnosis_of(const Work& work) {
  try {
    work();
  } catch (const DiagnosedError& error) {
    CHECK(error.what() == error.diagnosis().text());
    return error.diagnosis();
  }
  throw std::logic_error("nothing was thrown");
}

TEST_CASE("a graph from text starts its paths from the file that it stands for, and its errors have parts") {
  const std::filesystem::path file = source_path("examples/nowhere.yaml");
  CHECK(Run(Graph::from_text("include: stun.yaml", file), RunOptions().duration(1)).hash() ==
        Run(stun_graph(), RunOptions().duration(1)).hash());
  const Diagnosis error = diagnosis_of([&] { Graph::from_text("include: stun.yaml\noutput: bdoy", file); });
  CHECK(error.file() == file.string());
  CHECK(error.line() == 2);
  CHECK(error.column() == 9);
  CHECK(error.code() == "bad-input");
  CHECK_THAT(error.cause(), Catch::Contains("bdoy"));
  CHECK(error.remedy() == "did you mean \"body\"?");
}

TEST_CASE("a graph describes an input or a part of one") {
  const Graph graph(source_path("examples/aim.yaml"));
  CHECK_THAT(graph.input_names(), Catch::VectorContains(std::string("control")));
  CHECK(graph.input("control").parts() == std::vector<std::string>{"pitch", "yaw", "roll"});
  const GraphInput yaw = graph.input("Control.Yaw");
  CHECK(yaw.name() == "control");
  CHECK(yaw.type() == "rotator");
  CHECK(yaw.parts() == std::vector<std::string>{"yaw"});
  CHECK(yaw.options().empty());
  CHECK(diagnosis_of([&] { graph.input("contrl"); }).file() == "Graph::input");
}

TEST_CASE("a pose goes into model space, and the mannequin is bound as it rests") {
  const Graph graph = stun_graph();
  const std::vector<Transform> rest = graph.rest_pose(), bound = graph.bind_pose();
  for (size_t joint = 0; joint < rest.size(); ++joint)
    CHECK(std::abs(rest[joint].translation[1] - bound[joint].translation[1]) < 1e-5);
  std::vector<Transform> pose(rest.size(), {{1, 0, 0}, {0, 0, 0, 1}, {2, 2, 2}});
  REQUIRE(graph.joint_parents()[1] == 0);
  CHECK(graph.in_model_space(pose)[1].translation[0] == 3);
  CHECK(graph.in_model_space(pose)[1].scale[0] == 4);
  pose.pop_back();
  CHECK(diagnosis_of([&] { graph.in_model_space(pose); }).file() == "Graph::in_model_space");
}

TEST_CASE("keys give the bits of a timeline that has them, and are checked") {
  const Graph graph = stun_graph();
  const RunOptions keys = RunOptions()
                              .duration(9)
                              .keys("speed", {0}, {1.4})
                              .keys("shielded", {0, 1.5}, {1, 0})
                              .keys("damage", {0, 4}, {10, 80}, "step")
                              .keys("hit", {1, 2.5, 3, 5}, {1, 1, 0, 1});
  CHECK(Run(graph, keys).hash() ==
        Run(graph, RunOptions().timeline(source_path("examples/stun.timeline.yaml"))).hash());

  const Run per_frame(graph, RunOptions().per_frame("speed", {0, 1, 4}).fps(4, 2));
  CHECK(per_frame.frame_rate() == std::array<double, 2>{4, 2});
  CHECK(per_frame.hash() == Run(graph, RunOptions().fps(2).keys("speed", {0, 0.5, 1}, {0, 1, 4})).hash());
  CHECK(diagnosis_of([&] {
          return Run(graph, RunOptions().keys("speed", {0, 1}, {1}));
        }).cause() == "\"speed\" has 1 numbers for 2 keys");

  const Run late(graph, RunOptions().keys("speed", {700, 701}, {0, 1}));
  CHECK(late.diagnoses().at(0).code() == "late-first-key");
  CHECK(late.diagnoses().at(0).text() == late.warnings().at(0));
}

TEST_CASE("record fills an array with what for_each_frame shows") {
  const Graph graph = stun_graph();
  const Run run(graph, RunOptions().timeline(source_path("examples/stun.timeline.yaml")).fps(100));
  std::vector<Transform> expected, recorded(2 * run.frame_count());
  std::vector<std::pair<int64_t, std::string_view>> expected_events, events;
  run.for_each_frame([&](const Frame& frame) {
    expected.insert(expected.end(), {frame.pose()[7], frame.pose()[0]});
    for (const Event& event : frame.events()) expected_events.emplace_back(frame.index(), event.name());
  });
  run.record(PoseSpace::local, {7, 0}, recorded.data(), nullptr,
             [&](int64_t frame, const Event& event) { events.emplace_back(frame, event.name()); });
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is meant
  CHECK(std::memcmp(expected.data(), recorded.data(), expected.size() * sizeof(Transform)) == 0);
  CHECK((events == expected_events));
  CHECK(diagnosis_of([&] { run.record(PoseSpace::local, {99}, nullptr, nullptr); }).cause() == "there is no joint 99");
}

TEST_CASE("an exception from any poll of a write reaches the caller, and leaves the old file alone") {
  const Scratch scratch;
  const Run run(stun_graph(), RunOptions().duration(1));
  std::atomic<int> polls = 0;
  const std::filesystem::path whole = scratch.write("whole.bvh", "");
  run.polling([&] { ++polls; }).write_diagnosed(whole);
  REQUIRE(polls >= 3);  // as it plays, as it writes, and before it replaces

  const std::filesystem::path old = scratch.write("old.bvh", "old");
  for (const int last : {1, polls - 1, polls.load()}) {
    int left = last;
    const Run stopping = run.polling([&] {
      if (--left == 0) throw std::range_error("stop");
    });
    CHECK_THROWS_AS(stopping.write(old), std::range_error);
    CHECK(std::filesystem::file_size(old) == 3);
    CHECK(std::distance(std::filesystem::directory_iterator(old.parent_path()), {}) == 2);
  }
}

}  // namespace
}  // namespace posebake::test
