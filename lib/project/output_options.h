#pragma once

#include "base/fields.h"
#include "formats/bake_file.h"
#include "platform/depfile.h"
#include "project/scenario.h"

// What shapes a written file. Each row of one table is an option of `bake`, an option of `batch` and a key of a job.
namespace posebake {

struct OutputOption {
  enum class Shapes {
    poses,  // so a trace and a golden have it too
    take,
    file  // all the takes of one file must agree on it
  };

  const char* flag;
  const char* value;  // as the help shows it; nullptr if the flag takes none
  Key key;
  Shapes shapes;
};

std::span<const OutputOption> output_options();
extern const Keys output_keys;

// Below, `keys` has those keys: a job's, or the command line's, each at the place of its flag.
inline bool is_from_command_line(const Value& value) { return value.place().line == 0; }

// The options that shape the poses. The request has its duration already.
void read_pose_options(const Fields& keys, ScenarioRequest& request);

// The others.
struct OutputSettings {
  // Throws an Error for an option that this format lacks.
  OutputSettings(const Fields& keys, Format its_format);

  Run applied_to(Run run) const;

  // With the notes of its skeleton's file.
  ExportOptions writing_for(const Scenario& scenario) const;

  Format format;
  ExportOptions writing;
  bool with_mesh;
  bool in_model_space = false;
  std::string take;  // empty if none is asked for
  DepfileStyle depfile_style = DepfileStyle::make;
};

}  // namespace posebake
