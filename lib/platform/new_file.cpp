#include "platform/new_file.h"

#include "base/error.h"
#include "platform/file.h"
#include "platform/file_system.h"
#include "platform/output_file.h"
#include "platform/run_files.h"

namespace posebake {

void write_new_file(const std::filesystem::path& path, std::string_view bytes) {
  const Output output{path, "the new file", path.extension().string().erase(0, 1)};
  refuse_unfit_name(path, output.role);
  // Taking the name first, in one step, leaves no moment in which another program's file could be replaced.
  std::error_code problem;
  File::open(path, File::Access::create, problem);
  if (problem == std::errc::file_exists)
    throw Error(Place::of_file(path.string()), "this file is already there", "choose another name");
  if (problem) fail_to("create it", path, problem, {});
  try {
    RunFiles files;
    write_file(files, output, bytes);
  } catch (const Error&) {
    remove_file(path, problem);
    throw;
  }
}

}  // namespace posebake
