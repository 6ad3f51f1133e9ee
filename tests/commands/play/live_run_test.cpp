#include "commands/play/live_run.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "commands/play/file_watch.h"
#include "platform/new_file.h"
#include "support/files.h"
#include "support/stage.h"
#include "text/yaml.h"

namespace posebake::test {
namespace {

const std::string steered_graph = R"(
include: mannequin.yaml
inputs: {velocity: vector, look: {type: rotator, default: [0, 0.1, 0]}, pick: int, hit: trigger, spare: bool}
variables:
  heading: direction(velocity, rotator(0, 0, 0))
nodes:
  move:
    type: blend_space
    axes: [{value: heading, range: [-180, 180], wrap: true}, {value: size2d(velocity)}]
    samples: [{clip: idle, at: [all, 0]}, {clip: walk, at: [0, 2]}, {clip: strafe_right, at: [90, 2]}]
output:
  type: lerp
  value: look.yaw / 360 + 0.5
  poses: [{type: switch, poses: [move, run], index: pick}, {type: clip, clip: jump, restart: hit}])";

}  // namespace

TEST_CASE("whatever is played by hand, its recording has the same digest on every frame") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const FrameRate rate{30000, 1001};
  play::LiveRun live(graph_from(steered_graph), rate, available_kernels().front());
  const auto number = [&] { return static_cast<double>(random() % 72'001) / 100 - 360; };
  std::vector<std::string> messages;
  for (int frame = 0; frame < 40; ++frame) {
    const unsigned input = random() % 6;
    const std::string change =
        input > 3 ? "" : fmt::format("[{}, {}, {}, {}]", input, input == 3 ? 1 : number(), number(), number());
    messages.push_back(live.step(parse_argument("frames", fmt::format("[[{}]]", change))));
  }
  const std::string timeline = live.timeline_text();
  CHECK_THAT(timeline, !Catch::Contains("spare"));
  const Stage baked(steered_graph, timeline);
  REQUIRE(baked.shots.size() == messages.size());
  for (size_t frame = 0; frame < messages.size(); ++frame)
    CHECK(messages[frame].find(digest_text(baked.shots[frame].digest)) != std::string::npos);
}

TEST_CASE("a dragged point gives the velocity that has its direction and speed") {
  play::LiveRun live(graph_from(steered_graph), {}, available_kernels().front());
  const auto changes_for = [&](const char* point) {
    return parse_argument("changes", compact_json(live.changes_for_point(live.graph().find_node("move")->id,
                                                                         parse_argument("at", point))));
  };
  // Right is -X, and ahead is +Z.
  const auto [point, x, z] = GENERATE(table<const char*, double, double>(
      {{"[90, 2]", -2, 0}, {"[180, 1]", 0, -1}, {"[-30, 2]", 1, 1.7321}, {"[0, 0.5]", 0, 0.5}}));
  const Value changes = changes_for(point);
  REQUIRE(changes.items().size() == 1);
  const std::span<const Value> change = changes.items()[0].items();
  CHECK(near({change[0].number(), change[1].number(), change[2].number(), change[3].number()}, {0, x, 0, z}, 1e-3));
}

TEST_CASE("a save is told once, when it has settled") {
  const Scratch scratch;
  play::FileWatch watch;
  watch.add({scratch.write("a", "1"), scratch / "later"});
  CHECK(watch.saved().empty());
  scratch.write("later", "22");
  CHECK(watch.saved().empty());
  CHECK(watch.saved() == Paths{scratch / "later"});
  CHECK(watch.saved().empty());
}

TEST_CASE("a new file takes the place of nothing, not even of a dangling link") {
  const Scratch scratch;
  std::filesystem::create_symlink(scratch / "elsewhere", scratch / "link.yaml");
  write_new_file(scratch / "new.yaml", "first");
  for (const char* name : {"new.yaml", "link.yaml"})
    CHECK_THROWS_WITH(write_new_file(scratch / name, "second"), Catch::Contains("already there"));
  CHECK(contents(scratch / "new.yaml") == "first");
  CHECK_FALSE(std::filesystem::exists(scratch / "elsewhere"));
}

}  // namespace posebake::test
