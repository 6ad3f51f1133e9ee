#include "platform/input_file.h"

#include <fmt/core.h>

#include <memory>

#include "base/error.h"
#include "platform/file.h"
#include "platform/file_system.h"
#include "platform/run_files.h"

namespace posebake {
namespace {

constexpr size_t read_block_bytes = 1 << 16;

thread_local const ReadingOutput* innermost_reading = nullptr;

[[noreturn]] void fail_to_read(const std::filesystem::path& path, std::error_code problem) {
  const Place place = Place::of_file(path.string());
  if (problem == std::errc::is_a_directory) throw Error(place, "this is a folder", "name a file in it");
  if (problem == std::errc::no_such_file_or_directory || problem == std::errc::not_a_directory ||
      problem == std::errc::filename_too_long || problem == std::errc::too_many_symbolic_link_levels) {
    throw Error(place, "no such file", "check the path and its letter case");
  }
  fail_to("read", path, problem, "check the file's permissions and its disk");
}

// To open a pipe would wait for its writer, and to read it would use it up.
File open_if_regular(const std::filesystem::path& path) {
  std::error_code unreadable;
  return is_regular(path) ? File::open(path, File::Access::read, unreadable) : File();
}

class OpenInput {
 public:
  OpenInput(std::filesystem::path path, uint64_t most_bytes) : path_(std::move(path)), most_bytes_(most_bytes) {
    std::error_code problem;
    file_ = File::open(path_, File::Access::read, problem);
    if (problem) fail_to_read(path_, problem);
    if (RunFiles* files = RunFiles::of_program(); files != nullptr && !ReadingOutput::covers(path_))
      files->add_input(path_);
    stated_size_ = file_.status().size;
    check_size(stated_size_);
  }

  size_t stated_size() const { return stated_size_; }

  // Returns 0 only at the end.
  size_t read_some(char* into, size_t room) {
    std::error_code problem;
    const size_t count = file_.read(into, room, problem);
    if (problem) fail_to_read(path_, problem);
    check_size(bytes_read_ += count);
    return count;
  }

 private:
  void check_size(uint64_t size) const {
    if (size <= most_bytes_) return;
    throw Error(Place::of_file(path_.string()),
                fmt::format("the file is over the size limit of {} MB", most_bytes_ >> 20),
                "split it into smaller files");
  }

  std::filesystem::path path_;
  uint64_t most_bytes_;
  File file_;
  uint64_t stated_size_ = 0;
  uint64_t bytes_read_ = 0;
};

}  // namespace

std::string read_file(const std::filesystem::path& path, uint64_t most_bytes) {
  OpenInput file(path, most_bytes);
  // One byte more than the size, so that a single read both fills the string and leaves room to see the end.
  std::string bytes(file.stated_size() + 1, '\0');
  size_t filled = 0;
  while (const size_t count = file.read_some(bytes.data() + filled, bytes.size() - filled)) {
    filled += count;
    if (filled == bytes.size()) bytes.resize(filled + filled / 2 + read_block_bytes);
  }
  bytes.resize(filled);
  return bytes;
}

ByteSource stream_file(const std::filesystem::path& path, uint64_t most_bytes) {
  return [file = std::make_shared<OpenInput>(path, most_bytes)] {
    std::string bytes(read_block_bytes, '\0');
    bytes.resize(file->read_some(bytes.data(), bytes.size()));
    return bytes;
  };
}

void note_missing_file(const std::filesystem::path& path) {
  if (RunFiles* files = RunFiles::of_program()) files->add_missing_input(path);
}

ReadingOutput::ReadingOutput(std::filesystem::path path) : path_(std::move(path)), outer_(innermost_reading) {
  innermost_reading = this;
}

ReadingOutput::~ReadingOutput() { innermost_reading = outer_; }

bool ReadingOutput::covers(const std::filesystem::path& path) {
  return innermost_reading != nullptr && innermost_reading->path_ == path;
}

std::string start_of_file(const std::filesystem::path& path) {
  const File file = open_if_regular(path);
  std::string bytes(4096, '\0');
  std::error_code unreadable;
  bytes.resize(file.is_open() ? file.read(bytes.data(), bytes.size(), unreadable) : 0);
  return bytes;
}

bool scan_file(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
  const File file = open_if_regular(path);
  if (!file.is_open()) return false;
  std::string block(read_block_bytes, '\0');
  std::error_code problem;
  while (const size_t count = file.read(block.data(), block.size(), problem)) take({block.data(), count});
  return !problem;
}

std::string file_identity(const std::filesystem::path& path) { return status_of(path).identity(); }

bool settled_before(const std::filesystem::path& path, const std::filesystem::path& other) {
  const FileStatus first = status_of(path), second = status_of(other);
  return first.kind != Location::Kind::nothing && second.kind != Location::Kind::nothing &&
         first.changed < second.written;
}

}  // namespace posebake
