#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace posebake {

// In a program, this makes the file an input of the run, which nothing can then replace or remove. A missing file, a
// folder and a file over `most_bytes` are bad input; a file that cannot be read is a system fault.
std::string read_file(const std::filesystem::path& path, uint64_t most_bytes);

// Gives the next part of some bytes on each call, and nothing at their end.
using ByteSource = std::function<std::string()>;

// `read_file`, a part at a time.
ByteSource stream_file(const std::filesystem::path& path, uint64_t most_bytes);

// For a file that was looked for and is not there, such as a texture: the result depends on that too.
void note_missing_file(const std::filesystem::path& path);

// While one is alive, this thread reads that file as something that the run may replace, such as a golden.
class ReadingOutput {
 public:
  explicit ReadingOutput(std::filesystem::path path);
  ~ReadingOutput();
  ReadingOutput(const ReadingOutput&) = delete;
  ReadingOutput& operator=(const ReadingOutput&) = delete;

  static bool covers(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  const ReadingOutput* outer_;
};

// The rest only look at a file, and do not make it an input.

// Enough of the start of a regular file to tell its kind. Empty for anything else, and if it cannot be read.
std::string start_of_file(const std::filesystem::path& path);

// Gives all of a regular file to `take`, in parts. False if it cannot be read.
bool scan_file(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);

// Changes whenever the file is written or replaced, even if its time is set back. Empty if there is no such file.
std::string file_identity(const std::filesystem::path& path);

// Whether the file last changed on an earlier tick of the file system's clock than the other was written. If not, it
// could have changed again with no trace in its identity.
bool settled_before(const std::filesystem::path& path, const std::filesystem::path& other);

}  // namespace posebake
