#include "platform/output_file.h"

#include <cerrno>
#include <optional>
#include <tuple>

#include "base/text.h"
#include "platform/file.h"
#include "platform/file_system.h"
#include "platform/run_files.h"
#include "platform/temporary_file.h"

namespace posebake {
namespace {

constexpr size_t output_buffer_bytes = 1 << 16;

bool is_lack_of_space(std::error_code problem) {
#ifdef EDQUOT
  if (problem.value() == EDQUOT) return true;
#endif
  return problem == std::errc::no_space_on_device || problem == std::errc::file_too_large;
}

void must(std::string_view action, const std::filesystem::path& path, std::error_code problem) {
  if (!problem) return;
  fail_to(action, path, problem,
          is_lack_of_space(problem)                   ? "free some space, or write to another disk"
          : problem == std::errc::bad_file_descriptor ? "open that descriptor for writing, as with 3>FILE"
          : problem == std::errc::not_a_directory     ? "a file is in the folder's way; write elsewhere"
          : problem == std::errc::broken_pipe         ? "the program that was reading it has ended"
                                                      : "check that its folder can be written to");
}

}  // namespace

struct OutputFile::Destination {
  RunFiles& files;
  Location location;
  File direct = {};
  std::optional<TemporaryFile> temporary = {};
  bool finished = false;

  const File& file() const { return temporary ? temporary->file() : direct; }
};

OutputFile::OutputFile(RunFiles& files, Output output) : output_(std::move(output)) { open(files); }

OutputFile::OutputFile(const std::filesystem::path& path)
    : output_{.path = path, .format = lower_case(path.extension().string()).erase(0, 1)} {
  RunFiles* files = RunFiles::of_program();
  if (files == nullptr) files = (own_files_ = std::make_unique<RunFiles>()).get();
  open(*files);
}

OutputFile::OutputFile(std::filesystem::path path, std::function<void(std::string_view)> receiver)
    : output_{std::move(path)}, receiver_(std::move(receiver)) {}

OutputFile::~OutputFile() = default;

void OutputFile::open(RunFiles& files) {
  namespace fs = std::filesystem;
  destination_ = std::unique_ptr<Destination>(new Destination{files, files.open(output_)});
  const Location& location = destination_->location;
  std::error_code problem;
  if (location.descriptor >= 0 || location.kind == Location::Kind::pipe || location.kind == Location::Kind::device) {
    destination_->direct = location.descriptor >= 0 ? File::inherited(location.descriptor, problem)
                                                    : File::open(location.real, File::Access::write, problem);
    return must("write", path(), problem);
  }
  const fs::path folder = fs::path(location.real).parent_path();
  for (fs::path made = folder; output_.durable && !path_exists(made) && made.has_relative_path();)
    files.sync_at_end(made = made.parent_path());
  must("make its folder", path(), make_folders(folder));
  // So that a spelling such as new/../out.glb leads to the file too.
  if (path().has_parent_path()) std::ignore = make_folders(path().parent_path());
  files.tidy(folder);
  destination_->temporary.emplace(folder, problem);
  must("create", path(), problem);
}

void OutputFile::write(std::string_view bytes) {
  if (receiver_) return receiver_(bytes);
  destination_->finished = false;
  if (buffer_.size() + bytes.size() > output_buffer_bytes) {
    must("write", path(), destination_->file().write(buffer_));
    buffer_.clear();
  }
  if (bytes.size() >= output_buffer_bytes) return must("write", path(), destination_->file().write(bytes));
  buffer_ += bytes;
}

void OutputFile::finish() {
  if (receiver_ || destination_->finished) return;
  must("write", path(), destination_->file().write(buffer_));
  buffer_.clear();
  must("write", path(), destination_->file().flush(destination_->temporary && output_.durable));
  destination_->finished = true;
}

void OutputFile::commit() {
  if (receiver_) return;
  finish();
  auto& [files, location, direct, temporary, finished] = *destination_;
  if (temporary) {
    files.refuse_input(output_, location);  // it may have been read since it was opened
    must("replace", path(), temporary->replace(location.real));
    if (output_.durable) files.sync_at_end(std::filesystem::path(location.real).parent_path());
  }
  identity_ = destination_->file().status().identity();
  temporary.reset();
  direct = {};
}

void write_file(RunFiles& files, const Output& output, std::string_view bytes) {
  OutputFile file(files, output);
  file.write(bytes);
  file.commit();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void write_standard_output(std::string_view bytes) { must("write", "-", write_to_descriptor(1, bytes)); }

}  // namespace posebake
