// Times the parts of one run on one thread, and prints nanoseconds a frame as a line of JSON for each round.
//
//   bench_passes GRAPH TIMELINE SIMD ROUNDS [SECONDS]
#include <fmt/core.h>

#include <chrono>
#include <cstdio>

#include "bake/digest.h"
#include "project/scenario.h"
#include "run/sequencer.h"
#include "text/yaml.h"

using namespace posebake;

namespace {

template <class Work>
double nanoseconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// In blocks, as a bake runs them, with a clock around each pass.
void time_round(const Run& run, double import) {
  std::vector<Frame> frames(64);
  Sequencer sequencer(run, true, false);
  PosePass pass(run.graph.rig, *run.kernels, run.graph.active_groups);
  pass.measures = false;
  std::vector<Rows> poses(8, run.graph.rig.rest);
  std::vector<PosePass::Job> jobs;
  double control = 0, posing = 0;
  for (int64_t left = run.schedule.frames(); left > 0; left -= static_cast<int64_t>(frames.size())) {
    frames.resize(std::min<size_t>(frames.size(), left));
    control += nanoseconds_of([&] {
      for (Frame& frame : frames) sequencer.next(frame, true);
    });
    posing += nanoseconds_of([&] {
      for (const Frame& frame : frames) {
        jobs.push_back({&frame.recipe, poses[jobs.size()].data()});
        if (jobs.size() < poses.size() && &frame != &frames.back()) continue;
        pass.evaluate(jobs);
        jobs.clear();
      }
    });
  }
  DigestSink digest;
  const double whole = nanoseconds_of([&] { bake(run, digest); });
  const auto count = static_cast<double>(run.schedule.frames());
  fmt::print(
      R"({{"simd": "{}", "import_ms": {:.2f}, "control": {:.1f}, "pose": {:.1f}, "whole": {:.1f}, "hash": "{}"}})"
      "\n",
      run.kernels->name, import / 1e6, control / count, posing / count, whole / count, digest_text(digest.digest()));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 5) throw Error({}, "usage: bench_passes GRAPH TIMELINE SIMD ROUNDS [SECONDS]");
    Importing importing;
    std::shared_ptr<const LoadedGraph> loaded;
    const double import =
        nanoseconds_of([&] { loaded = std::make_shared<LoadedGraph>(load_graph(argv[1], importing)); });
    const Scenario scenario(loaded,
                            {.timeline = argv[2], .duration = argc > 5 ? parse_argument("SECONDS", argv[5]) : Value()});
    Run run = scenario.run();
    run.kernels = &find_kernels(argv[3]);
    run.parallel = false;
    for (int round = parse_argument("ROUNDS", argv[4]).integer(1, 1000); round > 0; --round) time_round(run, import);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
