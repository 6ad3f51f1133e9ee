#include "platform/new_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/error.h"
#include "platform/descriptor.h"
#include "platform/output_file.h"
#include "platform/run_files.h"

namespace posebake {

void write_new_file(const std::filesystem::path& path, std::string_view bytes) {
  // Taking the name first, in one step, leaves no moment in which another program's file could be replaced.
  if (Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE)).get() < 0) {
    const int cause = errno;
    if (cause == EEXIST)
      throw Error(Place::of_file(path.string()), "this file is already there", "choose another name");
    throw Error(Place::of_file(path.string()), "cannot create it: " + errno_text(cause), {}, Fault::system);
  }
  try {
    RunFiles files;
    write_file(files, {path, "the new file", path.extension().string().erase(0, 1)}, bytes);
  } catch (const Error&) {
    unlink(path.c_str());
    throw;
  }
}

}  // namespace posebake
