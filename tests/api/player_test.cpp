#include <posebake/posebake.h>

#include <catch2/catch.hpp>
#include <cfenv>
#include <cstring>

#include "support/files.h"

namespace posebake::test {
namespace {

using Catch::Contains;

Graph stun_graph(const Scratch& scratch) {
  return Graph(scratch.write("graph.yaml", "include: ['" + source_path("examples/mannequin.yaml").string() + R"(']
inputs: {speed: float, hit: trigger, look: rotator}
variables: {inverse: 1 / (speed + 1)}
nodes:
  body:
    type: state_machine
    states:
      move:
        pose: {type: lerp, value: speed, poses: [idle, walk]}
        transitions: [{to: hurt, when: hit, duration: 0.4}]
      hurt: {pose: run, transitions: [{to: move, when: state_time > 0.55, blend: inertial}]}
output: body
)"));
}

std::string bits_of(const Frame& frame) {
  return {reinterpret_cast<const char*>(frame.pose().data()), frame.pose().size() * sizeof(Transform)};
}

TEST_CASE("a player that is fed a timeline's values gives that run's frames") {
  const Scratch scratch;
  const Graph graph = stun_graph(scratch);
  const auto timeline = scratch.write("timeline.yaml", R"({duration: 2, fps: 10, triggers: {hit: [0.5]},
    curves: {speed: {interpolation: step, keys: [[0, 0.25], [0.3, 1]]}}})");
  Player player(graph, PlayerOptions().tick_rate(10));
  Run(graph, RunOptions().timeline(timeline)).for_each_frame([&](const Frame& wanted) {
    if (wanted.index() == 0) player.set("speed", 0.25);
    if (wanted.index() == 3) player.set("speed", 1);
    if (wanted.index() == 5) player.set("hit", true);
    const Frame& frame = player.step();
    CHECK(frame.index() == wanted.index());
    CHECK(frame.time() == wanted.time());
    CHECK(frame.events().size() == wanted.events().size());
    CHECK((bits_of(frame) == bits_of(wanted)));
  });
  CHECK(player.frame().index() == 20);
}

TEST_CASE("a player's report has values, states and weights, and a trigger fires once") {
  const Scratch scratch;
  Player player(stun_graph(scratch), PlayerOptions().tick_rate(10));
  CHECK_THROWS_WITH(player.report(), Contains("call step() first"));
  player.set("speed", 3).set("look", 0, 270, 0).step();
  CHECK(player.report().value("inverse") == 0.25);
  CHECK(player.report().value("look.yaw") == -90);
  CHECK(player.report().weight("body/hurt") == 0);

  CHECK(player.set("hit", true).step().events().at(0).type() == "transition");
  CHECK(player.report().value("hit") == 1);
  player.step();
  CHECK(player.report().value("hit") == 0);
  CHECK(player.report().state("body") == "hurt");
  CHECK(player.report().weight("body", "hurt") == Approx(0.25));
  CHECK(player.report().weight("body/move") == Approx(0.75));

  CHECK_THROWS_WITH(player.set("sped", 1), Contains("did you mean \"speed\""));
  CHECK_THROWS_WITH(player.report().weight("bdoy"), Contains("did you mean \"body\""));
  CHECK_THROWS_AS(player.report().weight("body", "fly"), Error);
}

TEST_CASE("a player's request holds for one step, on the skeleton that the caller names") {
  const Scratch scratch;
  const auto file = scratch.write("asks.yaml", "{inputs: {go: {type: request, options: [left, right]}}, output: rest}");
  Player player(Graph(file, LoadOptions().skeleton(source_path("examples/mannequin.glb"))));
  player.request("go", "right").step();
  CHECK(player.report().value("go") == 1);
  player.step();
  CHECK(player.report().value("go") == -1);
  CHECK_THROWS_WITH(player.request("go", "rihgt"), Contains("did you mean \"right\""));
}

TEST_CASE("a copy of a player goes its own way, and outlives a step that fails") {
  const Scratch scratch;
  Player player(stun_graph(scratch), PlayerOptions().tick_rate(10));
  player.step();
  player.set("hit", true);
  for (int step = 0; step < 8; ++step) player.step();  // into the inertial blend
  Player copy = player;
  CHECK((bits_of(copy.frame()) == bits_of(player.frame())));
  const std::string next = bits_of(player.step());
  CHECK_THROWS_WITH(player.set("speed", -1).step(), Contains("frame 10"));
  CHECK_THROWS_WITH(player.step(), Contains("its last step failed"));
  CHECK((bits_of(copy.step()) == next));
}

TEST_CASE("the caller's floating-point mode changes no bit, and is kept") {
  const Scratch scratch;
  const RunOptions options = RunOptions().duration(60).set("speed", 0.3).threads(2);
  const auto results = [&] {
    const Graph graph = stun_graph(scratch);
    Player player(graph);
    player.set("speed", 0.3).step();
    return std::pair(Run(graph, options).hash(), bits_of(player.step()));
  };
  const auto wanted = results();
  std::fesetround(FE_UPWARD);
  const auto got = results();
  int in_callback = 0;
  Run(stun_graph(scratch)).for_each_frame([&](const Frame& /*frame*/) { in_callback = std::fegetround(); });
  const int after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK((got == wanted));
  CHECK(in_callback == FE_UPWARD);
  CHECK(after == FE_UPWARD);
}

}  // namespace
}  // namespace posebake::test
