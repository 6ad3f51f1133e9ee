#pragma once

#include "commands/diff/compare.h"
#include "run/run.h"

namespace posebake {

// Where a run's poses are not its golden's.
struct PoseDifference {
  std::vector<FrameSpan> ranges;
  FrameSpan start;  // the first of those frames, or as closely as it is known
  int joint = -1;   // where it starts, in the run's skeleton, if that is known
};

struct Blame {
  std::string line;                 // what makes the pose where the difference starts
  std::vector<std::string> causes;  // those of its clips that are least played while the poses match
};

// Runs the graph's control pass again.
Blame blame_clips(const Run& run, const PoseDifference& difference);

}  // namespace posebake
