#pragma once

#include "bake/bake.h"
#include "io/system.h"
#include "rig/model.h"

namespace posebake {

struct RunPage {
  std::string title;
  std::string subtitle;
  const Model* model = nullptr;
};

// Runs the graph and writes the page, which the caller commits. The character is shown in the world, whatever the run
// carries. Returns the page's notes on what it leaves out.
std::vector<std::string> write_run_page(Run run, const RunPage& what, OutputFile& out);

}  // namespace posebake
