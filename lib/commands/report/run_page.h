#pragma once

#include "bake/bake.h"
#include "commands/report/page.h"

namespace posebake {

struct RunPage {
  std::string title;
  std::string subtitle;
  const Model* model = nullptr;
  Value assertions;             // beside the timeline's own
  Warnings load_warnings = {};  // to list among the findings
};

// Runs the graph and writes the page, which the caller commits. The character is shown in the world, whatever the run
// carries. What the page leaves out is added to `warnings`.
void write_run_page(const Run& run, const RunPage& what, OutputFile& out, Warnings& warnings);
page::PageData run_page_data(Run run, const RunPage& what, Warnings& warnings);

}  // namespace posebake
