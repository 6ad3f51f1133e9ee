#pragma once

#include "diagnose/check/collector.h"

// Every check. Each has a file of its own.
namespace posebake {

void check_usage(const Graph& graph, Collector& out);

}  // namespace posebake
