#pragma once

#include "commands/explore/stage.h"

namespace posebake::exploring {

enum class FaultKind { thrash, pop, nan };

struct FoundFault {
  Diagnostic diagnostic;
  std::string subject;   // a node's name, or empty
  std::string identity;  // the same wherever this fault is seen
  int64_t tick;          // by which it has shown
};

// The faults of one kind in a run.
std::vector<FoundFault> faults_in(FaultKind kind, const Stage& stage, const Timeline& timeline, const Kernels& kernels);

}  // namespace posebake::exploring
