#include "commands/play/file_watch.h"

#include <algorithm>
#include <set>
#include <utility>

#include "platform/input_file.h"

namespace posebake::play {

void FileWatch::add(const Paths& files) {
  for (const std::filesystem::path& file : files) {
    if (!identities_.contains(file)) identities_[file] = file_identity(file);
  }
}

bool FileWatch::keep_only(const Paths& files) {
  add(files);
  const std::set wanted(files.begin(), files.end());
  return std::erase_if(identities_, [&](const auto& entry) { return !wanted.contains(entry.first); }) > 0;
}

bool FileWatch::has_news() const {
  return std::ranges::any_of(identities_, [](const auto& entry) { return file_identity(entry.first) != entry.second; });
}

Paths FileWatch::saved() {
  bool is_settled = true;
  for (auto& [file, identity] : identities_) {
    std::string now = file_identity(file);
    if (now == identity) continue;
    identity = std::move(now);
    add_path(changed_, file);
    is_settled = false;
  }
  return is_settled ? std::exchange(changed_, {}) : Paths();
}

}  // namespace posebake::play
