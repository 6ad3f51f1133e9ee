#pragma once

#include "pipeline/runner.h"
#include "running.h"

// What `batch`, `verify` and `merge` share.
namespace posebake::cli {

Options results_options();   // --junit, --markdown and --results
Options manifest_options();  // MANIFEST, --only, --shard, those above, and how files are found and run

// To standard output, unless one of those files goes there.
void print_for_people(const Arguments& arguments, const std::string& text);

// Runs MANIFEST's jobs, prints each as it ends, and finishes as below.
int run_manifest(const Arguments& arguments, const std::function<Results(const Manifest&, const RunnerOptions&)>& run);

// Prints the summary, writes the files that were asked for, and gives the exit status.
int finish_with(const Results& results, const Arguments& arguments);

}  // namespace posebake::cli
