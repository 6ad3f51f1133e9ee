#include "commands/explain/explain.h"

#include <fmt/core.h>

#include "graph/load/joints.h"
#include "running.h"

namespace posebake::cli {
namespace {

int run_explain(const Arguments& arguments) {
  const Value asked = arguments.value("--frame");
  const int frame = read_frame_number(asked);
  Scenario scenario = scenario_of(arguments, false);
  if (!has_length(arguments)) scenario.schedule.last_frame = frame;
  if (frame > scenario.schedule.last_frame) {
    asked.fail(fmt::format("frame {} is past the end of the run", frame),
               fmt::format("it has frames 0 to {}; --duration makes it longer", scenario.schedule.last_frame));
  }
  Run run = scenario.run();
  run.kernels = &kernels_of(arguments);
  std::optional<int> joint;
  if (arguments.has("--joint"))
    joint = find_joint(Value::scalar(arguments.text("--joint"), Place::of_file("--joint")), run.graph.rig.skeleton);
  print(explain_frame(run, frame, joint));
  return done;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "Say what a graph did on one frame, and why",
          {"posebake explain hero.yaml sprint.yaml --frame 120",
           "posebake explain hero.yaml sprint.yaml --frame 120 --joint Spine"},
          Options{{"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller",
                   Option::Count::required},
                  {"TIMELINE", nullptr, "its inputs over time, YAML or CSV"},
                  {"--frame", "N", "the frame, counting from 0", Option::Count::required},
                  {"--joint", "NAME", "also say which clips and layers made this joint's pose"}} +
              scenario_options(),
          on_asked_threads<run_explain>};
}

}  // namespace posebake::cli
