#include <catch2/catch.hpp>

#include "expression/tokens.h"
#include "project/timeline_file.h"
#include "support/files.h"
#include "support/stage.h"

namespace posebake::test {
namespace {

using Catch::Contains;

const std::string asking_graph = R"(
inputs:
  "`shot/request`": {type: request, options: [fire, abort]}
  "`playback.start`": {type: request, options: [Run, run]}
  seek: request
  "`move/blend_position`": {type: vector2, default: [1, 2]}
  "`time`": float
variables:
  sum: "`move/blend_position`.x + 10 * `move/blend_position`.y + 100 * `move/blend_position`.z"
  clocks: "`time` - time"
output: rest)";

}  // namespace

TEST_CASE("a request holds on the first frame at or after its time, and the last of a frame counts") {
  const Stage stage(asking_graph, R"({duration: 0.4, requests: {shot/request: [[0.25, abort], [0.21, fire], [0, Fire]],
    playback.start: [[0.1, run], [0.2, Run]], seek: [[0.4, 1.5]]}})");
  CHECK(near(stage.values("shot/request"), {0, -1, -1, 1, -1}));
  CHECK(near(stage.values("playback.start"), {-1, 1, 0, -1, -1}));
  CHECK(near(stage.values("seek"), {-1, -1, -1, -1, 1.5}));
}

TEST_CASE("a request between two frames shows on the later one") {
  const Stage stage(asking_graph, "{duration: 0.2, tick_rate: 40, requests: {seek: [[0.125, 0]]}}");
  CHECK(near(stage.values("seek"), {-1, -1, 0}));
}

TEST_CASE("a vector2 has two parts, and a name in backticks is not the built-in one") {
  const Stage stage(asking_graph, "{duration: 0.1, curves: {move/blend_position.y: [[0, 3], [0.1, 4]], time: 5}}");
  CHECK(near(stage.values("sum"), {31, 41}));
  CHECK(near(stage.values("clocks"), {5, 4.9}));
  CHECK(near(Stage(asking_graph, "{duration: 0, curves: {move/blend_position: [5, 6]}}").values("sum"), {65}));
}

TEST_CASE("a CSV timeline and a log have a request's option in its column") {
  const Scratch scratch;
  const std::shared_ptr<const LoadedGraph> loaded = graph_from(asking_graph);
  scratch.write("asks.csv", "time,shot/request,seek\n0,,\n0.5,abort,\n1,,0\n");
  scratch.write("log.yaml", "log: {file: asks.csv, inputs: {shot/request: shot/request, seek: seek}}");
  Warnings warnings;
  const Timeline timeline =
      read_timeline(scratch / GENERATE("asks.csv", "log.yaml"), loaded->graph->program.inputs(), warnings, {});
  REQUIRE(timeline.triggers.size() == 2);
  for (const int index : {0, 1}) {
    REQUIRE(timeline.triggers[index].firings.size() == 1);
    CHECK(timeline.triggers[index].firings[0].time == (index == 0 ? 0.5 : 1));
    CHECK(timeline.triggers[index].firings[0].value == (index == 0 ? 1 : 0));
  }
}

TEST_CASE("a mistaken request says what to write") {
  CHECK_THAT(refusal_of(asking_graph, "curves: {shot/request: fire}"), Contains("shot/request: [[1.5, fire]]"));
  CHECK_THAT(refusal_of(asking_graph, "requests: {shot/request: [1, fire]}"), Contains("a pair of a time"));
  CHECK_THAT(refusal_of(asking_graph, "requests: {shot/request: [[1, fyre]]}"), Contains("did you mean \"fire\""));
  CHECK_THAT(refusal_of(asking_graph, "requests: {time: [[1, 2]]}"), Contains("not a request"));
  CHECK_THAT(refusal_of(asking_graph, "curves: {move/blend_position.z: 1}"), Contains("not one of the parts"));
  CHECK_FALSE(refusal_of(asking_graph, "requests: {seek: [[1, -2]]}").empty());
}

TEST_CASE("any name survives quoting as one token") {
  for (const char* name : {"speed", "a b", "`", "a``b`", "not", "2d", "", "x\xC2\xA0y"}) {
    const std::string quoted = quoted_name(name);
    CHECK(unquoted_name(quoted) == name);
    CHECK(tokenize(quoted, {}).size() == 2);
  }
}

}  // namespace posebake::test
