#pragma once

#include "bake/bake.h"
#include "project/graph_file.h"

namespace posebake {

// What a command line or a job says about a run. Each of these overrides the timeline; a null value says nothing.
struct ScenarioRequest {
  std::filesystem::path timeline;  // may be empty
  Value fps;
  Value tick_rate;
  Value duration;
  Value from;
  Value to;
  std::vector<Value::Entry> set;           // inputs, or parts of them, that are held; constants, as loaded
  const Timeline* already_read = nullptr;  // that file's timeline, for this graph, if the caller has it
  Value cycles = {};                       // in place of any duration
  Value root = {};
  Value in_place = {};  // these two are null unless true
  Value in_world = {};
  std::shared_ptr<const SourceFile> timeline_text = {};  // if the caller has read that file
};

// A graph with a timeline for it: all that a run needs.
struct Scenario {
  Scenario(std::shared_ptr<const LoadedGraph> of, const ScenarioRequest& request);

  // Valid while this scenario is.
  Run run() const {
    return {
        .graph = *loaded->graph, .timeline = timeline, .schedule = schedule, .carry = carry, .root_joint = root_joint};
  }

  std::shared_ptr<const LoadedGraph> loaded;
  Timeline timeline;
  Schedule schedule;
  Carry carry = Carry::root_motion;
  int root_joint = -1;
  Paths files;        // the graph's, the timeline and its log
  Warnings warnings;  // about the timeline and the request; the graph has its own
};

}  // namespace posebake
