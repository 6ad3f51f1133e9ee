#include "platform/location.h"

#include "platform/file.h"

namespace posebake {

Location Location::of_output(const std::filesystem::path& path) {
  if (path != "-") return of(path);
  Location location{.descriptor = 1};
  status_of_descriptor(location.descriptor).describe(location);
  return location;
}

}  // namespace posebake
