#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "platform/file.h"

namespace posebake {

// A new, hidden file, which is locked while it is in use and removed unless it is given another name. For OutputFile.
class TemporaryFile {
 public:
  TemporaryFile(const std::filesystem::path& folder, std::error_code& problem);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const File& file() const { return file_; }

  // Removes those that no program has locked, if `may_go` agrees.
  static void remove_abandoned(const std::filesystem::path& folder,
                               const std::function<bool(const std::filesystem::path&)>& may_go);

  // Removes those of this process, which must then end. Safe in a signal handler.
  static void remove_all();

 private:
  friend class OutputFile;

  // These, `remove_all` and the destructor are each system's own.
  std::error_code create();
  std::error_code replace(const std::filesystem::path& target);
  static void remove_unless_locked(const std::filesystem::path& path);

  std::filesystem::path path_;
  File file_;
  bool renamed_ = false;
};

}  // namespace posebake
