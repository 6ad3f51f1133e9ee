#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "platform/location.h"

// Open files, for this folder's own use. posix/ and windows/ each have a file.cpp. Problems are given as std::errc
// wherever one fits, so that what follows from them is written once.
namespace posebake {

struct FileStatus {
  using Moment = std::pair<int64_t, int64_t>;  // seconds since 1970, and nanoseconds

  Location::Kind kind = Location::Kind::nothing;
  uint64_t size = 0;
  uint64_t volume = 0;
  uint64_t number = 0;  // the same for all of a file's hard links; 0 if the volume has no such numbers
  Moment written = {};
  Moment changed = {};  // by anything, and beyond the reach of a program that sets times

  // What `file_identity` gives.
  std::string identity() const;

  // Fills in the location's kind, size and inode.
  void describe(Location& location) const;
};

// Of what the path leads to.
FileStatus status_of(const std::filesystem::path& path, std::error_code& problem);
FileStatus status_of(const std::filesystem::path& path);
FileStatus status_of_descriptor(int descriptor);

class File {
 public:
  enum class Access {
    read,
    write,  // to a pipe or a device that is there
    create  // under a name that nothing has, not even a dangling link
  };

  static File open(const std::filesystem::path& path, Access access, std::error_code& problem);

  // A copy of one that the program was started with, such as 1 for standard output.
  static File inherited(int descriptor, std::error_code& problem);

  File() = default;
  explicit File(intptr_t handle) : handle_(handle) {}
  File(File&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~File();

  bool is_open() const { return handle_ != -1; }
  intptr_t handle() const { return handle_; }
  FileStatus status() const;

  // Returns 0 only at the end or after a problem.
  size_t read(char* into, size_t room, std::error_code& problem) const;
  std::error_code write(std::string_view bytes) const;

  // Brings out any fault of the writes so far. If `durable`, it waits until they are on the disk.
  std::error_code flush(bool durable) const;

 private:
  intptr_t handle_ = -1;
};

// To 1 or 2. Safe in a signal handler.
std::error_code write_to_descriptor(int descriptor, std::string_view bytes);

// These two stand for what only Windows refuses.
constexpr std::errc held_by_another_program = std::errc::text_file_busy;
constexpr std::errc marked_read_only = std::errc::operation_not_permitted;

// "cannot ACTION: CAUSE", at the path. A cause that has a remedy of its own does not get `remedy`.
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path, std::error_code problem,
                          std::string remedy);

}  // namespace posebake
