#pragma once

#include "pipeline/results.h"

namespace posebake {

struct CauseGroup {
  std::string cause;  // those that explain the same jobs equally well are joined with "or"
  std::vector<const JobResult*> jobs;
};

// Each failed job that has causes goes to the one that the most jobs share. The largest group comes first.
std::vector<CauseGroup> group_by_cause(const Results& results);

}  // namespace posebake
