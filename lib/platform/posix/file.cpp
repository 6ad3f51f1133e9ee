#include "platform/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/posix/errors.h"

namespace posebake {
namespace {

FileStatus status_from(const struct stat& status) {
  using Kind = Location::Kind;
  return {.kind = S_ISREG(status.st_mode)                                ? Kind::file
                  : S_ISDIR(status.st_mode)                              ? Kind::folder
                  : S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ? Kind::pipe
                                                                         : Kind::device,
          .size = static_cast<uint64_t>(status.st_size),
          .volume = status.st_dev,
          .number = status.st_ino,
          .written = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
          .changed = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
}

}  // namespace

FileStatus status_of(const std::filesystem::path& path, std::error_code& problem) {
  struct stat status {};
  problem = errno_if(stat(path.c_str(), &status) != 0);
  return problem ? FileStatus() : status_from(status);
}

FileStatus status_of_descriptor(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? status_from(status) : FileStatus();
}

File File::open(const std::filesystem::path& path, Access access, std::error_code& problem) {
  const int flags = access == Access::read    ? O_RDONLY
                    : access == Access::write ? O_WRONLY
                                              : O_WRONLY | O_CREAT | O_EXCL;
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, DEFFILEMODE);
  problem = errno_if(descriptor < 0);
  return File(descriptor);
}

File File::inherited(int descriptor, std::error_code& problem) {
  // One that closes on exec was not given to us: the number has gone to one of our own files.
  if (descriptor > STDERR_FILENO && (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) != 0) {
    problem = std::make_error_code(std::errc::bad_file_descriptor);
    return {};
  }
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  problem = errno_if(copy < 0);
  return File(copy);
}

File::~File() {
  if (is_open()) close(static_cast<int>(handle_));
}

FileStatus File::status() const { return status_of_descriptor(static_cast<int>(handle_)); }

size_t File::read(char* into, size_t room, std::error_code& problem) const {
  ssize_t count = 0;
  do {
    count = ::read(static_cast<int>(handle_), into, room);
    problem = errno_if(count < 0);
  } while (problem == std::errc::interrupted);
  return problem ? 0 : count;
}

std::error_code File::write(std::string_view bytes) const {
  return write_to_descriptor(static_cast<int>(handle_), bytes);
}

std::error_code File::flush(bool durable) const {
  const int descriptor = static_cast<int>(handle_);
  if (durable && fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP) return errno_if(true);
  // Network file systems report a full disk on close. A copy is closed, so that a lock stays.
  return errno_if(close(dup(descriptor)) != 0);
}

std::error_code write_to_descriptor(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return errno_if(true);
    if (count > 0) bytes.remove_prefix(count);
  }
  return {};
}

}  // namespace posebake
