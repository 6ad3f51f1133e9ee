#include <fmt/core.h>

#include <map>
#include <random>

#include "analysis/coverage.h"
#include "project/scenario.h"
#include "support/mannequin_project.h"

namespace posebake::test {
namespace {

using Files = std::map<std::string, std::string>;

Files timelines_in(const std::filesystem::path& folder) {
  Files files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".yaml" && entry.path().stem() != "manifest")
      files[entry.path().filename().string()] = contents(entry.path());
  }
  return files;
}

// Bakes the written files, with no part of the search.
Coverage coverage_of(const std::filesystem::path& graph, const std::filesystem::path& folder) {
  Importing importing;
  const auto loaded = std::make_shared<LoadedGraph>(load_graph(graph, importing));
  const Coverage blank(*loaded->graph);
  Coverage all = blank;
  for (const auto& [name, text] : timelines_in(folder)) {
    if (name.starts_with("nan")) continue;
    const Scenario scenario(loaded, {folder / name});
    Coverage own = blank;
    CoverageSink sink(own, scenario.run());
    bake(scenario.run(), sink);
    all.merge(own);
  }
  return all;
}

void check_all_reached(const std::filesystem::path& graph) {
  const Scratch scratch;
  const Finished done = run_posebake(scratch.folder(), {"explore", graph.string(), "-o", "found"});
  INFO(contents(graph) << done.out << done.err);
  REQUIRE(done.status <= 1);
  CHECK(coverage_of(graph, scratch / "found").missing().empty());
}

const std::string all_inputs =
    "inputs: {x: float, y: float, n: int, go: bool, on: bool, hit: trigger, tap: trigger, v: vector, r: rotator}\n";

std::string two_states(const std::string& there, const std::string& back = "false") {
  return fmt::format(R"(
output:
  type: state_machine
  states:
    a: {{pose: idle, transitions: [{{to: b, when: '{}'}}]}}
    b: {{pose: walk, transitions: [{{to: a, when: '{}'}}]}}
)",
                     there, back);
}

}  // namespace

TEST_CASE("explore reaches every part of the examples", "[slow]") {
  for (const char* name : {"aim", "locomotion", "remote", "sections", "sentry", "shooter", "strafe", "stun"})
    check_all_reached(source_path(fmt::format("examples/{}.yaml", name)));
}

TEST_CASE("explore gets past exit times, locked fades, travels, and into poses that are samples or montages",
          "[slow]") {
  check_all_reached(source_path("tests/determinism/clocks.yaml"));
  const MannequinProject project(R"(
inputs: {press: {type: trigger, waits: true}, go: bool, hit: trigger, goal: {type: request, options: [apart]}}
nodes:
  inner:
    type: state_machine
    states: {x: {pose: idle, transitions: [{to: y, when: go and state_time > 0.5}]}, y: walk}
output:
  type: state_machine
  travel: goal
  states:
    a: {pose: walk, transitions: [{to: b, when: press, exit_time: 0.3}, {to: c, exit_time: 7.5}]}
    b: {pose: melee, transitions: [{to: d, when: press, exit_time: 0.6, duration: 2, interruptible: false}, {to: a, exit_time: 1}]}
    c: {pose: {type: slot, source: idle, montages: {m: {pose: inner, play: hit, loop: true}}}}
    d: {pose: run, transitions: [{to: a, when: hit}]}
    apart: fall
)");
  check_all_reached(project / "graph.yaml");
}

TEST_CASE("explore reaches every part of a real workload", "[shared][slow]") {
  if (have_shared()) check_all_reached(shared_path("workloads/shooter.yaml"));
}

TEST_CASE("explore steers by a rule's own thresholds", "[slow]") {
  const std::string rule = GENERATE(
      "go and x > 7.25 and x < 7.26", "x * 4 + 1 == 12 and n == 37", "x > y + 100 and y > 250 and not go",
      "size2d(v) > 3 and size2d(v) < 3.1 and abs(direction(v, r) - 120) < 2", "r.yaw < -179.5 and r.pitch > 88",
      "interp_to(x, 1) > 40 and interp_to(x, 1) < 41 and time > 1 and hit", "time > 1 and x - interp_to(x, 5) > 2",
      "replicate(x, 2, 0.5) > 3 and x < 0", "hit and tap and state_time > 12 and state_time < 12.1",
      "time_remaining < 0.05 and hit", "fast and not slow", "if(go and on, floor(x / 10), 0) == 4", "1 / x < -50");
  const MannequinProject project(all_inputs + "variables: {double: 2 * x, fast: double > 9 and on, slow: double < 20}" +
                                 two_states(rule, "state_time > 1 and n < -2"));
  check_all_reached(project / "graph.yaml");
}

TEST_CASE("explore goes through conduits, nested machines, switches, sections and events", "[slow]") {
  const MannequinProject project(all_inputs + R"(
nodes:
  inner:
    type: state_machine
    any: [{to: gate, when: hit}]
    conduits:
      gate: {when: not on, transitions: [{to: r, when: x > 50}, {to: deeper, when: x > 20}]}
      deeper: {transitions: [{to: q, when: n == 3}, {to: p}]}
    states:
      p: {pose: idle, transitions: [{to: q, when: 'fired("montage_end", "loading") and y > 2'}]}
      q: {pose: {type: clip, clip: land, rate: y}, transitions: [{to: r, when: time_remaining < 0.1}]}
      r: {pose: run, transitions: [{to: p, when: 'weight_of("loading") > 0.9 and x < -1'}]}
  outer:
    type: state_machine
    states:
      off: {pose: fall, transitions: [{to: up, when: go and v.y > 2, bidirectional: true}]}
      up: {pose: inner}
output:
  type: slot
  source: {type: switch, index: 'if(r.yaw > 30, 2, if(on, 1, 0))', poses: [rest, walk, outer]}
  montages:
    loading:
      clip: reload
      play: tap
      sections:
        open: {start: 0}
        load: {start: 0.5, loop: true, jumps: [{to: close, when: n > 7 and state_time > 0.2}]}
        close: {start: 1.2}
)");
  check_all_reached(project / "graph.yaml");
}

TEST_CASE("explore covers random machines whose transitions can all be taken", "[slow]") {
  std::mt19937 random(GENERATE(1, 2, 3, 4));
  const std::vector<std::string> extras{"go",
                                        "not on",
                                        "hit",
                                        "state_time > 0.7",
                                        "length(v) > 6",
                                        "r.roll < -40",
                                        "interp_to(y, 4) > 3",
                                        "time_remaining < 0.2"};
  constexpr size_t states = 12;
  std::string graph = all_inputs + "output:\n  type: state_machine\n  states:\n";
  for (size_t state = 0; state < states; ++state) {
    graph += fmt::format("    s{}:\n      pose: walk\n      transitions:\n", state);
    // Each has a window of x to itself, so none is shadowed.
    for (size_t exit = 0; exit < 3; ++exit) {
      const size_t to = exit == 2 ? (state + 1) % states : random() % states, low = 100 * exit + random() % 90;
      graph += fmt::format("        - {{to: s{}, when: 'x > {} and x < {}.5 and {}'}}\n", to, low, low,
                           extras[random() % extras.size()]);
    }
  }
  check_all_reached(MannequinProject(graph) / "graph.yaml");
}

TEST_CASE("explore writes only the keys that matter, and the same files for the same seed") {
  const MannequinProject project(all_inputs + two_states("n == 5 and (hit or x > 1e300)", "n == 6 and state_time > 1"));
  REQUIRE(project.run({"explore", "graph.yaml", "-o", "one", "--seed", "9"}).status == 0);
  REQUIRE(project.run({"explore", "graph.yaml", "-o", "two", "--seed", "9", "--threads", "1"}).status == 0);
  const Files files = timelines_in(project / "one");
  CHECK(files == timelines_in(project / "two"));
  REQUIRE(files.size() == 1);
  for (const char* unused : {"  x:", "  y:", "  go:", "  v:", "  tap:"}) CHECK(!says(files.begin()->second, unused));
}

TEST_CASE("explore says what it could not reach") {
  const MannequinProject project(all_inputs + two_states("x > 2 and x < 1"));
  const Finished done = project.run({"explore", "graph.yaml", "-o", "found"});
  CHECK(done.status == 1);
  CHECK(says(done.out, "1/2 states, 0/2 transitions"));
  CHECK(says(done.out, "\"output: a -> b\" was not reached"));
}

TEST_CASE("explore finds thrash, pops and values that are not finite") {
  const MannequinProject project(all_inputs + R"(
variables: {ratio: 'if(go, 1 / (y - 2.5), 0)', safe: 'if(x != 0, 1 / x, 0)'}
nodes:
  flicker:
    type: state_machine
    states:
      a: {pose: idle, transitions: [{to: b, when: x > 3}]}
      b: {pose: walk, transitions: [{to: a, when: x < 3.01}]}
output: {type: switch, poses: [flicker, fall], index: on, duration: 0}
)");
  CHECK(project.run({"explore", "graph.yaml", "-o", "found"}).status == 1);
  const Files files = timelines_in(project / "found");
  CHECK(says(project.run({"check", "graph.yaml", "found/thrash-flicker.yaml"}).out, "[thrash]"));
  CHECK(says(project.run({"check", "graph.yaml", "found/pop-output.yaml"}).out, "[pop]"));
  CHECK(says(project.run({"bake", "graph.yaml", "found/nan.yaml", "--hash"}).err, "`1 / (y - 2.5)` is not a finite"));
  CHECK(says(files.at("nan.yaml"), "  y: 2.5\n  go: true\n"));
  CHECK(!files.contains("nan-2.yaml"));
  CHECK(project.run({"verify", "found/manifest.yaml", "--update"}).status == 0);
  CHECK(project.run({"verify", "found/manifest.yaml"}).status == 0);
}

TEST_CASE("explore heeds a silence on the node that a machine is written in") {
  const bool silenced = GENERATE(false, true);
  const MannequinProject project(all_inputs + "output:\n  silence: [pop" + (silenced ? ", thrash" : "") + R"(]
  type: lerp
  value: 0
  poses:
    - type: state_machine
      states:
        a: {pose: idle, transitions: [{to: b, when: x > 3}]}
        b: {pose: walk, transitions: [{to: a, when: x < 3.01}]}
)");
  const Finished done = project.run({"explore", "graph.yaml", "-o", "found"});
  REQUIRE(done.status != 2);
  CHECK(says(done.out, "[thrash]") != silenced);
}

TEST_CASE("explore finds each node's pop, and does not blame a node for a number that jumps") {
  const MannequinProject project(all_inputs + R"(
nodes:
  mixed: {type: lerp, poses: [idle, fall], value: x}
  again: {type: clip, clip: melee, restart: hit}
  chosen: {type: switch, poses: [mixed, again], index: on}
  cut: {type: slot, source: chosen, montages: {down: {clip: fall, play: tap, blend_in: 0}}}
output: cut
)");
  CHECK(project.run({"explore", "graph.yaml", "-o", "found"}).status == 1);
  const Files files = timelines_in(project / "found");
  CHECK(files.contains("pop-cut.yaml"));
  CHECK(files.contains("pop-again.yaml"));
  CHECK(!files.contains("pop-mixed.yaml"));
  CHECK(!files.contains("pop-chosen.yaml"));
}

TEST_CASE("explore gets past default inputs that are not finite") {
  const MannequinProject project(all_inputs + R"(
variables: {k: 1 / x}
output: {type: lerp, poses: [idle, walk], value: k / y}
)");
  const Finished done = project.run({"explore", "graph.yaml", "-o", "found"});
  for (const char* part : {"`1 / x` is not", "`k / y` is not", "2/2 choices"}) CHECK(says(done.out, part));
}

TEST_CASE("explore keeps to held inputs and rates, and replaces only its own files") {
  const MannequinProject project(all_inputs + two_states("go or x > 4", "n > 1 and state_time > 1"));
  const std::vector<std::string> command{"explore", "graph.yaml", "-o",          "found",
                                         "--set",   "go=false",   "--tick-rate", "50"};
  REQUIRE(project.run(command).status == 0);
  const auto [kept, text] = *timelines_in(project / "found").begin();
  CHECK(says(text, "tick_rate: 50"));
  CHECK(!says(text, "go:"));
  CHECK(coverage_of(project / "graph.yaml", project / "found").complete());
  project.write("found/stale.yaml", text);
  project.write("found/mine.yaml", "duration: 1");
  REQUIRE(project.run(command).status == 0);
  CHECK(!std::filesystem::exists(project / "found/stale.yaml"));
  CHECK(std::filesystem::exists(project / "found/mine.yaml"));
  const std::string unmarked = text.substr(text.find('\n') + 1);
  project.write("found/" + kept, unmarked);
  for (int again = 0; again < 2; ++again) REQUIRE(project.run(command).status == 0);
  CHECK(contents(project / "found" / kept) == unmarked);
  CHECK(says(contents(project / "found/manifest.yaml"), kept));
  CHECK(!says(contents(project / "found/manifest.yaml"), "mine"));
  project.write("found/manifest.yaml", "jobs: []");
  CHECK(project.run(command).status == 2);
  CHECK(contents(project / "found/manifest.yaml") == "jobs: []");
}

}  // namespace posebake::test
