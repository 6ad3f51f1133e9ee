#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "commands/report/table.h"
#include "support/files.h"
#include "support/program.h"

namespace posebake {
namespace {

using Catch::Contains;
using test::run_posebake;

std::string example_file(const std::string& name) { return test::source_path("examples/" + name).string(); }

std::string awkward_graph() { return test::source_path("tests/web/awkward.yaml").string(); }

bool has_report_page() {
  constexpr bool built = POSEBAKE_HAS_REPORT_PAGE;
  if (!built) test::skip("this build has no report page");
  return built;
}

TEST_CASE("a series gives back what was added") {
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const int64_t reach = page::Series::largest >> (trial % 49);
    std::vector<int64_t> values;
    page::Series series;
    for (uint64_t count = random() % 60; count > 0; --count) {
      const auto fresh = static_cast<int64_t>(random() % (2 * reach + 1)) - reach;
      values.push_back(!values.empty() && random() % 3 > 0 ? values.back() : fresh);
      series.add(values.back());
    }
    REQUIRE(series.values() == values);
  }
}

TEST_CASE("a straight line takes a few bytes however long it is") {
  page::Series series;
  for (int64_t i = 0; i < 130; ++i) series.add(5 - 3 * i);
  // Misses of 5 and -3, then 128 of 0.
  CHECK(series.bytes() == "\x0b\x06\x01\x80\x01");
}

TEST_CASE("a table past its budget keeps every nth row, and every spike of a peak column") {
  constexpr size_t budget = 4000;
  constexpr int rows = 20'000;
  page::Table table(budget);
  const int plain = table.add({.step = 0.5}), spiky = table.add({.step = 1, .peak = true});
  std::mt19937 random(3);
  std::vector<int64_t> noise(rows);
  for (int64_t& value : noise) {
    value = static_cast<int64_t>(random() % 100'000) - 50'000;
    table.set(plain, static_cast<double>(value) / 2);
    table.set(spiky, static_cast<double>(value));
    table.end_row();
  }
  const int64_t stride = table.stride();
  std::vector<int64_t> kept, peaks;
  for (int64_t row = 0; row < rows; row += stride) {
    kept.push_back(noise[row]);
    peaks.push_back(*std::max_element(noise.begin() + std::max<int64_t>(row - stride + 1, 0), noise.begin() + row + 1));
  }
  CHECK(stride > 1);
  CHECK(table.series(plain).values() == kept);
  CHECK(table.series(spiky).values() == peaks);
  CHECK(table.series(plain).byte_count() + table.series(spiky).byte_count() < 2 * budget);
}

TEST_CASE("a page has the same bytes from any folder and on any number of threads") {
  if (!has_report_page()) return;
  const test::Scratch scratch;
  const auto far =
      run_posebake(scratch.folder(), {"report", example_file("shooter.yaml"), example_file("shooter.timeline.yaml"),
                                      "-o", "a.html", "--threads", "3"});
  const auto near =
      run_posebake(test::source_path("examples"), {"report", "shooter.yaml", "shooter.timeline.yaml", "-o", "-",
                                                   "--format", "html", "--threads", "1", "--simd", "scalar"});
  REQUIRE(far.status == 0);
  CHECK((test::contents(scratch / "a.html") == near.out));
  CHECK(near.out.find("three.js authors") != std::string::npos);
  CHECK(near.out.find("Permission is hereby granted") != std::string::npos);
}

TEST_CASE("a build without the page says how to get it, and leaves no file") {
  const test::Scratch scratch;
  const auto run =
      run_posebake(scratch.folder(), {"report", example_file("aim.yaml"), "--duration", "1", "-o", "a.html"});
  CHECK(std::filesystem::exists(scratch / "a.html") == POSEBAKE_HAS_REPORT_PAGE);
  CHECK(run.status == (POSEBAKE_HAS_REPORT_PAGE ? 0 : 2));
  CHECK((run.err.find("-DPOSEBAKE_REPORT_PAGE=ON") == std::string::npos) == POSEBAKE_HAS_REPORT_PAGE);
}

TEST_CASE("report and diff refuse an unknown format, and an output that is an input") {
  const test::Scratch scratch;
  CHECK_THAT(run_posebake(scratch.folder(), {"report", awkward_graph(), "-o", "a.pdf"}).err, Contains("mmd"));
  const std::string graph = "include: [\"" + example_file("aim.yaml") + "\"]\n";
  scratch.write("graph.yaml", graph);
  CHECK(run_posebake(scratch.folder(), {"report", "graph.yaml", "-o", "graph.yaml", "--format", "dot"}).status == 2);
  CHECK(test::contents(scratch / "graph.yaml") == graph);
  REQUIRE(run_posebake(scratch.folder(), {"bake", "graph.yaml", "--duration", "1", "-o", "a.glb"}).status == 0);
  CHECK_THAT(run_posebake(scratch.folder(), {"diff", "a.glb", "a.glb", "--html", "a.glb"}).err,
             Contains("would replace"));
  CHECK(run_posebake(scratch.folder(), {"diff", "a.glb", "a.glb", "--html", "-"}).status == 2);
}

TEST_CASE("Mermaid gets users' marks as character codes") {
  const test::Scratch scratch;
  const auto run = run_posebake(scratch.folder(), {"report", awkward_graph(), "-o", "-", "--format", "mmd"});
  CHECK_THAT(run.out, Catch::StartsWith("flowchart LR\n"));
  CHECK_THAT(run.out, Contains(R"(("#60;/script#62;#60;b#62;"))"));
  CHECK_THAT(run.out, Contains(R"(("#34;a#34; #38;amp#59; #92;N é#92;"))"));
  CHECK_THAT(run.out, Contains(R"(-->|"speed #62; 1<br>0.5 s"|)"));
}

TEST_CASE("a diagram that Mermaid would refuse gets a warning") {
  const test::Scratch scratch;
  const int poses = GENERATE(400, 501);
  std::string graph = "include: [\"" + example_file("mannequin.yaml") + "\"]\ninputs: {which: int}\n";
  graph += "output: {type: switch, index: which, poses: [idle";
  for (int i = 1; i < poses; ++i) graph += ", idle";
  scratch.write("graph.yaml", graph + "]}\n");
  const auto run = run_posebake(scratch.folder(), {"report", "graph.yaml", "-o", "a.mmd"});
  CHECK(run.status == 0);
  CHECK((run.err.find("[diagram-too-large]") != std::string::npos) == (poses > 500));
}

TEST_CASE("Graphviz draws users' names as they were written") {
  const test::Scratch scratch;
  REQUIRE(run_posebake(scratch.folder(), {"report", awkward_graph(), "-o", "a.dot"}).status == 0);
  if (test::run_command(scratch.folder(), {"sh", "-c", "command -v dot"}).status != 0) {
    test::skip("Graphviz's dot is not on PATH");
    return;
  }
  const auto drawn = test::run_command(scratch.folder(), {"dot", "-Tsvg", "a.dot"});
  CHECK(drawn.err.empty());
  for (const char* text :
       {"&lt;/script&gt;&lt;b&gt;", R"(&quot;a&quot; &amp;amp; \N é\)", "speed &gt; 1", "gate", "any"}) {
    CHECK_THAT(drawn.out, Contains('>' + std::string(text) + "</text>"));
  }
}

TEST_CASE("ten minutes of a real character at 60 fps fit in 25 MB with every frame", "[shared][slow]") {
  if (!has_report_page() || !test::have_shared()) return;
  const test::Scratch scratch;
  std::string keys = "time,velocity.z,control.pitch,in_air,fire,reload_pressed\n";
  std::mt19937 random(11);
  for (int second = 0; second <= 600; ++second) {
    keys += std::to_string(second);
    for (const unsigned most : {7U, 80U}) keys += ',' + std::to_string(random() % most);
    for (const unsigned odds : {9U, 2U, 12U}) keys += random() % odds == 0 ? ",1" : ",0";
    keys += '\n';
  }
  scratch.write("long.csv", keys);
  const auto run = run_posebake(scratch.folder(), {"report", test::shared_path("workloads/shooter.yaml").string(),
                                                   "long.csv", "--fps", "60", "-o", "a.html"});
  REQUIRE(run.status == 0);
  CHECK_THAT(run.err, !Contains("downsampled"));
  CHECK(std::filesystem::file_size(scratch / "a.html") < 25'000'000);
}

}  // namespace
}  // namespace posebake
