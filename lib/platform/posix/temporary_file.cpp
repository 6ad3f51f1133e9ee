#include "platform/temporary_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>

#include "platform/posix/errors.h"

namespace posebake {
namespace {

// What a signal handler must remove. It can take no lock, so these are atomic slots.
std::array<std::atomic<const char*>, 1024> open_temporaries;

void replace_slot(const char* from, const char* to) {
  for (auto& slot : open_temporaries) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

std::error_code TemporaryFile::create() {
  std::error_code problem;
  replace_slot(nullptr, path_.c_str());
  file_ = File::open(path_, File::Access::create, problem);
  if (!problem) {
    flock(static_cast<int>(file_.handle()), LOCK_EX);
    // Until it was locked, another run could take it for abandoned.
    if (access(path_.c_str(), F_OK) == 0) return {};
    file_ = {};
    problem = std::make_error_code(std::errc::file_exists);
  }
  replace_slot(path_.c_str(), nullptr);
  return problem;
}

TemporaryFile::~TemporaryFile() {
  if (!file_.is_open()) return;
  if (!renamed_) unlink(path_.c_str());
  replace_slot(path_.c_str(), nullptr);
}

std::error_code TemporaryFile::replace(const std::filesystem::path& target) {
  if (struct stat old{}; stat(target.c_str(), &old) == 0)
    fchmod(static_cast<int>(file_.handle()), old.st_mode & ALLPERMS);
  renamed_ = rename(path_.c_str(), target.c_str()) == 0;
  return errno_if(!renamed_);
}

void TemporaryFile::remove_unless_locked(const std::filesystem::path& path) {
  const File file(open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW));
  if (file.is_open() && flock(static_cast<int>(file.handle()), LOCK_EX | LOCK_NB) == 0) unlink(path.c_str());
}

void TemporaryFile::remove_all() {
  for (auto& slot : open_temporaries) {
    if (const char* path = slot.load()) unlink(path);
  }
}

}  // namespace posebake
