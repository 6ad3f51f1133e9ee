#pragma once

#include "base/fields.h"
#include "command.h"
#include "formats/scene/export.h"
#include "platform/run_files.h"

namespace posebake::cli {

// The owner of this run's files. It already knows those that the positional arguments name, and all that are read.
RunFiles& run_files();

// The file that an option names, added to the run's outputs. `format` is its usual extension.
Output add_output(const Arguments& arguments, const char* option, std::string format);

// The table of output options, in two parts.
Options part_options();  // those that shape the poses, such as --from and --in-place
Options file_options();  // the others, such as --take and --units

// Those that were given, as a job's keys.
Fields output_keys_of(const Arguments& arguments);

void print_export_report(const ExportReport& report);

// Whether the path is "-", /dev/stdout or the like.
bool is_standard_output(const std::string& path);

}  // namespace posebake::cli
